"""`inspect evidence`, `--record`, `vm replay` and `vm prune`."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from harness import FAILING, HELLO, RECEIPT, CliTest, identity

EFFECTS = """import std.async
from std.datetime import SystemTime
from std.environ import args, get

async def load() -> str:
    return read_file("in.txt").unwrap()

async def main() -> int:
    text = await load()
    write_file("out.txt", text).unwrap()
    println(len(text), len(get("TOKEN").unwrap()), args().unwrap()[-1])
    println(f"{SystemTime.now():?}")
    return 7
"""


class EvidenceTest(CliTest):
    def run_effects(self, *flags: str) -> str:
        self.write("in.txt", "file-secret")
        return self.build(EFFECTS, *flags, "--", "word", env={**os.environ, "TOKEN": "env-secret"}).stdout

    def records(self) -> list[Path]:
        return sorted(path for path in (self.folder / ".incan/evidence").iterdir() if path.is_file())

    def shown(self, receipt: str = RECEIPT) -> Any:
        return json.loads(self.incan("inspect", "evidence", "--receipt", receipt, "--format", "json").stdout)


class Inspect(EvidenceTest):
    def test_it_shows_result_streams_tasks_and_operations(self) -> None:
        output = self.run_effects("--report", "json", "--report-output", "report.json")
        shown, report = self.shown(), self.read_json("report.json")["replacement_execution"]
        self.assertEqual((shown["result"], shown["result_type"], shown["arguments"]), ("7", "int", ["word"]))
        self.assertEqual(shown["stdout"], {"bytes": len(output), "digest": identity(output)})
        self.assertEqual(shown["records_verified"], len(self.records()))
        self.assertEqual(shown["task_lifecycle"], report["task_lifecycle"])
        self.assertEqual(
            [f"{event['task_id']} {event['event']}" for event in report["task_lifecycle"]],
            ["0 constructed", "0 polled", "1 constructed", "0 await_suspended"]
            + ["1 polled", "1 completed", "0 await_resumed", "0 completed"],
        )
        self.assertIn({"requirement": "async_runtime"}, report["runtime_requirements"])
        kinds = [pair["receipt"]["operation_kind"] for pair in shown["provider_operations"]]
        self.assertEqual(kinds, ["fs.read", "fs.write", "env.get", "clock.wall"])

        read = shown["provider_operations"][0]
        start, end = (read["receipt"]["source_span"][edge] for edge in ["start", "end"])
        self.assertEqual(EFFECTS[start:end], 'read_file("in.txt")')
        self.assertEqual(read["backend"]["output_identity"], identity(f"{identity(EFFECTS)}\1redacted\0010"))
        self.write("paired.json", json.dumps(read["backend"]))
        self.incan("inspect", "backend-selection", "--receipt", "paired.json")

        text = self.incan("inspect", "evidence", "--receipt", RECEIPT).stdout
        for part in ["7 (int)", "await_resumed", 'host.fs.read path="in.txt"']:
            self.assertIn(part, text)

    def test_a_name_in_the_evidence_cannot_forge_a_row(self) -> None:
        self.write("a\nresult: 1.incn", 'def main() -> None:\n    _ = read_file("absent")\n')
        self.incan("build", "a\nresult: 1.incn", "--backend", "replacement")
        text = self.incan("inspect", "evidence", "--receipt", RECEIPT).stdout
        self.assertIn('at "a\\nresult: 1.incn":', text)
        self.assertEqual(text.count("\nresult:"), 1)

    def test_each_missing_or_altered_record_is_named(self) -> None:
        self.run_effects("--record")
        for record in self.records():
            content = record.read_bytes()
            record.write_bytes(content + b" ")
            self.assertRegex(self.refusal("inspect", "evidence", "--receipt", RECEIPT), f"{record.name}.* altered")
            record.unlink()
            self.assertIn(f"{record.name} is missing", self.refusal("vm", "replay", "--receipt", RECEIPT))
            record.write_bytes(content)

    def test_secrets_are_stored_only_on_request(self) -> None:
        for stored in [False, True]:
            self.run_effects(*["--record"] * stored)
            log = b"".join(record.read_bytes() for record in self.records())
            self.assertEqual([b"file-secret" in log, b"env-secret" in log], [stored, stored])
        self.assertIn("may be secret", self.incan("build", "--help").stdout)

    def test_operations_have_the_same_identity_in_any_directory(self) -> None:
        for folder in ["a", "deeper/b"]:
            self.write(f"{folder}/main.incn", 'def main() -> None:\n    read_file("absent")\n')
        self.incan("build", "main.incn", "--backend", "replacement", "--record", cwd="a")
        self.incan("build", f"{self.folder}/deeper/b/main.incn", "--backend", "replacement", "--record")
        self.assertEqual(self.read_json(f"a/{RECEIPT}"), self.read_json(f"deeper/b/{RECEIPT}"))


class Replay(EvidenceTest):
    def test_it_needs_no_source_and_has_no_effect(self) -> None:
        output = self.run_effects("--record")
        for name in ["main.incn", "in.txt", "out.txt"]:
            (self.folder / name).unlink()
        before = self.files()
        self.assertEqual(self.incan("vm", "replay", "--receipt", RECEIPT).stdout, output)
        self.assertEqual(self.files(), before)

    def test_an_answer_may_span_records(self) -> None:
        self.write("big.txt", "0123456789" * 300_000)
        output = self.build('def main() -> None:\n    println(read_file("big.txt").unwrap())\n', "--record").stdout
        self.assertTrue(self.incan("vm", "replay", "--receipt", RECEIPT).stdout == output)

    def test_an_unrecorded_run_is_refused(self) -> None:
        self.build(HELLO)
        self.assertIn("--record", self.refusal("vm", "replay", "--receipt", RECEIPT))

    def test_a_replay_can_be_limited(self) -> None:
        self.build(HELLO, "--record")
        self.assertIn("limit of 0 steps", self.refusal("vm", "replay", "--receipt", RECEIPT, "--max-steps", "0"))

    def rewrite(self, old: str, new: str) -> None:
        """Changes the records that hold `old`, and every address above them, so that the log still verifies."""
        for record in self.records():
            if record.exists() and old.encode("latin-1") in (content := record.read_bytes()):
                content = content.replace(old.encode("latin-1"), new.encode("latin-1"))
                record.unlink()
                record.with_name(identity(content)[7:]).write_bytes(content)
                self.rewrite(f"sha256:{record.name}", identity(content))
        receipt = self.read_json(RECEIPT)
        if receipt["output_identity"] == old:
            receipt["output_identity"] = new
            lines = [receipt["selection"]["identity"], receipt["compiler_version"], "Replacement", "NotRequested"]
            lines += ["NotNeeded", "2", new, "semantic-module", *receipt["semantic_module"].values()]
            receipt["identity"] = identity("".join(line + "\n" for line in lines))
            self.write(RECEIPT, json.dumps(receipt))

    def test_the_first_difference_is_named(self) -> None:
        for old, new, difference in [
            ("11 10 word", "12 10 word", 'line 1 of stdout is "11 10 word", where the recording has "12 10 word"'),
            ("file-secret", "file-public", "provider call 1 gives `fs.write` other arguments"),
            ('[1,"polled"', '[2,"polled"', "task event 4 is task 1 polled"),
            ('"value": "7"', '"value": "8"', 'the result is "7", where the recording has "8"'),
            ('"type": "int"', '"type": "u8"', "`result` in the root record"),
        ]:
            with self.subTest(old):
                shutil.rmtree(self.folder / ".incan", ignore_errors=True)
                self.run_effects("--record")
                self.rewrite(old, new)
                self.assertIn(difference, self.incan("vm", "replay", "--receipt", RECEIPT, status=1).stderr)

    def test_a_newer_record_or_bytecode_asks_for_a_newer_toolchain(self) -> None:
        for old, new in [("root.v1", "root.v2"), ("chunk.v1", "chunk.v2"), ("\xe9\x07", "\xea\x07")]:
            shutil.rmtree(self.folder / ".incan", ignore_errors=True)
            self.build(HELLO, "--record")
            self.rewrite(old, new)
            self.assertRegex(self.refusal("vm", "replay", "--receipt", RECEIPT), "unsupported version .* a newer incan")


class Prune(EvidenceTest):
    def test_it_keeps_what_the_current_and_kept_receipts_reach(self) -> None:
        self.run_effects("--record")
        shutil.copy(self.folder / RECEIPT, self.folder / "kept.json")
        self.build(HELLO.replace("hi", "dropped"))
        self.build(HELLO)
        self.assertRegex(self.incan("vm", "prune", "--keep", "kept.json").stdout, "^removed [1-9]")
        self.incan("vm", "replay", "--receipt", "kept.json")
        self.incan("vm", "prune")
        self.assertEqual(self.shown()["records_verified"], len(self.records()))

    def test_nothing_goes_if_a_kept_receipt_cannot_be_followed(self) -> None:
        self.run_effects()
        self.build(HELLO)
        before = self.records()
        self.assertIn("absent.json", self.refusal("vm", "prune", "--keep", "absent.json"))
        self.assertEqual(self.records(), before)

    def test_a_failed_run_leaves_no_record(self) -> None:
        self.build(FAILING, "--record", status=1)
        self.assertEqual(self.files(), ["main.incn"])

    def test_it_spares_a_running_build_and_clears_up_after_a_killed_one(self) -> None:
        os.mkfifo(self.folder / "gate")
        self.write("main.incn", 'def main() -> None:\n    println("waiting")\n    read_file("gate")\n')
        for is_killed in [False, True]:
            build = self.start("build", "main.incn", "--backend", "replacement", "--record")
            assert build.stdout is not None
            self.assertEqual(build.stdout.readline(), b"waiting\n")
            self.assertRegex(self.incan("vm", "prune").stdout, "^removed 0")
            if is_killed:
                build.kill()
            else:
                self.write("gate", "")
            self.assertEqual(build.wait() != 0, is_killed)
            self.incan("vm", "prune")
            self.assertEqual(self.shown()["records_verified"], len(os.listdir(self.folder / ".incan/evidence")))
