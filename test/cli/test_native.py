"""The legacy backend and Oven: builds, receipts, plans, reuse and the store."""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import FAILING, HELLO, ILL_TYPED, MANIFEST, RECEIPT, CliTest, identity
from native_harness import OVEN_RECEIPT, NativeTest, joined

BINARY = "target/incan/main/oven/release/main"
ROOT_FILE = "target/incan/main/src/main.rs"


def compact_identity(**fields: Any) -> str:
    return identity(json.dumps(fields, separators=(",", ":"), ensure_ascii=False))


def overwrite(path: Path, text: str) -> None:
    path.chmod(0o644)
    path.write_text(text)


class WithoutRustcTest(CliTest):
    def test_the_error_says_how_to_go_on_and_nothing_stands_in(self) -> None:
        self.write("project/main.incn", HELLO)
        environment = {"PATH": "/nonexistent", "INCAN_HOME": str(self.folder / "home")}
        for command in ["build", "build --backend legacy --backend-fallback refuse", "run --backend legacy"]:
            done = self.incan(*command.split(), "project/main.incn", status=1, env=environment)
            self.assertEqual(done.stdout, "")
            self.assertIn("apt install rustc", done.stderr)
            self.assertIn("`incan run`", done.stderr)
        self.assertEqual(self.files(), ["project/main.incn"])

    def test_an_old_or_false_rustc_is_named(self) -> None:
        self.write("main.incn", HELLO)
        environment = {"RUSTC": str(self.folder / "rustc"), "INCAN_HOME": str(self.folder / "home")}
        for answer, said in [("rustc 1.48.0\nhost: x\nrelease: 1.48.0", "1.48.0 is too old"), ("?", "without naming")]:
            self.write("rustc", f"#!/bin/sh\necho '{answer}'\n")
            (self.folder / "rustc").chmod(0o755)
            self.assertIn(said, self.incan("build", status=1, env=environment).stderr)

    def test_loops_stay_structured_and_a_list_is_made_unique_once(self) -> None:
        self.write("main.incn", "def main() -> None:\n    mut xs = [1, 2]\n    for i in range(2):\n        xs[i] = i\n")
        rust = self.incan("inspect", "rust", env={}).stdout
        self.assertEqual(rust.count("items_mut()"), 1)
        self.assertLess(rust.index("items_mut()"), rust.index(": loop {"))
        self.assertNotIn("async", rust)
        self.assertIn("incan_runtime/lib.rs", self.incan("inspect", "rust", "--runtime").stdout)
        self.assertEqual(self.files(), ["main.incn"])


class BuildTest(NativeTest):
    def test_a_first_build_publishes_a_plan_an_executable_and_two_receipts(self) -> None:
        shutil.rmtree(self.store)
        self.wrap_rustc()
        self.write("main.incn", HELLO)
        report = json.loads(self.incan("build", "main.incn", "--report", "json").stdout)
        self.assertEqual(subprocess.check_output([self.folder / BINARY], text=True), "hi\n")
        self.assertEqual(self.files(), sorted([RECEIPT, OVEN_RECEIPT, "main.incn", BINARY, ROOT_FILE]))
        self.assertEqual(len(self.rustc_calls()), 3)

        root = (self.folder / ROOT_FILE).read_text()
        self.assertEqual(root, self.incan("inspect", "rust", "main.incn").stdout)
        receipt, oven = self.verified(RECEIPT), self.read_json(OVEN_RECEIPT)
        self.assertEqual((receipt["executed_backend"], receipt["fallback_outcome"]), ("legacy", "not_needed"))
        self.assertEqual(receipt["selection"]["selection_reason"], "default")
        self.assertEqual(receipt["shadow_comparison"], "not_requested")
        self.assertEqual(receipt["output_identity"], identity(root))
        self.assertNotIn("semantic_module", receipt)

        self.assertEqual(oven["sources"]["supplemental_digests"]["generated-root"], identity(root))
        keys = "schema_version identity build_unit_identity project sources intent compatibility"
        self.assertEqual(list(oven), keys.split())
        self.assertEqual(list(oven["intent"]), ["target", "toolchain", "profile", "features"])
        self.assertIn("generated-source-tree", oven["sources"]["supplemental_digests"])
        self.assertLess({"compiler-version", "provider-plan"}, set(oven["sources"]["build_unit_inputs"]))
        fields = {key: oven[key] for key in ("schema_version", "project", "sources", "intent", "compatibility")}
        self.assertEqual(oven["identity"], compact_identity(**fields))
        del fields["project"], fields["sources"]
        unit = compact_identity(**fields, inputs=oven["sources"]["build_unit_inputs"])
        self.assertEqual(oven["build_unit_identity"], unit)

        [plan] = self.entries("plan")
        plan_identity = identity((plan / "plan.json").read_bytes())
        wanted = {"receipt_identity": oven["identity"], "build_unit_identity": unit, "plan_identity": plan_identity}
        self.assertEqual(report["oven"], wanted)
        self.assertEqual((report["mode"], report["source_files"]), ("executable", [report["entrypoint"]]))
        self.assertLess({"compiler_version", "status", "project", "generated", "timings_ms"}, set(report))
        self.assertEqual((report["schema_version"], report["profile"], report["backend"]), (2, "release", receipt))
        self.assertEqual(report["artifacts"][0]["digest"], identity((self.folder / BINARY).read_bytes()))

    def test_run_passes_on_output_and_status_and_writes_nothing_here(self) -> None:
        self.write("main.incn", FAILING)
        done = self.incan("run", "--backend", "legacy", status=101)
        self.assertEqual(done.stdout, "before\n")
        self.assertEqual(done.stderr, "IndexError: index 3 out of range for list of length 1\n")
        self.assertEqual(self.files(), ["main.incn"])
        self.assertEqual(self.entries("staging"), [])

    def test_endless_recursion_fails_with_a_message_when_optimised_too(self) -> None:
        code = "def a(n: int) -> int:\n    return b(n)\ndef b(n: int) -> int:\n    return a(n)\nprintln(a(1))"
        done = self.incan("run", "--backend", "legacy", "--release", "-c", code, status=101)
        self.assertEqual(done.stderr, "RecursionError: maximum recursion depth exceeded\n")

    def test_abs_and_sum_overflow_when_optimised_too(self) -> None:
        self.write("main.incn", "from std.environ import args\n\ndef main() -> None:\n"
                                "    n = int(args().unwrap()[-1])\n    println(abs(n))\n    println(sum([n, n]))\n")
        self.incan("build")
        for n, printed in [(-2**63, ""), (2**62, f"{2**62}\n")]:
            done = subprocess.run([self.folder / BINARY, str(n)], capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (101, printed))
            self.assertIn("overflow", done.stderr)

    def test_a_bake_describes_its_plans_and_takes_only_this_target(self) -> None:
        self.write("main.incn", HELLO)
        baked = json.loads(self.incan("oven", "bake", "--format", "json").stdout)
        self.assertEqual((baked["project"], baked["store"]), (str(self.folder), str(self.store)))
        for profile in baked["profiles"]:
            keys = "profile target receipt receipt_identity build_unit_identity plan_identity action"
            self.assertEqual(list(profile), keys.split())
            self.assertEqual(self.read_json(profile["receipt"])["identity"], profile["receipt_identity"])
        self.incan("oven", "bake", "--target", baked["profiles"][1]["target"])
        self.assertIn("`wasm32-wasi`", self.refusal("oven", "bake", "--target", "wasm32-wasi"))

    def test_names_and_strings_cannot_break_out(self) -> None:
        text = '"); std::process::exit(9); /* \\u{41} {} \u202e \x7f \U0001f600'
        literal = text.replace("\\", "\\\\").replace('"', '\\"')
        self.write(
            "odd */ $(name).incn",
            "model Str:\n    impl: str\nstatic depth: str = \"{0}\"\n"
            "def drop(dyn: Str) -> str:\n    return dyn.impl\n"
            "def main() -> None:\n    run = drop(Str(impl=depth))\n    println(run)\n".format(literal),
        )
        self.assertTrue(self.incan("inspect", "rust", "odd */ $(name).incn").stdout.isascii())
        self.assertEqual(self.incan("run", "odd */ $(name).incn", "--backend", "legacy").stdout, text + "\n")

    def test_a_package_is_linked_whole_without_its_source(self) -> None:
        self.write("dep/loaf.toml", '[project]\nname = "dep"\nversion = "1.0.0"\n')
        self.write("dep/src/lib.incn", "def own() -> int:\n    return 7\npub def f() -> int:\n    return own()\n")
        self.write("app/loaf.toml", MANIFEST + '\n[dependencies]\ndep = { path = "../dep" }\n')
        self.write("app/src/start.incn", "from pub::dep import f\ndef main() -> None:\n    println(f())\n")
        profiles = json.loads(self.incan("oven", "bake", "--format", "json", cwd="dep").stdout)["profiles"]
        actions = {each["profile"]: each["action"] for each in profiles}
        self.assertEqual(actions, {"debug": "reused", "release": "reused"})
        shutil.rmtree(self.folder / "dep/src")
        self.incan("run", cwd="app", status=1)
        self.assertEqual(self.incan("run", "--backend", "legacy", cwd="app").stdout, "7\n")

    def test_a_project_names_the_executable_and_all_its_modules_are_its_source(self) -> None:
        self.build_script_instead("")
        start, helper = "from a.b import f\ndef main() -> None:\n    f()\n", "pub def f() -> None:\n    pass\n"
        for name, text in {"loaf.toml": MANIFEST, "src/start.incn": start, "src/a/b.incn": helper}.items():
            self.write(name, text)
        self.incan("build", cwd="src")
        self.assertIn("target/incan/demo/oven/release/demo", self.files())
        self.assertEqual(self.read_json(RECEIPT)["selection"]["source_identity"], joined(helper, start))
        self.incan("build", "src/start.incn", "out", "--report", "json", "--report-output", "report.json")
        self.assertEqual(self.read_json("report.json")["artifacts"][0]["path"], f"{self.folder}/out/oven/release/demo")

    def test_a_refusal_or_a_failing_rustc_leaves_the_older_receipt(self) -> None:
        self.build_script_instead("")
        self.write("main.incn", HELLO)
        self.incan("build")
        older = self.read_json(RECEIPT), self.read_json(OVEN_RECEIPT)
        self.write("main.incn", ILL_TYPED)
        self.assertIn("INCAN-T0001", self.refusal("build"))
        self.write("main.incn", FAILING)
        self.wrap_rustc("echo no linker >&2; exit 1")
        self.assertIn("no linker", self.refusal("build"))
        self.assertEqual((self.read_json(RECEIPT), self.read_json(OVEN_RECEIPT)), older)

    def test_asking_for_a_shadow_records_why_there_is_none(self) -> None:
        self.build_script_instead("")
        self.write("main.incn", HELLO)
        self.incan("build", "--shadow")
        self.assertIn("return value of `main`", self.verified(RECEIPT)["shadow_comparison"]["unavailable"]["reason"])


class ReuseTest(NativeTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_script_instead("echo built")
        self.write("main.incn", HELLO)
        self.incan("build")
        self.sealed = (self.folder / RECEIPT).read_bytes()
        self.rustc_calls()

    def test_an_unchanged_build_starts_nothing_and_republishes_the_sealed_receipt(self) -> None:
        self.incan("build", "--backend", "replacement")
        shutil.rmtree(self.folder / "target")
        self.assertEqual(self.incan("build").stderr, f"reused {BINARY}\n")
        self.assertEqual(self.rustc_calls(), [])
        self.assertEqual((self.folder / RECEIPT).read_bytes(), self.sealed)
        self.assertEqual(subprocess.check_output([self.folder / BINARY], text=True), "built\n")

    def test_changed_source_is_built_again_with_the_same_build_unit(self) -> None:
        before = self.read_json(OVEN_RECEIPT)
        for source in (HELLO + "# a comment\n", FAILING):
            self.write("main.incn", source)
            self.assertIn("built", self.incan("build").stderr)
        after = self.read_json(OVEN_RECEIPT)
        self.assertNotEqual(after["identity"], before["identity"])
        self.assertEqual(after["build_unit_identity"], before["build_unit_identity"])

    def test_each_backend_flag_turns_reuse_off(self) -> None:
        for flags in 2 * ["--backend legacy", "--backend-fallback refuse", "--shadow"]:
            self.incan("build", *flags.split())
            self.assertEqual(len(self.rustc_calls()), 2, flags)
            reason = "explicit_request" if flags == "--backend legacy" else "default"
            self.assertEqual(self.read_json(RECEIPT)["selection"]["selection_reason"], reason)

    def test_a_damaged_loaf_is_replaced(self) -> None:
        for name in ("binary", "backend-receipt.json", "oven-receipt.json"):
            overwrite(self.entries("loaf")[0] / name, "{}")
            self.assertIn("built", self.incan("build").stderr)
            self.assertIn("reused", self.incan("build").stderr)

    def test_a_loaf_needs_a_default_receipt_that_verifies_even_under_a_matching_seal(self) -> None:
        self.incan("build", "--backend", "legacy")
        explicit = (self.folder / RECEIPT).read_text()
        for receipt in (explicit, self.sealed.decode().replace("not_needed", "needed")):
            [loaf] = self.entries("loaf")
            seal = (loaf / "SHA256SUMS").read_text().replace(identity(self.sealed)[7:], identity(receipt)[7:])
            overwrite(loaf / "backend-receipt.json", receipt)
            overwrite(loaf / "SHA256SUMS", seal)
            self.assertIn("built", self.incan("build").stderr)


class OvenTest(NativeTest):
    def inspect(self) -> Any:
        return json.loads(self.incan("inspect", "oven", "--receipt", OVEN_RECEIPT, "--format", "json").stdout)

    def store_command(self, *arguments: str) -> Any:
        return json.loads(self.incan("oven", "store", *arguments, "--format", "json").stdout)

    def test_inspection_shows_the_plan_and_detects_tampering(self) -> None:
        self.build_script_instead("")
        self.write("main.incn", HELLO)
        self.incan("build")
        self.assertEqual(self.inspect()["receipt"], self.read_json(OVEN_RECEIPT))
        self.assertIn(self.inspect()["plan_identity"], self.incan("inspect", "oven", "--receipt", OVEN_RECEIPT).stdout)
        shutil.rmtree(self.store)
        self.assertIsNone(self.inspect()["plan_identity"])

        text = (self.folder / OVEN_RECEIPT).read_text()
        for old, new in [('"release"', '"debug"'), ('root": "sha256:', 'root": "'),
                         ('unit_identity": "', 'unit_identity": "0'), (": 3,", ": 4,"),
                         (": false", ": true"), ("{", "[")]:
            self.write("changed.json", text.replace(old, new, 1))
            self.assertIn("not a valid Oven receipt", self.refusal("inspect", "oven", "--receipt", "changed.json"))

    def test_a_damaged_plan_is_never_used(self) -> None:
        for plan in self.entries("plan"):
            overwrite(plan / "libincan_runtime.rlib", "not a library")
        self.assertEqual(self.incan("run", "--backend", "legacy", "-c", "println(1)").stdout, "1\n")

    def test_pruning_removes_the_least_recently_used_down_to_the_limit(self) -> None:
        older, newer = self.entries("plan")
        os.utime(older, (1, 1))
        shown = self.store_command("inspect")
        self.assertEqual([entry["path"] for entry in shown["entries"]], [str(older), str(newer)])
        self.assertEqual(shown["total_bytes"], sum(file.stat().st_size for file in self.store.glob("plan/*/*")))
        self.assertEqual(self.store_command("prune")["removed"], [])

        os.environ["INCAN_OVEN_STORE_LIMIT"] = str(shown["total_bytes"] - 1)
        self.assertEqual(self.store_command("prune", "--dry-run")["removed"], shown["entries"][:1])
        self.assertEqual(self.entries("plan"), [older, newer])
        self.assertEqual(self.store_command("prune")["removed"], shown["entries"][:1])
        self.assertEqual(self.entries("plan"), [newer])
        os.environ["INCAN_OVEN_STORE_LIMIT"] = "1G"
        self.assertIn("number of bytes", self.refusal("oven", "store", "prune"))

    def test_a_build_keeps_the_store_bounded_unless_another_has_it_open(self) -> None:
        self.build_script_instead("")
        self.write("main.incn", HELLO)
        os.environ["INCAN_OVEN_STORE_LIMIT"] = "0"
        other = os.open(self.store, os.O_RDONLY)
        fcntl.flock(other, fcntl.LOCK_SH)
        self.incan("build")
        self.assertEqual(len(self.store_command("inspect")["entries"]), 3)
        os.close(other)
        self.incan("build")
        self.assertEqual(self.store_command("inspect")["entries"], [])
        self.assertIn(BINARY, self.files())
