"""`incan shadow`: each outcome, and each way in which the legacy route can fall short."""

import json
import os
import shutil
import subprocess
import sys
from typing import Any

from harness import INCAN, ROOT, identity
from native_harness import OVEN_RECEIPT, NativeTest, joined

KIND = "incan.shadow_comparison.direct_scalar_free_function.v2"
MODULE = """
def twice(n: u8, word: str = "hi") -> int:
    println(word)
    return 2 * int(n)

def divide(a: int, b: int) -> int:
    println("dividing")
    return a // b

def pick(index: int) -> int:
    println("picking")
    return [1][index]

def echo(text: str) -> str:
    return text

def single(x: f32) -> f32:
    return x

def many() -> list[int]:
    return []
"""
RESULT = '"$INCAN_SHADOW_RESULT"'


def stream(route: Any, name: str) -> bytes:
    return bytes(route["observation"][f"{name}_bytes"])


class ShadowTest(NativeTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("module.incn", MODULE)

    def shadow(self, outcome: str, function: str, *values: str, flags: tuple[str, ...] = ()) -> Any:
        arguments = ["--function", function, *(f"--arg={value}" for value in values), "--format", "json", *flags]
        done = self.incan("shadow", "module.incn", *arguments, status=int(outcome != "matched"))
        report = json.loads(done.stdout)
        self.assertEqual((report["outcome"], done.stderr), (outcome, ""), report.get("reason"))
        return report

    def assert_nothing_ran(self, reason: str, function: str, *values: str, flags: tuple[str, ...] = ()) -> None:
        report = self.shadow("unavailable", function, *values, flags=flags)
        self.assertIn(reason, report["reason"])
        self.assertEqual((report["replacement"], report["legacy"]), (None, None))
        self.assertFalse((self.folder / ".incan/shadow").exists())

    def assert_only_the_replacement_ran(self, reason: str) -> None:
        report = self.shadow("unavailable", "twice", "1")
        self.assertIn(reason, report["reason"])
        self.assertIsNone(report["legacy"])
        self.assertEqual(report["replacement"]["observation"]["outcome"], 'completed(Int, "2")')
        receipt = self.verified(report["replacement"]["receipt_path"])
        self.assertEqual(receipt["shadow_comparison"], {"unavailable": {"reason": report["reason"]}})
        self.assertTrue((self.folder / ".incan/evidence" / receipt["output_identity"][7:]).exists())
        self.assertEqual(os.listdir(self.folder / ".incan/shadow"), ["replacement-receipt.json"])

    def run_real_program_after(self, preparation: str) -> None:
        self.wrap_rustc(
            f"""\"$rustc\" "$@" && mv "$output" "$output.real" && """
            f"""echo '#!/bin/sh\n{preparation}\nexec "$0.real"' >"$output" && chmod +x "$output\""""
        )

    def test_a_match_is_summarised_and_each_route_has_a_receipt(self) -> None:
        report = self.shadow("matched", "twice", "21", 'a "b"\\')
        printed = b'a "b"\\\n'
        summary = f'completed(Int, "42"); stdout=7 bytes ({identity(printed)}); stderr=0 bytes ({identity("")})'
        profile = joined(KIND, MODULE, "twice", joined("u8:unsigned:21", 'a "b"\\'))
        matched = {"profile_kind": KIND, "profile_identity": profile, "observable": summary}
        self.assertEqual({key: report[key] for key in matched}, matched)
        for backend in ("replacement", "legacy"):
            receipt = self.verified(report[backend]["receipt_path"])
            self.assertEqual((receipt, stream(report[backend], "stdout")), (report[backend]["receipt"], printed))
            self.assertEqual((receipt["schema_version"], receipt["executed_backend"]), (2, backend))
            self.assertEqual(receipt["shadow_comparison"], {"matched": matched})
            wanted = {"selected_backend": backend, "source_identity": identity(MODULE), "fallback_policy": "refuse",
                      "selection_reason": "explicit_request", "shadow_requested": True}
            self.assertEqual({key: receipt["selection"][key] for key in wanted}, wanted)
        observed = ["Some(0)", identity(printed), identity(""), identity("incan-shadow-result-v2:int:42")]
        self.assertEqual(
            report["legacy"]["receipt"]["output_identity"],
            joined("incan.shadow_comparison.legacy_process_observation.v0", *report["oven"].values(), *observed,
                   'completed(Int, "42")'),
        )
        self.assertEqual(self.entries("staging"), [])

    def test_equal_failures_match(self) -> None:
        report = self.shadow("matched", "divide", "1", "0")
        message = "ZeroDivisionError: integer division or modulo by zero"
        self.assertTrue(report["observable"].startswith("failed(division-by-zero); stdout=9 bytes"))
        self.assertEqual(stream(report["legacy"], "stderr").decode(), message + "\n")
        self.assertEqual(
            report["replacement"]["receipt"]["output_identity"],
            joined("incan.shadow_comparison.replacement_failure.v0", message, identity("dividing\n"),
                   identity(message + "\n")),
        )

    def test_a_miscompiled_program_diverges(self) -> None:
        self.wrap_rustc('sed -i s/Integer::multiply/Integer::add/ "$source"; "$rustc" "$@"')
        report = self.shadow("diverged", "twice", "5")
        self.assertRegex(report["detail"], r'replacement: completed\(Int, "10"\).*legacy: completed\(Int, "7"\)')
        self.assertIn("diverged", self.verified(report["legacy"]["receipt_path"])["shadow_comparison"])

    def test_every_byte_of_the_streams_and_the_result_counts(self) -> None:
        for program, call, detail in [
            (f"printf hi; printf incan-shadow-result-v2:int:2 >{RESULT}", "twice 1", "stdout differs from byte 2"),
            (f"echo hi; echo >&2; printf incan-shadow-result-v2:int:2 >{RESULT}", "twice 1", "stderr differs"),
            (f"echo incan-shadow-result-v2:str:x >{RESULT}", "echo x", r'legacy: completed(Str, "x\n")'),
            ("echo dividing; echo ZeroDivisionError: other >&2; exit 101", "divide 1 0", "stderr differs"),
        ]:
            self.build_script_instead(program)
            self.assertIn(detail, self.shadow("diverged", *call.split())["detail"])

    def test_a_result_that_cannot_be_written_or_renamed_is_no_program_failure(self) -> None:
        for blocked, reason in [(f"{RESULT}.next", "could not write"), (RESULT, "could not rename")]:
            self.run_real_program_after(f"mkdir {blocked}")
            report = self.shadow("unavailable", "twice", "1")
            self.assertIn(reason, report["reason"])
            self.assertEqual((stream(report["legacy"], "stdout"), stream(report["legacy"], "stderr")), (b"hi\n", b""))
            self.assertIsNone(report["legacy"]["observation"]["outcome"])

    def test_incomplete_evidence_is_unavailable(self) -> None:
        for program, reason in [
            ("exit 0", "left no result file"),
            (f"printf incan-shadow-result-v2:int:2 >{RESULT}.next", "left no result file"),
            (f"printf incan-shadow-result-v2:int:2 >{RESULT}; exit 3", "exited with status 3"),
            (f"printf incan-shadow-result-v1:int:2 >{RESULT}", "does not start with"),
            (f"printf incan-shadow-result-v2:i32:2 >{RESULT}", "not of the kind `int`"),
            (f"echo incan-shadow-result-v2:int:2 >{RESULT}", "canonical text"),
            ("kill -TERM $$", "ended by signal 15"),
        ]:
            self.build_script_instead(f"echo hi; {program}")
            self.assertIn(reason, self.shadow("unavailable", "twice", "1")["reason"])

    def test_a_failure_of_no_known_class_is_unavailable_and_keeps_its_output(self) -> None:
        report = self.shadow("unavailable", "pick", "5")
        self.assertIn("IndexError", report["reason"])
        self.assertEqual(stream(report["replacement"], "stdout"), b"picking\n")

    def test_a_failed_build_is_unavailable(self) -> None:
        self.shadow("matched", "twice", "1")
        self.wrap_rustc("echo no linker >&2; exit 1")
        self.assert_only_the_replacement_ran("no linker")

    def test_without_a_plan_nothing_is_compiled_or_published(self) -> None:
        shutil.rmtree(self.store)
        self.wrap_rustc()
        self.assert_only_the_replacement_ran("`incan oven bake`")
        self.assertEqual((self.rustc_calls(), self.entries("plan")), (["-vV"], []))
        os.environ["RUSTC"] = "/nonexistent"
        self.assert_only_the_replacement_ran("needs rustc")

    def test_a_receipt_that_cannot_be_stored_takes_the_verdict_with_it(self) -> None:
        (self.folder / ".incan/shadow/legacy-receipt.json").mkdir(parents=True)
        report = self.shadow("unavailable", "twice", "1")
        self.assertIn("legacy route's receipt could not be finalized", report["reason"])
        self.assertEqual(report["legacy"]["observation"]["outcome"], 'completed(Int, "2")')
        self.assertIsNone(report["legacy"]["receipt"])
        self.assertIn("unavailable", self.verified(report["replacement"]["receipt_path"])["shadow_comparison"])

    def test_a_call_outside_the_profile_runs_neither_route(self) -> None:
        self.assert_nothing_ran("no free function", "absent")
        self.assert_nothing_ran("`list[int]`", "many")
        self.assert_nothing_ran("`--arg` gives 0", "twice")
        for function, value in [("twice", "256"), ("twice", "1)"), ("single", "inf"), ("single", "1e39")]:
            self.assert_nothing_ran("is not a value of type", function, value)
        self.write("module.incn", MODULE + "def main() -> None:\n    pass\n")
        self.assert_nothing_ran("has a `main`", "twice", "1")
        self.write("module.incn", "import rust::std::process\n" + MODULE)
        self.assert_nothing_ran("module.incn:1:", "twice", "1")

    def test_a_staged_receipt_must_have_the_inputs_of_this_toolchain(self) -> None:
        self.build_script_instead(f"echo hi; printf incan-shadow-result-v2:int:2 >{RESULT}")
        self.write("main.incn", "def main() -> None:\n    pass\n")
        self.incan("build")
        oven = self.read_json(OVEN_RECEIPT)
        inputs = oven["sources"]["build_unit_inputs"]
        inputs["provider-plan"] = identity("another")
        for name, keys in [("identity", "project sources intent compatibility"),
                           ("build_unit_identity", "intent compatibility inputs")]:
            content = {key: {**oven, "inputs": inputs}[key] for key in ["schema_version", *keys.split()]}
            oven[name] = identity(json.dumps(content, separators=(",", ":")))
        self.write("other.json", json.dumps(oven))
        self.assert_nothing_ran("other build-unit inputs", "twice", "1", flags=("--oven-receipt", "other.json"))
        report = self.shadow("matched", "twice", "1", flags=("--oven-receipt", OVEN_RECEIPT))
        self.assertEqual(report["oven"]["build_unit_identity"], self.read_json(OVEN_RECEIPT)["build_unit_identity"])

    def test_requiring_the_legacy_route_turns_a_skip_into_a_failure(self) -> None:
        command = [sys.executable, str(ROOT / "test/tools/shadow_evidence.py"), "--incan", INCAN]
        for required, status in [("", 77), ("1", 1)]:
            environment = {"RUSTC": "/nonexistent", "INCAN_SHADOW_REQUIRE_LEGACY_ROUTE": required}
            self.assertEqual(subprocess.run(command, env=environment, capture_output=True).returncode, status)
