"""Shortens a program for as long as it shows the same fault."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from routes import BASELINE, Bench, Fault


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def simpler(lines: list[str], at: int) -> Iterator[list[str]]:
    """Without the statement that starts at a line, with `pass` for it, or with only its block."""
    depth = indentation(lines[at])
    end = next((after for after in range(at + 1, len(lines)) if indentation(lines[after]) <= depth), len(lines))
    yield lines[:at] + lines[end:]
    if depth and lines[at].strip() != "pass":
        yield [*lines[:at], " " * depth + "pass", *lines[end:]]
        if end > at + 1:
            yield lines[:at] + [line[4:] for line in lines[at + 1:end]] + lines[end:]


def symptom(fault: Fault | None) -> tuple[str, str] | None:
    if not fault:
        return None
    return fault.route, "" if fault.is_difference else re.sub(r"\d+", "", fault.detail.partition("\n")[0])


def reduce(bench: Bench, seed: int, program: str, fault: Fault) -> str:
    bench = replace(bench, routes=[fault.route] * (fault.route != BASELINE))
    lines = [line for line in program.split("\n") if line]
    length = 0
    while length != len(lines):
        length = len(lines)
        for at in reversed(range(length)):
            for candidate in simpler(lines, at):
                if symptom(bench.judge({seed: "\n".join(candidate) + "\n"}).faults.get(seed)) == symptom(fault):
                    lines = candidate
                    break
    return "\n".join(lines) + "\n"
