#!/usr/bin/env python3
"""Add up the cases of every suite in Meson's testlog.json, and print `N passed, N failed`."""

import json
import re
import sys
from pathlib import Path

# The closing line of doctest, or of one of our own runners.
COUNTS = re.compile(r"^(?:\[doctest\] test cases:\s+\d+ \|\s+)?(\d+) passed(?:,| \|)\s+(\d+) failed", re.MULTILINE)


def counts_of(succeeded: bool, output: str) -> tuple[int, int]:
    """A suite that gives no counts is one case, and one that fails has at least one failure."""
    found = COUNTS.findall(output)
    passed, failed = map(int, found[-1]) if found else (int(succeeded), 0)
    return passed, failed if succeeded else max(failed, 1)


def main() -> int:
    suites = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    counts = [counts_of(suite["result"] == "OK", suite["stdout"]) for suite in suites if suite["result"] != "SKIP"]
    passed, failed = sum(count[0] for count in counts), sum(count[1] for count in counts)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
