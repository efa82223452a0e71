"""`incan test`."""

import textwrap
from xml.etree import ElementTree

from suite_harness import SuiteTest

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


class TestCommandTest(SuiteTest):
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

    def test_reports_hold_awkward_text_and_a_bounded_output(self) -> None:
        self.add("test_text.incn", """
            @parametrize("text", ["a\\t<\\"b\\">\\r"])
            def test_text(text: str) -> None:
                println(text + "]]>\x1b\uffff")
                mut long = "é"
                for _ in range(21):
                    long = long + long
                println(long)
                assert false, text

            @skip("one\\ntwo")
            def test_skipped() -> None:
                pass
            """)
        record = self.records("--junit", "report.xml", status=1)[0]
        self.assertEqual(record["parameters"], {"text": '"a\\t<\\"b\\">\\r"'})
        failed, skipped = ElementTree.parse(self.folder / "report.xml").getroot()
        self.assertEqual(failed.get("name"), 'test_text[a <"b"> ]')
        self.assertEqual(failed[0].get("message"), 'AssertionError: a\t<"b">\r')
        self.assertIn('Parameters:\n  text="a', failed.findtext("failure", ""))
        output = failed.findtext("system-out", "")
        self.assertTrue(output.startswith('a\t<"b">\r]]>\\x1b\ufffd\né'))
        self.assertTrue(output.endswith("é\n[the rest is left out]\n"))
        self.assertLess(len(output.encode()), 2**20 + 100)
        self.assertEqual(skipped[0].get("message"), "one\ntwo")

    def test_strict_markers_cover_default_marks_and_the_selection(self) -> None:
        self.add("conftest.incn", 'const TEST_MARKERS = ["db"]\n')
        self.add("test_marks.incn", 'const TEST_MARKS = ["db"]\n\ndef test_it() -> None:\n    pass\n')
        self.assertEqual(self.listed("--strict-markers", "-m", "db and not slow"), ["test_marks.incn::test_it"])
        self.assertIn("`bd` is not registered", self.refusal("test", "--strict-markers", "-m", "not bd"))
        self.assertIn("not a marker expression", self.refusal("test", "-k", "nothing", "-m", "db or"))
        self.add("conftest.incn", "")
        self.assertIn("`db` is not registered", self.refusal("test", "--strict-markers"))

    def test_inline_tests_and_test_files_stay_apart(self) -> None:
        self.add("conftest.incn", "@fixture(autouse=true)\ndef broken() -> None:\n    assert false\n")
        self.write("inline.incn", "module tests:\n    def test_inline() -> None:\n        pass\n")
        self.write("probe.incn", "def test_connection() -> None:\n    assert false\nmodule tests:\n    import std.fs\n")
        self.assertEqual(self.statuses(), {"test_inline": "passed"})
        (self.folder / "inline.incn").rename(self.folder / "test_inline.incn")
        self.assertIn("which a test file cannot have", self.refusal("test"))

    def test_cases_may_come_from_consts_and_none_is_a_warning(self) -> None:
        self.add("test_cases.incn", """
            const PAIR = (3, 3)
            const CASES = [(1, 1), PAIR]
            const IS_READY = false

            @parametrize("a, b,", CASES)
            @skipif(not IS_READY)
            def test_equal(a: int, b: int) -> None:
                assert a == b

            @parametrize("a", [])
            def test_none(a: int) -> None:
                pass
            """)
        self.assertEqual(self.statuses(), {"test_equal[1-1]": "skipped", "test_equal[3-3]": "skipped"})
        self.assertIn("test_none has no cases", self.incan("test").stderr)

    def test_a_value_of_the_wrong_type_is_shown_where_it_was_written(self) -> None:
        self.add("conftest.incn", "@fixture\ndef word() -> str:\n    return 'a'\n"
                                  "@fixture\ndef size(word: int) -> int:\n    return word\n")
        self.add("test_types.incn", '@parametrize("a", [1, "x"])\ndef test_a(a: int, size: str) -> None:\n    pass\n')
        message = self.records(status=1)[0]["message"]
        for piece in ("conftest.incn:6:10", "test_types.incn:2:23", "test_types.incn:3:20", "found 3 errors"):
            self.assertIn(piece, message)
        self.assertNotIn("__", message)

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
            @fixture(scope="module")
            def table() -> int:
                return 1
            @fixture(scope="module")
            def table(n: int) -> int:
                return 1
            @fixture(scope="session")
            def pool(table: int) -> int:
                return 1
            @parametrize("n", [1])
            @parametrize("n", [2])
            def test_c(n: int, pool: int) -> None:
                pass
            """)
        shown = self.refusal("test")
        for piece in ("`table` is declared twice", "a session fixture cannot use it", "`n` is given its values twice"):
            self.assertIn(piece, shown)
        for piece in ("did you mean `database`", "needs itself", "list literal", "string literal", "not a duration"):
            self.assertIn(piece, shown)
        self.add("test_bad.incn", 'def test_a() -> None:\n    n: int = "a"\n')
        self.add("test_good.incn", "def test_b() -> None:\n    pass\n")
        bad, good, _ = self.records(status=1)
        self.assertIn("test_bad.incn:3:14", bad["message"])
        self.assertEqual(good["status"], "passed")
