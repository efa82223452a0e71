"""The tools that judge everything else must themselves be able to fail."""

import unittest

from language_cases import Shortfall, judge_marks, judge_streams, read_expectation
from layering import faults_in
from totals import counts_of


class Layering(unittest.TestCase):
    def test_an_include_against_the_layers_is_a_fault(self) -> None:
        for path, included in [
            ("vm/a.cpp", '"compiler/ir/body.hpp"'),
            ("vm/a.cpp", '"../compiler/ir/body.hpp"'),
            ("compiler/a.cpp", "<receipts/receipt.hpp>"),
            ("receipts/support/a.cpp", '"receipts/receipt.hpp"'),
            ("cli/driver/a.cpp", '"cli/commands/command.hpp"'),
        ]:
            self.assertEqual(len(faults_in(path, f"#include {included}\n")), 1, included)

    def test_an_include_along_them_is_not(self) -> None:
        self.assertEqual(faults_in("vm/a.cpp", '#include <map>\n#include "receipts/receipt.hpp"\n'), [])


class Totals(unittest.TestCase):
    def test_cases_are_counted_and_a_crash_is_a_failure(self) -> None:
        doctest = "[doctest] test cases:  12 |  10 passed | 2 failed | 0 skipped\n"
        self.assertEqual(counts_of(False, doctest + "[doctest] assertions: 90 | 80 passed | 10 failed |\n"), (10, 2))
        self.assertEqual(counts_of(True, "7 passed, 0 failed\n"), (7, 0))
        self.assertEqual(counts_of(False, "7 passed, 0 failed\n"), (7, 1))
        self.assertEqual(counts_of(False, ""), (0, 1))


class LanguageCases(unittest.TestCase):
    def test_streams_must_match(self) -> None:
        expected = read_expectation("# expect-stdout:\n#   a\n#\n#     key: b\n# expect-stderr-contains: Key\n")
        judge_streams(expected, "a\n\n  key: b\n", "KeyError")
        self.assertRaises(Shortfall, judge_streams, expected, "a\n  key: b\n", "KeyError")
        self.assertRaises(Shortfall, judge_streams, expected, "a\n\n  key: b\n", "IndexError")

    def test_a_misspelt_directive_is_not_ignored(self) -> None:
        self.assertRaises(Shortfall, read_expectation, "# expect-output:\n")

    def test_every_mark_needs_its_error_and_every_error_its_mark(self) -> None:
        marks = read_expectation("\nx = y  # error: unknown\n").marks
        error = {"code": "", "message": "unknown y", "notes": [], "hints": [], "primary_span": {"start": {"line": 2}}}
        self.assertEqual(judge_marks(marks, [error]), [])
        self.assertEqual(len(judge_marks(marks, [])), 1)
        self.assertEqual(len(judge_marks(marks, [error, error])), 1)
