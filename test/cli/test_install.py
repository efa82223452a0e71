"""What gets installed: the manual page, the completion and the Debian package."""

import shutil
import subprocess
import unittest
from pathlib import Path

from harness import INCAN, ROOT, CliTest


class InstallTest(CliTest):
    def run_tool(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def completions(self, line: str) -> list[str]:
        script = 'source ./incan.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _incan; echo "${COMPREPLY[@]}"'
        return self.run_tool("bash", "-c", script, "bash", *line.split(" ")).split()

    def test_completion_offers_commands_flags_and_values(self) -> None:
        self.write("incan.bash", self.incan("completion").stdout)
        self.assertEqual(self.completions("incan --color never te"), ["test"])
        self.assertIn("bytecode", self.completions("incan inspect "))
        self.assertEqual(self.completions("incan test tests --ju"), ["--junit"])
        self.assertEqual(self.completions("incan test --format "), ["console", "json"])
        self.assertEqual(self.completions("incan run ma"), [])

    def test_the_manual_has_every_command(self) -> None:
        manual = self.incan("manual").stdout.replace("\\&", "").replace("\\-", "-")
        listed = self.incan("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0].splitlines()
        self.assertGreater(len(listed), 10)
        for line in listed:
            self.assertIn(f".SS incan {line.strip().partition('  ')[0]} ", manual)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_package_declares_its_libraries_and_runs_anywhere(self) -> None:
        (self.folder / "incan").symlink_to(Path(INCAN))
        self.write("incan.1", self.incan("manual").stdout)
        self.write("incan.bash", self.incan("completion").stdout)
        package = self.run_tool(str(ROOT / "cli/package.sh"), ".", ".").strip()
        self.assertIn("libc6", self.run_tool("dpkg-deb", "--field", package, "Depends"))
        self.run_tool("dpkg-deb", "--extract", package, "root")
        self.assertIn("root/usr/share/man/man1/incan.1.gz", self.files())
        code = "import std.math\nprintln(math.sqrt(9.0))"
        self.assertEqual(self.run_tool("root/usr/bin/incan", "run", "-c", code), "3.0\n")
