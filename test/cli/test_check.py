import json
from typing import Any

from harness import HELLO, ILL_TYPED, MANIFEST, CliTest


class Check(CliTest):
    def report(self, *arguments: str, status: int) -> Any:
        done = self.incan("check", *arguments, "--format", "json", status=status)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def test_a_clean_file_is_not_run(self) -> None:
        self.write("main.incn", HELLO)
        self.assertEqual(self.incan("check", "main.incn").stdout, "No errors found.\n")
        self.assertEqual(self.report("main.incn", status=0), {"schema_version": 2, "ok": True, "diagnostics": []})

    def test_a_module_needs_no_main(self) -> None:
        self.write("util.incn", "pub def one() -> int:\n    return 1\n")
        self.assertTrue(self.report("util.incn", status=0)["ok"])

    def test_text_shows_the_line_and_a_caret(self) -> None:
        self.write("main.incn", ILL_TYPED)
        text = self.refusal("check", "main.incn")
        for piece in ["INCAN-T0001", "main.incn:3:18", 'count: int = "three"', "^^^^^^^"]:
            self.assertIn(piece, text)

    def test_json_gives_code_phase_and_positions(self) -> None:
        self.write("main.incn", 'def main() -> None:\n    println("é", nothing)\n')
        report = self.report("main.incn", status=1)
        self.assertFalse(report["ok"])
        (found,) = report["diagnostics"]
        self.assertEqual(
            [found[key] for key in ("code", "severity", "phase", "origin", "explain")],
            ["INCAN-T0001", "error", "typecheck", "typechecker", "incan explain INCAN-T0001"],
        )
        start, end = {"line": 2, "column": 18, "offset": 38}, {"line": 2, "column": 25, "offset": 45}
        self.assertEqual(found["primary_span"], {"file": "main.incn", "start": start, "end": end})

    def test_a_warning_alone_passes(self) -> None:
        self.write("main.incn", HELLO + "    println(1)\n")
        self.assertIn("INCAN-T0101", self.incan("check", "main.incn").stderr)
        report = self.report("main.incn", status=0)
        self.assertEqual((report["ok"], report["diagnostics"][0]["severity"]), (True, "warning"))

    def test_a_fault_outside_the_source_is_json_too(self) -> None:
        self.assertEqual(self.report("absent.incn", status=1)["diagnostics"][0]["code"], "INCAN-C0001")
        self.assertEqual(self.report(status=1)["diagnostics"][0]["code"], "INCAN-C0001")
        self.write("loaf.toml", "[project")
        self.assertFalse(self.report(status=1)["ok"])

    def test_a_project_is_every_script_and_the_library_with_each_fault_once(self) -> None:
        self.write("loaf.toml", MANIFEST + 'tool = "src/tool.incn"\n')
        self.write("src/start.incn", "import shared\n" + HELLO)
        self.write("src/tool.incn", "import shared\n" + ILL_TYPED)
        self.write("src/shared.incn", "pub def f() -> int:\n    return nothing\n")
        self.write("src/lib.incn", "pub def g() -> int:\n    return nothing\n")
        files = [found["primary_span"]["file"] for found in self.report(status=1)["diagnostics"]]
        self.assertEqual(sorted(files), ["src/lib.incn", "src/shared.incn", "src/tool.incn"])


class Inspect(CliTest):
    def test_ir_and_bytecode_are_printed_without_a_run(self) -> None:
        self.write("main.incn", 'def six() -> int:\n    return 2 * 3\n\ndef main() -> None:\n    println(six() // 0)\n')
        for form in ["ir", "bytecode"]:
            plain = self.incan("inspect", form, "main.incn", "--no-optimize").stdout
            self.assertIn("main::six", plain)
            self.assertIn("multiply", plain)
            self.assertNotEqual(self.incan("inspect", form, "main.incn").stdout, plain)

    def test_a_refused_program_prints_nothing(self) -> None:
        self.write("main.incn", ILL_TYPED)
        for form in ["ir", "bytecode"]:
            self.assertIn("INCAN-T0001", self.refusal("inspect", form, "main.incn"))
