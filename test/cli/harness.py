"""What the command-line tests share: a scratch folder, and the executable named by $INCAN."""

import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
INCAN = str(Path(os.environ.get("INCAN", ROOT / "build/cli/incan")).resolve())
RECEIPT = ".incan/backend/receipt.json"
HELLO = 'def main() -> int:\n    println("hi")\n    return 42\n'
FAILING = 'def main() -> None:\n    println("before")\n    xs = [1]\n    println(xs[3])\n'
ILL_TYPED = 'def main() -> None:\n    println("before")\n    count: int = "three"\n'
ENDLESS = 'def main() -> None:\n    loop:\n        println("y")\n'
MANIFEST = '[project]\nname = "demo"\n\n[project.scripts]\nmain = "src/start.incn"\n'

Done = subprocess.CompletedProcess[str]


def identity(content: str | bytes) -> str:
    return "sha256:" + hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


class CliTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def read_json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())

    def files(self) -> list[str]:
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file())

    def incan(self, *arguments: str, status: int = 0, cwd: str = ".", **options: Any) -> Done:
        """Runs a command, and requires its exit status."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done: Done = subprocess.run(
            [INCAN, *arguments], cwd=self.folder / cwd, encoding="utf-8", timeout=120, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("internal error", done.stderr or "")
        return done

    def refusal(self, *arguments: str) -> str:
        """The stderr of a command that must exit with 1 and print nothing."""
        done = self.incan(*arguments, status=1)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def build(self, source: str, *flags: str, status: int = 0, **options: Any) -> Done:
        self.write("main.incn", source)
        return self.incan("build", "main.incn", "--backend", "replacement", *flags, status=status, **options)

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen([INCAN, *arguments], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process
