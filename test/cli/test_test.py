"""`incan test`."""

import json
import textwrap
from typing import Any
from xml.etree import ElementTree

from harness import CliTest

IMPORTS = (
    "from std.testing import assert_eq, feature, fixture, mark, param_case, parametrize, platform, resource, serial,"
    " skip, skipif, slow, test, timeout, xfail\n"
)

MIXED = """
def test_passes() -> None:
    println("hidden")

def test_compares() -> None:
    println("shown <&>")
    assert [1, 2] == [1, 3]

def test_helper() -> None:
    assert_eq("a", "b", "letters")

def test_result() -> Result[None, str]:
    return Err("no")

@skip("later")
def test_skipped() -> None:
    assert false

@xfail("known")
def test_known() -> None:
    assert 1 > 2

@xfail
def test_mended() -> None:
    pass

@test
@mark("smoke")
def named_freely() -> None:
    pass

@slow
@skipif(platform() == "plan9" or not feature("db"), reason="no database")
def test_slow() -> None:
    pass
"""


class TestCommandTest(CliTest):
    def add(self, name: str, code: str) -> None:
        self.write(name, IMPORTS + textwrap.dedent(code))

    def records(self, *flags: str, status: int = 0) -> list[Any]:
        done = self.incan("test", "--format=json", *flags, status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def statuses(self, *flags: str, status: int = 0) -> dict[str, str]:
        return {record["name"]: record["status"] for record in self.records(*flags, status=status)[:-1]}

    def listed(self, *flags: str) -> list[str]:
        return self.incan("test", "--list", *flags).stdout.splitlines()

    def test_a_failure_shows_both_values_its_line_and_its_output(self) -> None:
        self.add("test_mixed.incn", MIXED)
        shown = self.incan("test", status=1).stdout
        self.assertIn(
            "AssertionError: left != right\n  left:  [1, 2]\n  right: [1, 3]\nTraceback (most recent call last):\n"
            "  test_mixed.incn:8:5 in test_compares\n    assert [1, 2] == [1, 3]\nOutput:\nshown <&>\n",
            shown,
        )
        self.assertIn('letters; left != right\n  left:  "a"\n  right: "b"\n', shown)
        self.assertIn('Error: "no"', shown)
        self.assertIn("test_mixed.incn::test_skipped SKIPPED (later)\n", shown)
        self.assertIn("2 passed, 3 failed, 1 skipped, 1 xfailed, 1 xpassed in ", shown)
        self.assertNotIn("hidden", shown)
        self.assertIn("hidden", self.incan("test", "-k", "passes", "--nocapture").stdout)
        self.incan("check", "test_mixed.incn")

    def test_no_result_of_a_test_goes_unheeded(self) -> None:
        alias = 'type Outcome = Result[None, str]\n\ndef test_alias() -> Outcome:\n    return Err("no")\n'
        self.write("test_alias.incn", alias)
        self.write("test_truth.incn", "def test_truth() -> bool:\n    return false\n")
        self.assertEqual(self.statuses(status=1), {"test_alias": "failed", "<load>": "failed"})

    def test_json_and_junit_reports(self) -> None:
        self.add("test_mixed.incn", MIXED)
        *results, ending = self.records("--junit", "out/report.xml", "--nocapture", status=1)
        self.assertEqual(
            {**results[4], "duration_ms": 0},
            {"schema_version": "incan.test.v1", "test_id": "test_mixed.incn::test_skipped", "file": "test_mixed.incn",
             "name": "test_skipped", "status": "skipped", "duration_ms": 0, "markers": ["skip"], "reason": "later"},
        )
        self.assertEqual(
            {**ending["summary"], "duration_ms": 0},
            {"total": 8, "passed": 2, "failed": 3, "skipped": 1, "xfailed": 1, "xpassed": 1, "duration_ms": 0,
             "shuffle_seed": None},
        )
        self.incan("test", "--junit", "out/report.xml", status=1)
        suite = ElementTree.parse(self.folder / "out/report.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures"), suite.get("skipped")), ("8", "4", "2"))
        self.assertEqual(suite[1].findtext("system-out"), "shown <&>\n")

    def test_selection(self) -> None:
        self.add("test_mixed.incn", MIXED)
        self.assertEqual(self.statuses("-m", "smoke or (skip and not slow)"),
                         {"test_skipped": "skipped", "named_freely": "passed"})
        self.assertEqual(self.statuses("-k", "slow"), {})
        self.assertEqual(self.statuses("-k", "slow", "--slow"), {"test_slow": "skipped"})
        self.assertEqual(self.statuses("-k", "slow", "--slow", "--feature", "db"), {"test_slow": "passed"})
        self.assertEqual(self.statuses("-x", status=1), {"test_passes": "passed", "test_compares": "failed"})
        self.assertEqual(self.statuses("-m", "xfail", "--run-xfail", status=1),
                         {"test_known": "failed", "test_mended": "passed"})
        timed = self.incan("test", "-k", "passes", "--durations", "1").stdout
        self.assertRegex(timed, r"Slowest:\n +\d+ ms .*::test_passes")
        self.incan("test", "-k", "nothing", "--fail-on-empty", status=1)
        self.assertIn("not a marker expression", self.refusal("test", "-m", "smoke and"))
        self.assertIn("`smoke` is not registered", self.refusal("test", "--strict-markers"))
        shuffled = self.listed("--shuffle", "--seed", "7")
        self.assertEqual(shuffled, self.listed("--shuffle", "--seed", "7"))
        self.assertNotEqual(shuffled, self.listed())
        self.assertCountEqual(shuffled, self.listed())

    def test_discovery_and_inline_tests(self) -> None:
        self.assertIn("no test files", self.refusal("test"))
        self.write("loaf.toml", '[project]\nname = "demo"\n')
        self.write("src/main.incn", textwrap.dedent("""
            def private() -> int:
                return 1
            def test_looking() -> None:
                assert false
            def main() -> None:
                println(private())
            module tests:
                from std import testing
                @testing.mark("inline")
                def test_private() -> None:
                    testing.assert_eq(private(), 1)
            """))
        for name in ("tests/deep/a_test.incn", "tests/helpers.incn", "target/test_b.incn", ".hidden/test_c.incn"):
            self.write(name, "def test_one() -> None:\n    pass")
        self.assertEqual(self.listed(), ["src/main.incn::test_private", "tests/deep/a_test.incn::test_one"])
        self.assertEqual(self.statuses("-j", "2"), {"test_private": "passed", "test_one": "passed"})
        self.assertEqual(self.incan("run").stdout, "1\n")

    def test_parametrized_cases(self) -> None:
        self.add("test_cases.incn", """
            @parametrize("a, b", [(1, 1), param_case((-2, 3), marks=[xfail("odd")], id="odd")])
            @parametrize("word", ["x", "y"])
            def test_equal(word: str, a: int, b: int, unused: int = 0) -> None:
                assert a == b

            @parametrize("items", [[], [1]], ids=["none", "one"])
            def test_short(items: list[int]) -> None:
                assert len(items) < 2
            """)
        self.assertEqual(self.statuses(), {
            "test_equal[1-1-x]": "passed", "test_equal[1-1-y]": "passed", "test_equal[odd-x]": "xfailed",
            "test_equal[odd-y]": "xfailed", "test_short[none]": "passed", "test_short[one]": "passed",
        })

    def test_fixtures_are_set_up_in_order_and_torn_down_after_a_failure(self) -> None:
        self.add("tests/conftest.incn", """
            pub model Server:
                pub port: int

            @fixture(scope="module")
            def server() -> Server:
                println("+server")
                yield Server(port=80)
                println("-server")

            @fixture(autouse=true)
            def around() -> None:
                println("+around")
                yield
                println("-around")
            """)
        self.add("tests/web/test_web.incn", """
            @fixture
            def visits() -> list[int]:
                return []

            @fixture
            def client(visits: list[int]) -> str:
                yield "client"
                println("-client")

            def test_first(client: str, mut visits: list[int]) -> None:
                visits.append(1)
                assert false

            def test_second(visits: list[int]) -> None:
                assert len(visits) == 0
            """)
        self.add("tests/test_port.incn", """
            from conftest import Server

            def test_a(server: Server) -> None:
                assert server.port == 80

            def test_b(server: Server) -> None:
                pass
            """)
        done = self.incan("test", "--format", "json", "--nocapture", status=1)
        self.assertEqual(
            done.stderr.split(),
            "+around +server -around +around -around -server +around -client -around +around -around".split(),
        )
        self.assertIn('"passed":3,"failed":1', done.stdout)

    def test_a_temporary_folder_lasts_for_one_test(self) -> None:
        self.write("test_tmp.incn", textwrap.dedent("""
            from std.fs import Path

            static SEEN: list[Path] = []

            def test_first(tmp_path: Path) -> None:
                assert tmp_path.exists()
                SEEN.append(tmp_path)

            def test_second() -> None:
                assert not SEEN[0].exists()
            """))
        self.assertEqual(self.statuses(), {"test_first": "passed", "test_second": "passed"})

    def test_async_tests_and_the_environment(self) -> None:
        self.write("test_env.incn", textwrap.dedent("""
            import std.async
            from std.testing import TestEnv

            async def one() -> int:
                return 1

            async def test_sets(env: TestEnv) -> None:
                env.set("INCAN_TEST_SETTING", "on")
                assert env.get("INCAN_TEST_SETTING") == Some("on")
                assert await one() == 2

            def test_restored(env: TestEnv) -> None:
                assert env.get("INCAN_TEST_SETTING") is None
            """))
        first, second, _ = self.records(status=1)
        self.assertIn("left:  1\n  right: 2", first["message"])
        self.assertEqual(second["status"], "passed")

    def test_a_working_directory_is_new_and_lasts_for_one_test(self) -> None:
        for name in "abcd":
            self.write(f"test_{name}.incn", textwrap.dedent("""
                from std.fs import Path

                def test_moved(tmp_workdir: Path) -> None:
                    assert len(Path(".").iterdir().unwrap()) == 0
                    write_file("notes.txt", "x").unwrap()
                    assert (tmp_workdir / "notes.txt").exists()

                def test_back() -> None:
                    assert Path("test_a.incn").exists()
                """))
        (self.folder / "tmp").mkdir()
        self.assertIn("8 passed", self.incan("test", "-j", "4", env={"TMPDIR": "tmp"}).stdout)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_failed_teardown_fails_the_test_and_spares_the_others(self) -> None:
        self.add("test_down.incn", """
            @fixture
            def outer() -> int:
                yield 1
                println("outer is down")

            @fixture
            def inner(outer: int) -> int:
                yield outer
                assert outer == 2

            def test_it(inner: int) -> None:
                pass
            """)
        shown = self.incan("test", status=1).stdout
        self.assertIn("in a fixture's teardown: AssertionError", shown)
        self.assertIn("outer is down", shown)

    def test_a_test_that_never_ends_is_stopped_and_the_rest_go_on(self) -> None:
        self.add("test_stuck.incn", """
            def spin() -> int:
                loop:
                    pass

            @timeout("20ms")
            @serial
            def test_stuck() -> None:
                assert spin() raises ValueError

            @resource("db")
            def test_next() -> None:
                pass
            """)
        stuck, following, _ = self.records("--timeout", "2m", status=1)
        self.assertRegex(stuck["message"], r"^timed out after 20 ms\n(?s:.*) in spin\n")
        self.assertEqual(following["status"], "passed")

    def test_mistakes_in_tests_are_shown_at_their_place(self) -> None:
        self.add("test_bad.incn", """
            @fixture
            def database(database: int) -> int:
                return 1
            def test_a(databse: int, database: int) -> None:
                pass
            @parametrize("n", range(3))
            @skipif(len("a") == 1)
            @timeout("soon")
            def test_b(n: int) -> None:
                pass
            """)
        shown = self.refusal("test")
        for piece in ("did you mean `database`", "needs itself", "list literal", "string literal", "not a duration"):
            self.assertIn(piece, shown)
        self.add("test_bad.incn", 'def test_a() -> None:\n    n: int = "a"\n')
        self.add("test_good.incn", "def test_b() -> None:\n    pass\n")
        bad, good, _ = self.records(status=1)
        self.assertIn("test_bad.incn:3:14", bad["message"])
        self.assertEqual(good["status"], "passed")
