"""`incan oven bake`, `build --lib` and `inspect representation`."""

import hashlib
import json
import resource
import shutil
from pathlib import Path

from harness import RECEIPT, identity
from package_harness import SHAPES, PackageTest, main_of

GROUPS = "aliases partials models classes functions traits enums type_aliases newtypes consts statics".split()


class Output(PackageTest):
    def test_the_manifest_selects_a_semantic_file_named_by_its_digest(self) -> None:
        self.assertIn("baked shapes 1.2.0: shapes/target/lib/shapes.incnlib", self.shapes().stdout)
        manifest = self.manifest()
        content = self.semantic_file().read_bytes()
        self.assertEqual(
            manifest["contract_metadata"]["executable_representation"],
            {"representation_version": 1001, "content_digest": hashlib.sha256(content).hexdigest()},
        )
        self.assertTrue(content.startswith(b"\xe9\x07"))
        self.assertEqual((manifest["name"], manifest["version"], manifest["manifest_format"]), ("shapes", "1.2.0", 5))
        self.assertEqual(list(manifest["exports"]), GROUPS)
        self.assertEqual([each["name"] for each in manifest["exports"]["models"]], ["Square"])
        self.assertEqual(manifest["soft_keywords"], {"activations": []})
        self.assertEqual((manifest["vocab"], manifest["rust_abi"]), (None, None))

    def test_a_library_build_has_a_receipt_and_a_report(self) -> None:
        self.project("shapes", lib=SHAPES)
        report = json.loads(self.incan("build", "--lib", "--report", "json", cwd="shapes").stdout)
        self.incan("inspect", "backend-selection", "--receipt", RECEIPT, cwd="shapes")
        receipt = self.read_json(f"shapes/{RECEIPT}")
        self.assertEqual((report["mode"], report["backend"]), ("library", receipt))
        root = f"{report['project']['root']}/src/lib.incn"
        self.assertEqual((report["entrypoint"], report["source_files"], report["generated"]), (root, [root], None))
        self.assertEqual((receipt["executed_backend"], receipt["selection"]["selection_reason"]), ("legacy", "default"))
        self.assertEqual(receipt["output_identity"], identity(Path(report["artifacts"][0]["path"]).read_bytes()))

        self.incan("build", "--lib", "shapes", "--backend", "legacy", "--report", "json", "--report-output", "out.json")
        receipt = self.read_json("out.json")["backend"]
        self.assertEqual(receipt["selection"]["selection_reason"], "explicit_request")
        self.assertIn("runs nothing", self.refusal("build", "--lib", "shapes", "--backend", "replacement"))
        self.write("shapes/src/lib.incn", "pub def broken(")
        self.refusal("build", "--lib", "shapes")
        self.assertEqual(self.read_json(f"shapes/{RECEIPT}"), receipt)

    def test_equal_source_gives_equal_bytes_in_any_folder_by_either_command(self) -> None:
        self.project("base", lib="pub def first[T](items: list[T]) -> T:\n    return items[0]\n")
        self.bake("base")
        main = main_of("from pub::base import first", "assert first([1]) == 1")
        self.project("shapes", "base", lib=SHAPES, main=main)
        for name in ("base", "shapes"):
            shutil.copytree(self.folder / name, self.folder / "far/away" / name)
        self.bake("shapes")
        self.incan("build", "--lib", cwd="far/away/shapes/src")
        self.assertEqual(self.published("shapes"), self.published("far/away/shapes"))

    def test_an_unchanged_bake_is_reused_and_a_lost_part_comes_back(self) -> None:
        self.shapes()
        whole = self.published("shapes")
        self.assertTrue(self.bake("shapes").stdout.startswith("reused shapes"))
        self.assertEqual(json.loads(self.bake("shapes", "--format", "json").stdout)["package"]["action"], "reused")
        for part in ("native", "semantic"):
            self.remove(f"shapes/target/lib/{part}")
            self.assertTrue(self.bake("shapes").stdout.startswith("baked shapes"))
            self.assertEqual(self.published("shapes"), whole)

    def test_a_new_bake_clears_away_the_old_one_and_nothing_else(self) -> None:
        self.shapes()
        old = self.semantic_file()
        self.write("shapes/target/lib/NOTES.txt", "mine")
        self.write("shapes/src/lib.incn", "pub def one() -> int:\n    return 1\n")
        self.bake("shapes")
        self.assertFalse(old.exists())
        self.assertEqual(len(self.published("shapes")), 4)

    def test_a_failed_bake_leaves_the_earlier_output(self) -> None:
        self.shapes()
        before = self.published("shapes")
        self.write("shapes/src/lib.incn", SHAPES + 'pub def bad() -> int:\n    return "no"\n')
        self.assertIn("INCAN-T0001", self.refusal("oven", "bake", "--project", "shapes"))
        self.assertEqual(self.published("shapes"), before)

        self.write("shapes/src/lib.incn", SHAPES + "pub def good() -> int:\n    return 1\n")
        limit = len(before["shapes.incnlib"]) // 2
        done = self.incan("oven", "bake", "--project", "shapes", status=1,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertIn("File too large", done.stderr)
        self.assertLessEqual(before.items(), self.published("shapes").items())

    def test_what_cannot_be_baked(self) -> None:
        self.assertIn("there is no project", self.refusal("oven", "bake", "--project", "absent"))
        self.project("empty")
        self.assertIn("nothing to bake", self.refusal("oven", "bake", "--project", "empty"))
        self.write("empty/src/lib.incn", "")
        self.write("empty/loaf.toml", '[project]\nname = "../out"\n')
        self.assertIn("cannot be the name of a package", self.refusal("oven", "bake", "--project", "empty"))

    def test_two_files_for_one_module_are_refused(self) -> None:
        for number, hidden in enumerate(("units/mod.incn", "units.incan", "units/__init__.incn")):
            name = f"twice{number}"
            self.project(name, lib="", units="pub const METRE: int = 1\n")
            self.write(f"{name}/src/{hidden}", "pub const FOOT: int = 2\n")
            message = f"'{name}/src/units.incn' and '{name}/src/{hidden}' are the same module"
            self.assertIn(message, self.refusal("oven", "bake", "--project", name))


class Coverage(PackageTest):
    def test_it_is_stated_for_each_public_declaration(self) -> None:
        self.shapes()
        coverage = self.coverage()
        self.assertEqual(
            {name: each["reason"] or each["state"] for name, each in coverage.items() if name != "twice"},
            {
                "Square": "type_context", "Square::area": "covered", "Colour": "type_context", "Level": "type_context",
                "double": "covered", "quadruple": "covered", "nothing": "covered",
                "scaled": "private_dependency", "boxed": "private_dependency",
                "scaled_twice": "required_declaration_unavailable",
            },
        )
        self.assertEqual(coverage["quadruple"]["requirements"], ["pub::shapes::double"])
        self.assertIn("pub::shapes::Square", coverage["Square::area"]["requirements"])

    def test_private_names_and_constants_stay_out(self) -> None:
        report = self.shapes().stdout
        self.assertRegex(report, r"pub::shapes::scaled needs the private `.*hidden_helper`")
        self.assertRegex(report, r"pub::shapes::scaled_twice needs the uncovered `.*scaled`")
        self.assertIn("--embed-private", report)
        self.assertIn("[tool.bake]", report)
        interface = bytes.fromhex(self.manifest()["contract_metadata"]["api"])
        for name, content in (self.published("shapes") | {"api": interface}).items():
            for secret in (b"hidden_helper", b"SECRET_FACTOR", b"HiddenLayout", b"classified"):
                self.assertTrue(name.startswith("native/") or secret not in content, (name, secret))
        self.assertNotIn("987654321", self.incan("inspect", "bytecode", "shapes").stdout)

    def test_embedded_private_code_runs_but_cannot_be_named(self) -> None:
        self.project("shapes", toml="[tool.bake]\nembed-private = true", lib=SHAPES)
        self.assertNotIn("uncovered", self.bake("shapes").stdout)
        self.consumer("scaled", "scaled(2)")
        self.assertEqual(self.incan("run", "app").stdout, "started\nclassified text\n1975308642\n")
        self.consumer("hidden_helper", "hidden_helper(2)")
        self.assertIn("hidden_helper", self.refusal("check", "app"))
        refusal = self.refusal("vm", "run", "shapes", "--entry", "hidden_helper", "--arg", "1")
        self.assertIn("no public function", refusal)

    def test_an_alias_or_facade_shares_the_body(self) -> None:
        inner = "pub def double(n: int) -> int:\n    return n * 24680\n"
        self.project("shapes", inner=inner, lib="pub from inner import double\n\npub twice = double\n")
        self.bake("shapes")
        self.assertEqual(self.incan("inspect", "bytecode", "shapes/target/lib").stdout.count("24680"), 1)
        self.consumer("double, twice", "double(1) + twice(1)")
        self.assertEqual(self.incan("run", "app").stdout, "started\n49360\n")


class Inspection(PackageTest):
    def inspect(self, path: str = "shapes") -> dict[str, dict[str, object]]:
        report: dict[str, dict[str, object]] = json.loads(
            self.incan("inspect", "representation", path, "--format", "json").stdout
        )
        return report

    def test_it_takes_a_project_a_folder_or_a_manifest(self) -> None:
        self.shapes()
        report = self.inspect()
        self.assertEqual(report, self.inspect("shapes/target/lib"))
        self.assertEqual(report, self.inspect("shapes/target/lib/shapes.incnlib"))
        self.assertEqual(report["unindexed_public_identities"], [])
        keys = "library version manifest_path representation unindexed_public_identities"
        self.assertEqual(list(report), keys.split())
        keys = "path version supported_version interpretable index_library index_package_version totals declarations"
        self.assertEqual(list(report["representation"]), keys.split())
        keys = "identity state reason requirements type_context_owner"
        self.assertEqual(list(self.coverage()["double"]), keys.split())
        self.assertEqual(
            report["representation"]["totals"],
            {
                "covered": 4,
                "type_context": 3,
                "uncovered": {"private_dependency": 2, "required_declaration_unavailable": 1},
            },
        )
        summary = self.incan("inspect", "representation", cwd="shapes").stdout
        self.assertIn("4 covered, 3 type context, 3 uncovered", summary)
        self.assertIn("no baked package", self.refusal("inspect", "representation", "shapes/src"))

    def test_a_foreign_version_or_none_is_no_error(self) -> None:
        self.shapes()
        self.select(b"\x33 not ours")
        found = self.inspect()["representation"]
        self.assertEqual((found["version"], found["supported_version"], found["interpretable"]), (51, 1001, False))
        self.edit_manifest(lambda manifest: manifest["contract_metadata"].pop("executable_representation"))
        self.assertIsNone(self.inspect()["representation"])
        self.assertIn("none published", self.incan("inspect", "representation", "shapes").stdout)
