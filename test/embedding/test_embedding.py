"""The embedding header: its own tests, and the example built against an installed copy."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("INCAN_BUILD", ROOT / "build")).resolve()
INCAN = BUILD / "cli/incan"


class Embedding(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"

    def command(self, *words: str | Path, **variables: str) -> str:
        environment = {**os.environ, **variables}
        done = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def bake(self, project: str) -> None:
        shutil.copytree(ROOT / project, self.folder)
        self.command(INCAN, "oven", "bake", RUSTC="/nonexistent", INCAN_HOME=str(self.folder / "home"))
        shutil.rmtree(self.folder / "src")

    def test_the_header_keeps_its_promises_and_a_hosted_call_replays(self) -> None:
        self.bake("test/embedding/probe")
        self.command(BUILD / "test/embedding/embedding_test", PROBE=str(self.folder))
        replayed = self.command(INCAN, "vm", "replay", "--receipt", "receipt.json", "--evidence", "records")
        self.assertEqual(replayed, "before\n")

    def test_the_example_builds_with_pkg_config_and_runs(self) -> None:
        self.bake("docs/examples/embedding")
        staged = self.folder / "installed"
        self.command("meson", "install", "-C", BUILD, "--no-rebuild", "--tags", "devel", "--destdir", staged)
        description = next(self.folder.rglob("incan_vm.pc"))
        prefix = next(self.folder.rglob("incan_vm.hpp")).parents[1]
        description.write_text(description.read_text().replace("prefix=/", f"prefix={prefix}\nunused=/", 1))
        flags = self.command("pkg-config", "--cflags", "--libs", "incan_vm", PKG_CONFIG_PATH=str(description.parent))
        compiler = shlex.split(os.environ.get("INCAN_CXX", "c++"))
        self.command(*compiler, "-std=c++20", "-Wall", "-Wextra", "-Werror", "embedder.cpp", *shlex.split(flags))
        self.assertEqual(
            self.command(self.folder / "a.out", "target/lib").splitlines(),
            [
                "ada paid 200",
                "result: 200 (u32)",
                "operation receipts: 3",
                'PermissionError: `ledger.charge` needs `ledger.spend` for the account "bob", '
                "which is outside the granted scope",
                "operation receipts: 1",
            ],
        )
