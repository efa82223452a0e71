#!/usr/bin/env python3
"""Run the unittest modules of a folder, and print `N passed, N failed`. Usage: python_tests.py FOLDER [PATTERN]..."""

import sys
import unittest


def main() -> int:
    folder, *patterns = sys.argv[1:]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    result = unittest.TextTestRunner(stream=sys.stdout).run(loader.discover(folder))
    # A failed subtest has the id of its test, then its parameters.
    failed = len({test.id().split(" ")[0] for test, _ in result.failures + result.errors})
    print(f"{result.testsRun - len(result.skipped) - failed} passed, {failed} failed")
    return 0 if result.wasSuccessful() and result.testsRun else 1


if __name__ == "__main__":
    sys.exit(main())
