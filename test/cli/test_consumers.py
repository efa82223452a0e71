"""Programs that import from baked packages."""

import shutil

from package_harness import SHAPES, PackageTest, main_of

COUNTER = """\
pub static count: int = announce()

pub def announce() -> int:
    println("base starts")
    return 0

pub model Token:
    pub number: int

pub def next_token() -> Token:
    count += 1
    return Token(number=count)
"""

FIGURE = """\
pub trait Named:
    def name(self) -> str: ...

    def title(self) -> str:
        return self.name().upper()

pub class Figure with Named:
    pub sides: int
    pub tags: list[str] = ["flat"]

    def name(self) -> str:
        return "figure"
"""

SOLID = """\
from pub::shapes import Figure

pub class Solid extends Figure:
    pub depth: int = 1

    def name(self) -> str:
        return "solid"
"""


def wrapper(name: str) -> str:
    return f"from pub::base import Token, next_token\n\npub def {name}_token() -> Token:\n    return next_token()\n"


class Running(PackageTest):
    def test_a_package_runs_without_its_source_or_its_native_library(self) -> None:
        self.shapes()
        self.remove("shapes/src")
        self.remove("shapes/target/lib/native")
        self.consumer(
            "Square, Colour, Level, nothing",
            'f"{Square(side=3).area()} {Colour.Red == Colour.Green} {Level.High.value()} {nothing():?}"',
        )
        done = self.incan("run", "app")
        self.assertEqual((done.stdout.split()[:4], done.stderr), (["started", "9", "false", "9"], ""))
        self.assertEqual(self.incan("build", "app", "--backend", "replacement").stdout, done.stdout)
        self.assertIn("function pub::shapes::Square::area", self.incan("inspect", "bytecode", "app").stdout)

    def test_an_interface_of_many_declarations_survives_the_manifest(self) -> None:
        self.project("shapes", lib="".join(f"pub def f{n}() -> int:\n    return {n}\n\n" for n in range(200)))
        self.bake("shapes")
        self.consumer("f199", "f199()")
        self.assertEqual(self.incan("run", "app").stdout, "started\n199\n")

    def test_generic_code_may_use_a_standard_const_whose_type_is_inferred(self) -> None:
        self.project("shapes", lib='from std.uuid import NIL\n\npub def tag[T](x: T) -> str:\n    return f"{NIL}"\n')
        self.bake("shapes")
        self.consumer("tag", "tag(1)")
        self.assertEqual(self.incan("run", "app").stdout, "started\n00000000-0000-0000-0000-000000000000\n")

    def test_only_the_needed_fragments_are_decoded(self) -> None:
        self.shapes()
        counters = []
        for name in ("double", "quadruple"):
            self.consumer(name, f"{name}(1)")
            self.bake("shapes", "--no-optimize")
            report = self.execution_report("build", "app", "--backend", "replacement")
            self.assertEqual(report["package_content_bytes_verified"], self.semantic_file().stat().st_size)
            counters.append((report["package_declarations_decoded"], report["package_payload_bytes_read"]))
        self.assertEqual([decoded for decoded, _ in counters], [1, 2])
        self.assertTrue(0 < counters[0][1] < counters[1][1] < self.semantic_file().stat().st_size / 4)

    def test_generic_code_of_a_package_needs_hashable_keys(self) -> None:
        self.project("shapes", lib="pub def distinct[T](items: list[T]) -> int:\n    return len(set(items))\n")
        self.bake("shapes")
        self.consumer("distinct", "distinct([1, 1])")
        self.assertEqual(self.incan("run", "app").stdout, "started\n1\n")
        self.consumer("distinct", "distinct([1.5])")
        self.assertIn("INCAN-T0114", self.incan("check", "app", status=1).stderr)

    def test_a_traceback_goes_into_the_package(self) -> None:
        self.project("shapes", lib="pub def pick[T](items: list[T]) -> T:\n    return items[3]\n\n"
                                   "pub def ratio(n: int) -> int:\n    return 1 // n\n")
        self.bake("shapes")
        for name, argument, place in (("pick", "[1]", "2:12"), ("ratio", "0", "5:12")):
            self.consumer(name, f"{name}({argument})")
            traceback = self.incan("run", "app", status=101).stderr
            self.assertTrue(traceback.endswith(f"<shapes>/src/lib.incn:{place} in {name}\n"))

    def test_a_bake_older_than_its_source_is_used_with_a_warning(self) -> None:
        self.shapes()
        self.write("shapes/src/lib.incn", SHAPES.replace("n * 2", "n * 3"))
        self.consumer("double", "double(5)")
        done = self.incan("run", "app")
        self.assertEqual(done.stdout, "started\n10\n")
        for warning in (done.stderr, self.incan("check", "app").stderr):
            self.assertIn("is older than its source", warning)
            self.assertIn("incan oven bake --project shapes", warning)
        for name in ("one", "two"):
            self.write(f"app/tests/test_{name}.incn", "def test_it() -> None:\n    pass\n")
        for other in (
            self.incan("test", cwd="app"),
            self.incan("repl", cwd="app", input="1\n2\n"),
            self.incan("build", "app", status=1),  # There is no rustc.
            self.incan("run", "app", "--backend", "legacy", status=1),
        ):
            self.assertEqual(other.stderr.count("is older than its source"), 1, other.args)

    def test_test_files_share_a_session_fixture_from_a_bake(self) -> None:
        self.shapes()
        self.project("app", "shapes")
        self.write("app/tests/conftest.incn", "from pub::shapes import Square\nfrom std.testing import fixture\n\n"
                   '@fixture(scope="session")\ndef square() -> Square:\n    return Square(side=2)\n')
        for name in "ab":
            self.write(f"app/tests/test_{name}.incn", "from pub::shapes import Square, double\n\n"
                       "def test_area(square: Square) -> None:\n    assert double(square.area()) == 8\n")
        self.assertIn("2 passed", self.incan("test", "app").stdout)

    def test_a_class_of_a_package_can_be_extended(self) -> None:
        self.project("shapes", lib=FIGURE)
        self.bake("shapes")
        self.project("solids", "shapes", lib=SOLID)
        self.bake("solids")
        source = main_of(
            "from pub::solids import Solid\n\nclass Box[T] extends Solid:\n    pub content: T\n\n"
            '    def name(self) -> str:\n        return "box"',
            'println(f"{Solid(sides=4):?} {Solid(sides=4).title()}")',
            'println(f"{Box(sides=6, content=1.5):?} {Box(sides=6, content=1).title()}")',
        )
        self.project("app", "solids", main=source)
        self.assertEqual(self.incan("run", "app").stdout.splitlines(), [
            'Solid { sides: 4, tags: ["flat"], depth: 1 } SOLID',
            'Box { sides: 6, tags: ["flat"], depth: 1, content: 1.5 } BOX',
        ])
        self.project("app", "solids", main=source.replace("def name", "def other"))
        self.assertIn("inheriting the method `name` from a package", self.refusal("check", "app"))

    def test_a_module_may_end_in_incan(self) -> None:
        self.project("shapes", lib="from sides import four\n\npub def count() -> int:\n    return four()\n")
        self.write("shapes/src/sides.incan", "pub def four() -> int:\n    return 4\n")
        self.bake("shapes")
        self.consumer("count", "count()")
        self.write("shapes/src/sides.incan", "pub def four() -> int:\n    return 5\n")
        done = self.incan("run", "app")
        self.assertEqual(done.stdout, "started\n4\n")
        self.assertIn("is older than its source", done.stderr)

    def test_features_must_be_baked_and_asked_for(self) -> None:
        source = 'when feature("extra"):\n    pub def extra() -> int:\n        return 7\n'
        self.project("shapes", toml="[project.features]\nextra = []", lib=source)
        self.bake("shapes")
        self.consumer("extra", "extra()")
        self.assertIn("INCAN-I0103", self.refusal("run", "app"))
        self.project("app", 'shapes, features = ["extra"]')
        self.assert_app_refused("without its feature `extra`", "--features extra")
        self.bake("shapes", "--features", "extra")
        self.assertEqual(self.incan("run", "app").stdout, "started\n7\n")
        self.project("app", "shapes")
        self.assertIn("INCAN-I0103", self.refusal("run", "app"))
        self.project("app", "shapes, optional = true", toml='[project.features]\nfancy = ["shapes/extra"]')
        self.assertIn("is optional", self.refusal("run", "app"))
        self.assertEqual(self.incan("run", "app", "--features", "fancy").stdout, "started\n7\n")

    def test_default_features_can_be_left_off_and_a_feature_can_be_a_table(self) -> None:
        source = 'when feature("extra"):\n    pub def extra() -> int:\n        return 7\n'
        unused = 'readme = "README.md"\nrequires-incan = ">=0.1"\n[build]\nrust-edition = "2021"\nprofile = "release"\n'
        self.project("shapes", toml=unused + '[project.features]\ndefault = ["extra"]\nextra = []', lib=source)
        self.bake("shapes")
        self.consumer("extra", "extra()")
        self.assertEqual(self.incan("run", "app").stdout, "started\n7\n")
        self.project("app", "shapes, default-features = false")
        self.assertIn("INCAN-I0103", self.refusal("run", "app"))
        table = '[project.features.fancy]\noptional-dependencies = ["shapes"]\nrequires-sdk-components = []'
        self.project("app", "shapes, optional = true", toml=table)
        self.assertEqual(self.incan("run", "app", "--features", "fancy").stdout, "started\n7\n")


class Refusals(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.shapes()
        self.consumer("double", "double(21)")

    def test_an_unbaked_dependency_is_never_built_from_source(self) -> None:
        self.remove("shapes/target")
        self.assert_app_refused("is not baked", "incan oven bake --project shapes")
        self.assertIn("incan oven bake --project shapes", self.refusal("check", "app"))
        self.assertFalse((self.folder / "shapes/target").exists())

    def test_a_manifest_alone_can_be_checked_against_but_not_run(self) -> None:
        self.semantic_file().rename(self.semantic_file().with_stem("0" * 64))
        self.incan("check", "app")
        self.assert_app_refused("is missing", "pub::shapes::double", "src/main.incn:5:13")

    def test_a_package_without_a_representation(self) -> None:
        self.edit_manifest(lambda manifest: manifest["contract_metadata"].pop("executable_representation"))
        self.incan("check", "app")
        self.assert_app_refused("no executable representation")
        self.assertIn("double", self.incan("inspect", "rust", "app").stdout)

    def test_a_foreign_version_is_reported_before_anything_else(self) -> None:
        self.semantic_file().write_bytes(b"\x04garbage")
        self.assert_app_refused("unsupported version 4")

    def test_a_changed_byte(self) -> None:
        self.semantic_file().write_bytes(self.semantic_file().read_bytes() + b"\0")
        self.assert_app_refused("does not match its digest")

    def test_the_file_of_another_package(self) -> None:
        self.project("other", lib=SHAPES)
        self.bake("other")
        self.select(self.semantic_file("other").read_bytes())
        self.assert_app_refused("that of `other` 1.2.0")

    def test_coverage_or_an_interface_that_the_manifest_does_not_match(self) -> None:
        self.edit_manifest(lambda data: data["contract_metadata"]["identity_graph"].remove("pub::shapes::nothing"))
        self.assert_app_refused("its coverage states `pub::shapes::nothing`")
        self.bake("shapes")
        old = self.semantic_file().read_bytes()
        self.write("shapes/src/lib.incn", SHAPES.replace("double(n: int)", "double(n: int, m: int = 0)"))
        self.bake("shapes")
        self.select(old)
        self.assert_app_refused("another interface")

    def test_a_body_that_this_toolchain_cannot_run_is_refused_only_if_needed(self) -> None:
        self.write("shapes/src/lib.incn", SHAPES + 'pub def shout(text: str) -> str:\n    return text.upper()\n')
        self.bake("shapes")
        content = self.semantic_file().read_bytes()
        self.assertIn(b"str_upper", content)
        self.select(content.replace(b"str_upper", b"str_later"))
        self.assertEqual(self.incan("run", "app").stdout, "started\n42\n")
        self.consumer("shout", 'shout("a")')
        self.assert_app_refused('no intrinsic "str_later"')

    def test_generic_code_that_the_checker_would_have_refused(self) -> None:
        self.write("shapes/src/lib.incn", 'pub def label[T](x: T) -> str:\n    return "marker"\n')
        self.bake("shapes")
        self.consumer("label", "label(1)")
        self.select(self.semantic_file().read_bytes().replace(b"marker", b"marke\xff"))
        for command in ("check", "run"):
            self.assertIn("the package `shapes` has malformed code", self.refusal(command, "app"))

    def test_an_uncovered_declaration(self) -> None:
        for name, need in (("scaled", "a private declaration"), ("scaled_twice", "an uncovered declaration")):
            self.consumer(name, f"{name}(1)")
            self.assert_app_refused(f"`pub::shapes::{name}`", need, "--embed-private", "src/main.incn:5:13")

    def test_a_manifest_from_the_future_or_with_a_path_for_a_digest(self) -> None:
        self.edit_manifest(lambda manifest: manifest.update(incan_version="99.0.0"))
        self.assert_app_refused("incan 99.0.0")
        self.bake("shapes")
        self.edit_manifest(lambda manifest: manifest.update(manifest_format=3))
        self.assert_app_refused("manifest format of unsupported version 3")
        self.bake("shapes")
        self.edit_manifest(
            lambda manifest: manifest["contract_metadata"]["executable_representation"].update(content_digest="../x")
        )
        self.assert_app_refused("64 lowercase hex digits")


class Graphs(PackageTest):
    def diamond(self) -> None:
        self.project("base", lib=COUNTER)
        self.bake("base")
        for side in ("left", "right"):
            self.project(side, "base", lib=wrapper(side))
            self.bake(side)
        imports = "from pub::left import left_token\nfrom pub::right import right_token"
        tokens = "[token.number for token in [left_token(), right_token(), left_token()]]"
        self.project("app", "left", "right", main=main_of(imports, f"println({tokens})"))

    def test_a_diamond_shares_one_copy_and_its_bake_stands_alone(self) -> None:
        self.diamond()
        expected = "base starts\n[1, 2, 3]\n"
        self.assertEqual(self.incan("run", "app").stdout, expected)
        self.bake("app")
        self.assertEqual(sum(name.startswith("semantic/") for name in self.published("app")), 4)
        shutil.copytree(self.folder / "app/target/lib", self.folder / "shipped")
        for name in ("app", "left", "right", "base"):
            self.remove(name)
        self.assertEqual(self.incan("vm", "run", "shipped").stdout, expected)
        next((self.folder / "shipped/deps").iterdir()).write_text("{}")
        self.assertIn("does not match its digest", self.refusal("vm", "run", "shipped"))

    def test_a_clash_shows_both_chains(self) -> None:
        self.diamond()
        self.project("base", version="2.0.0")
        self.bake("base")
        self.bake("right")
        for command in (["run", "app"], ["oven", "bake", "--project", "app"]):
            self.assertIn("app -> left -> base 1.2.0, and app -> right -> base 2.0.0", self.refusal(*command))

    def test_a_cycle_shows_its_chain(self) -> None:
        for name, need in (("one", "two"), ("two", "three"), ("three", "one")):
            self.project(name, need, lib="")
        self.assertIn("cycle: one -> two -> three -> one", self.refusal("oven", "bake", "--project", "one"))
