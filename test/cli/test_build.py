import json
import os
import re
from typing import Any

from harness import FAILING, HELLO, ILL_TYPED, MANIFEST, RECEIPT, CliTest, identity

REPORT = ("--report", "json", "--report-output", "out/report.json")
RUST_IMPORT = 'from rust::std::time import Instant\n\ndef main() -> None:\n    println("before")\n'


def returning(type_name: str, value: str) -> str:
    return f"def main() -> {type_name}:\n    return {value}\n"


def printing(*lines: str) -> str:
    return "def main() -> None:\n    pass\n" + "".join(f'    println("{line}")\n' for line in lines)


class Selection(CliTest):
    def test_there_are_two_backends_and_one_fallback_policy(self) -> None:
        self.assertIn("legacy|replacement", self.refusal("build", "--backend", "vm"))
        self.assertIn("takes refuse", self.build(HELLO, "--backend-fallback", "legacy", status=1).stderr)
        self.build(HELLO)
        implied = self.read_json(RECEIPT)
        self.build(HELLO, "--backend-fallback", "refuse")
        self.assertEqual(self.read_json(RECEIPT), implied)

    def test_what_the_vm_cannot_run_is_refused_at_its_span(self) -> None:
        done = self.build(RUST_IMPORT, status=1)
        self.assertEqual(done.stdout, "")
        first, second = done.stderr.splitlines()[:2]
        self.assertTrue(first.startswith("INCAN-R988-UNSUPPORTED: "), first)
        span = re.fullmatch(r"primary Incan source location: main\.incn:(\d+)\.\.(\d+)", second)
        assert span, second
        self.assertIn("rust", RUST_IMPORT[int(span[1]):int(span[2])])
        self.assertEqual(self.files(), ["main.incn"])

    def test_the_entry_is_a_main_without_arguments(self) -> None:
        for source in ["def other() -> None:\n    pass\n", "def main(n: int) -> None:\n    pass\n"]:
            self.assertRegex(self.build(source, status=1).stderr, r"\AINCAN-R988-ENTRYPOINT: ")

    def test_a_run_time_failure_names_its_span_and_keeps_earlier_output(self) -> None:
        done = self.build(FAILING, *REPORT, status=1)
        start = FAILING.index("xs[3]")
        self.assertEqual(done.stdout, "before\n")
        self.assertEqual(
            done.stderr.splitlines()[:2],
            [
                "INCAN-R988-RUNTIME: IndexError: index 3 out of range for list of length 1",
                f"primary Incan source location: main.incn:{start}..{start + 5}",
            ],
        )
        self.assertEqual(self.files(), ["main.incn"])

    def test_a_builtin_fails_at_the_span_of_its_call(self) -> None:
        for call, message in [
            ('int(" 1__0")', "ValueError: cannot convert ' 1__0' to int"),
            ('float("1e_2")', "ValueError: cannot convert '1e_2' to float"),
            ("abs(least)", "overflow"),
            ("sum([least, -1])", "overflow"),
        ]:
            source = printing("before") + f"    least = -9223372036854775807 - 1\n    println({call})\n"
            done = self.build(source, status=1)
            first, second = done.stderr.splitlines()[:2]
            self.assertEqual(done.stdout, "before\n")
            self.assertIn(message, first)
            self.assertTrue(second.endswith(f":{source.index(call)}..{source.index(call) + len(call)}"), second)

    def test_a_failed_build_leaves_the_older_receipt(self) -> None:
        self.build(HELLO)
        before = self.read_json(RECEIPT), self.files()
        for source in [RUST_IMPORT, ILL_TYPED, FAILING]:
            self.build(source, status=1)
            self.assertEqual((self.read_json(RECEIPT), self.files()), before)

    def test_the_result_does_not_set_the_exit_status(self) -> None:
        done = self.build(returning("Result[int, str]", 'Err("no")'))
        self.assertEqual((done.stdout, done.stderr), ("", ""))


class Receipt(CliTest):
    def record(self, address: str) -> Any:
        content = (self.folder / ".incan/evidence" / address.removeprefix("sha256:")).read_bytes()
        self.assertEqual(identity(content), address)
        return json.loads(content)

    def output_identity(self, source: str) -> Any:
        self.build(source)
        return self.read_json(RECEIPT)["output_identity"]

    def test_the_receipt_has_the_agreed_fields_order_and_identities(self) -> None:
        done = self.build(HELLO)
        self.assertEqual((done.stdout, done.stderr), ("hi\n", ""))
        found = self.read_json(RECEIPT)
        output, snapshot = found["output_identity"], found["semantic_module"]["semantic_snapshot_identity"]
        version, source = self.incan("--version").stdout.split()[1], identity(HELLO)
        selection = identity(f"Replacement\n1\nPartial\n{source}\nExplicitRequest\nRefuse\nfalse\n")
        hashed = [selection, version, "Replacement", "NotRequested", "NotNeeded", "2", output]
        hashed += ["semantic-module", "module:main", "main", source, snapshot]
        expected = {
            "schema_version": 2,
            "identity": identity("\n".join(hashed) + "\n"),
            "compiler_version": version,
            "selection": {
                "schema_version": 2,
                "identity": selection,
                "selected_backend": "replacement",
                "implementation_revision": 1,
                "compatibility_profile": "partial",
                "source_identity": source,
                "selection_reason": "explicit_request",
                "fallback_policy": "refuse",
                "shadow_requested": False,
            },
            "executed_backend": "replacement",
            "shadow_comparison": "not_requested",
            "fallback_outcome": "not_needed",
            "diagnostic_contract_version": json.loads(self.incan("check", "--format", "json").stdout)["schema_version"],
            "output_identity": output,
            "semantic_module": {
                "module_id": "module:main",
                "module_path": "main",
                "source_identity": source,
                "semantic_snapshot_identity": snapshot,
            },
        }
        self.assertEqual((self.folder / RECEIPT).read_text(), json.dumps(expected, indent=2) + "\n")

    def test_it_names_the_source_as_it_was_analysed(self) -> None:
        source = 'def main() -> None:\n    write_file("main.incn", "changed").unwrap()\n    println("still here")\n'
        self.assertEqual(self.build(source).stdout, "still here\n")
        receipt = self.read_json(RECEIPT)
        for part in ("selection", "semantic_module"):
            self.assertEqual(receipt[part]["source_identity"], identity(source))

    def test_nothing_is_written_but_the_receipt_and_its_evidence(self) -> None:
        self.build(HELLO)
        others = [name for name in self.files() if not re.fullmatch(r"\.incan/evidence/[0-9a-f]{64}", name)]
        self.assertEqual(others, [RECEIPT, "main.incn"])

    def test_shadow_is_unavailable_and_says_why(self) -> None:
        self.assertEqual(self.build(HELLO, "--shadow").stdout, "hi\n")
        receipt = self.read_json(RECEIPT)
        vector = "sha256:45b4f9a9ad49f342bc76f19e3bc67fac608e4e878d8182e98a558e797195602d"
        self.assertEqual(receipt["selection"]["identity"], vector)
        self.assertIn("return value of `main`", receipt["shadow_comparison"]["unavailable"]["reason"])

    def test_the_output_identity_is_the_address_of_the_evidence_root(self) -> None:
        source = 'def main() -> u8:\n    word = "é"\n    println(word)\n    println("")\n    return 7\n'
        root = self.record(self.output_identity(source))
        self.assertEqual(root["result"], {"type": "u8", "value": "7"})
        self.assertEqual(root["stdout"], {"bytes": 4, "digest": identity("é\n\n")})
        self.assertEqual(root["stderr"], {"bytes": 0, "digest": identity("")})
        self.assertEqual(root["printed_lines"], {"count": 2, "digest": identity("2:é0:")})
        reads = self.record(root["ownership_reads"]["last_chunk"])["items"]
        self.assertEqual(len(reads), root["ownership_reads"]["count"])
        self.assertIn(b"word", [source.encode()[read["span_start"]:read["span_end"]] for read in reads])

    def test_runs_that_differ_have_different_identities(self) -> None:
        sources = [printing(), printing(""), printing("ab", "c"), printing("a", "bc"), printing("a\\nbc")]
        sources += [returning("int", "1"), returning("u8", "1"), returning("str", '"1"')]
        self.assertEqual(len({self.output_identity(source) for source in sources}), len(sources))

    def test_the_receipt_lies_at_the_project_root_and_is_the_same_wherever_that_is(self) -> None:
        for project in ["one", "deeper/two"]:
            self.write(f"{project}/loaf.toml", MANIFEST)
            self.write(f"{project}/src/start.incn", "import util\n\ndef main() -> int:\n    return util.f([4], 0)\n")
            self.write(f"{project}/src/util.incn", "pub def f(xs: list[int], i: int) -> int:\n    return xs[i]\n")
        self.incan("build", "--backend", "replacement", cwd="one/src")
        self.incan("build", str(self.folder / "deeper/two/src/start.incn"), "--backend", "replacement")
        self.assertEqual(self.read_json(f"one/{RECEIPT}"), self.read_json(f"deeper/two/{RECEIPT}"))

    def test_no_receipt_is_written_without_its_evidence(self) -> None:
        self.write(".incan/evidence", "in the way")
        done = self.build(HELLO, status=1)
        self.assertEqual(done.stdout, "hi\n")
        self.assertIn(".incan/evidence", done.stderr)
        self.assertNotIn(RECEIPT, self.files())

    def test_inspection_shows_the_receipt(self) -> None:
        self.build(HELLO, "--shadow")
        command = ("inspect", "backend-selection", "--receipt", RECEIPT)
        self.assertEqual(self.incan(*command, "--format", "json").stdout, (self.folder / RECEIPT).read_text())
        text = self.incan(*command).stdout
        self.assertRegex(text, r"executed backend: +replacement\n")
        self.assertIn(self.read_json(RECEIPT)["identity"], text)

    def test_inspection_shows_nothing_of_an_altered_receipt(self) -> None:
        self.build(HELLO)
        genuine = (self.folder / RECEIPT).read_text()
        for altered, said in [
            (genuine.replace("partial", "full"), "selection identity"),
            (genuine.replace("module:main", "module:mine"), "receipt identity"),
            (genuine[:100], "not JSON"),
        ]:
            self.write("altered.json", altered)
            for form in ["text", "json"]:
                command = ("inspect", "backend-selection", "--receipt", "altered.json", "--format", form)
                self.assertIn(said, self.refusal(*command))
        self.assertIn("cannot read", self.refusal("inspect", "backend-selection", "--receipt", "absent.json"))


class Report(CliTest):
    def execution(self, source: str, *flags: str) -> Any:
        self.build(source, *REPORT, *flags)
        return self.read_json("out/report.json")["replacement_execution"]

    def test_the_report_holds_the_receipt_and_the_exact_output(self) -> None:
        done = self.build(printing("é", "a\\nb"), *REPORT)
        self.assertEqual((done.stdout, done.stderr), ("é\na\nb\n", ""))
        report, receipt = self.read_json("out/report.json"), self.read_json(RECEIPT)
        execution = report.pop("replacement_execution")
        self.assertGreaterEqual(report.pop("timings_ms")["total"], 0)
        self.assertEqual(
            report,
            {
                "schema_version": "incan.replacement_execution.v1",
                "compiler_version": receipt["compiler_version"],
                "status": "success",
                "mode": "executable",
                "entrypoint": str(self.folder / "main.incn"),
                "backend": receipt,
                "semantic_module": receipt["semantic_module"],
            },
        )
        self.assertEqual(execution["output_identity"], receipt["output_identity"])
        self.assertEqual(bytes(execution["stdout_bytes"]).decode(), done.stdout)
        self.assertEqual(execution["emitted_output"], ["é", "a\nb"])
        self.assertEqual((execution["stderr_bytes"], execution["task_lifecycle"]), ([], []))
        for counter in ["declarations_decoded", "payload_bytes_read", "content_bytes_verified"]:
            self.assertEqual(execution[f"package_{counter}"], 0)

    def test_asking_for_a_report_does_not_change_the_receipt(self) -> None:
        self.build(HELLO)
        self.assertEqual(self.read_json(RECEIPT)["output_identity"], self.execution(HELLO)["output_identity"])

    def test_the_result_keeps_its_exact_type(self) -> None:
        for type_name, value, shown in [
            ("int", "42", "42"),
            ("float", "100.0", "100.0"),
            ("f32", "100.0", "100"),
            ("bool", "true", "true"),
            ("str", '"a b"', "a b"),
            ("u128", str(2**128 - 1), str(2**128 - 1)),
            ("decimal[6, 4]", "1.50d", "1.50"),
        ]:
            with self.subTest(type_name):
                execution = self.execution(returning(type_name, value))
                self.assertEqual((execution["result"], execution["result_type"]), (shown, type_name))
        self.assertEqual(self.execution(printing())["result_type"], "None")

    def test_evidence_covers_the_bodies_that_ran_each_once(self) -> None:
        source = "def used(amount: int) -> int:\n    return amount + 1\n\ndef unused() -> None:\n    pass\n\n"
        source += "def main() -> None:\n    for i in range(50):\n        println(used(i))\n"
        start = source.index("amount + 1")
        for flags in [(), ("--no-optimize",)]:
            execution = self.execution(source, *flags)
            self.assertIn("main::used", execution["body_snapshot"])
            self.assertNotIn("main::unused", execution["body_snapshot"])
            reads = [read for read in execution["ownership_reads"] if read["span_start"] == start]
            self.assertIn((start + 6, False), [(read["span_end"], read["last_use"]) for read in reads])
            self.assertLess(len(execution["ownership_reads"]), 50)
            requirements = [item["requirement"] for item in execution["runtime_requirements"]]
            self.assertEqual(len(requirements), len(set(requirements)))
            self.assertLessEqual({"hosted_std", "panic_strategy", "runtime_helper(print_line)"}, set(requirements))

    def test_a_report_with_no_file_to_go_to_is_refused_before_the_run(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for flags, said in [
            ("--report json", "needs `--report-output PATH`"),
            ("--report-output report.json", "needs `--report json`"),
            ("--report json --report-output pipe", "not a regular file"),
            ("--report json --report-output .", "not a regular file"),
            ("--report json --report-output new/", "names no file"),
        ]:
            done = self.build(HELLO, *flags.split(), status=1)
            self.assertEqual(done.stdout, "")
            self.assertIn(said, done.stderr)
        self.assertEqual(self.files(), ["main.incn"])
