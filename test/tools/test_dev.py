"""`./dev` on machines that lack things, played by stand-ins for apt and Meson."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DEV = Path(__file__).resolve().parents[2] / "dev"


class Dev(unittest.TestCase):
    def configure(self, stand_ins: dict[str, str]) -> "subprocess.CompletedProcess[str]":
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for tool in ["bash", "dirname", "env", "grep"]:
            (folder / tool).symlink_to(shutil.which(tool) or tool)
        for tool, script in stand_ins.items():
            (folder / tool).write_text(f"#!/bin/sh\n{script}\n")
            (folder / tool).chmod(0o755)
        command = [shutil.copy(DEV, folder), "configure"]
        return subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True)

    def test_just_the_missing_packages_are_installed(self) -> None:
        done = self.configure({
            "dpkg-query": 'for p; do [ "$p" = ccache ] || echo "installed $p"; done',
            "apt-get": 'echo "apt-get $*"',
            "sudo": 'exec "$@"',
            "meson": "",
        })
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertIn("missing packages: ccache\n", done.stderr)
        self.assertIn("apt-get install -qq --no-install-recommends ccache\n", done.stderr)

    def test_without_apt_the_packages_are_listed(self) -> None:
        done = self.configure({})
        self.assertEqual(done.returncode, 1)
        self.assertIn("  libsimdjson-dev\n", done.stderr)
