"""What earlier releases stored, in test/frozen, must run, link, verify and replay. Nothing here regenerates it."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, CliTest
from native_harness import NativeTest

RELEASES = sorted(path for path in (ROOT / "test/frozen").iterdir() if path.is_dir())


def each_release(test: CliTest) -> Iterator[Path]:
    """Copies its artifacts and its consumer, but not its sources, to the test's folder."""
    test.assertTrue(RELEASES)
    for release in RELEASES:
        for part in ("artifacts", "consumer"):
            shutil.rmtree(test.folder / part, ignore_errors=True)
            shutil.copytree(release / part, test.folder / part)
        yield release


def expected(release: Path, name: str) -> str:
    return (release / f"expected/{name}.txt").read_text(encoding="utf-8")


class OnTheVm(CliTest):
    def test_the_application_runs(self) -> None:
        grants = [f"--allow=host.{name}" for name in ("fs.read", "fs.write", "env.read")]
        for release in each_release(self):
            done = self.incan("vm", "run", "artifacts/app", *grants, "--", "argument",
                              env={**os.environ, "FROZEN_WORD": "frozen"})
            self.assertEqual((done.stdout, done.stderr), (expected(release, "app"), ""), release)

    def test_all_the_code_verifies_and_a_function_can_be_called(self) -> None:
        for release in each_release(self):
            for name in ("app", "kit"):
                self.assertIn(f"function pub::{name}::", self.incan("inspect", "bytecode", f"artifacts/{name}").stdout)
            done = self.incan("vm", "run", "artifacts/kit", "--entry", "advance", "--arg", "40", "--arg", "2")
            self.assertEqual(done.stdout, "42\n", release)

    def test_a_new_program_uses_the_libraries(self) -> None:
        for release in each_release(self):
            for flag in ("--validate-ir", "--no-optimize"):
                done = self.incan("run", "consumer", flag)
                self.assertEqual((done.stdout, done.stderr), (expected(release, "consumer"), ""), release)

    def test_the_receipts_verify(self) -> None:
        for release in each_release(self):
            for name in ("recorded", "native"):
                path = f"artifacts/{name}/receipt.json"
                shown = self.incan("inspect", "backend-selection", "--receipt", path, "--format", "json").stdout
                self.assertEqual(json.loads(shown), self.read_json(path), release)
            self.incan("inspect", "oven", "--receipt", "artifacts/native/oven-receipt.json",
                       env={**os.environ, "INCAN_HOME": str(self.folder)})

    def test_the_recording_verifies_and_replays(self) -> None:
        flags = ("--receipt", "artifacts/recorded/receipt.json", "--evidence", "artifacts/recorded/evidence")
        for release in each_release(self):
            shown = json.loads(self.incan("inspect", "evidence", *flags, "--format", "json").stdout)
            self.assertEqual(shown["records_verified"], len(os.listdir(release / "artifacts/recorded/evidence")))
            self.assertIn("race_winner", [event["event"] for event in shown["task_lifecycle"]])
            kinds = {operation["receipt"]["operation_kind"] for operation in shown["provider_operations"]}
            self.assertLessEqual({"fs.read", "fs.write", "env.get"}, kinds)
            self.assertEqual(self.incan("vm", "replay", *flags).stdout, expected(release, "recorded"), release)


class Natively(NativeTest):
    def test_a_new_program_uses_the_libraries(self) -> None:
        for release in each_release(self):
            done = self.incan("run", "consumer", "--backend", "legacy")
            self.assertEqual((done.stdout, done.stderr), (expected(release, "consumer"), ""), release)
