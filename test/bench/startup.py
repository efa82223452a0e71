#!/usr/bin/env python3
"""Time how long programs take to start from source, beside their twins in CPython: one line, and 100,000 lines."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Each is nine lines, and its call in `main` makes ten. Without `mut` and with `print`, each is Python too.
SHAPES = {
    "loops": """\
def step_{n}(limit: int) -> int:
    mut total = {n}
    for k in range(limit):
        if k % 3 == 0:
            total += k * 7
        else:
            total -= 1
    return total

""",
    "lists and strings": """\
def step_{n}(seed: int) -> int:
    mut items = [seed, {n}, seed + 1]
    items.append(seed * 7)
    name = f"item {{seed}}"
    mut total = len(name)
    for item in items:
        total += item
    return total

""",
    "arithmetic": """\
def step_{n}(x: int) -> int:
    a = x + {n}
    b = a * 7
    c = b - x
    if c % 2 == 0:
        return c // 2
    d = c + a
    return d % 1000

""",
}
HELLO = 'def main() -> None:\n    println("hi")\n'


def large_program(shape: str, functions: int) -> str:
    calls = "".join(f"    result += step_{n}(5)\n" for n in range(functions))
    main = f"def main() -> None:\n    mut result = 0\n{calls}    println(result)\n"
    return "".join(shape.format(n=n) for n in range(functions)) + main


def timed(command: list[str]) -> tuple[float, bytes]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, printed


def compare(source: str, incan: str, python: str, runs: int) -> tuple[float, float]:
    """The best CPU seconds of the program, and of its twin."""
    twin = source.replace("import std.math\n", "import math\n").replace("mut ", "").replace("println", "print")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.incn").write_text(source)
        Path(folder, "main.py").write_text(twin + "main()\n")
        ours, theirs = [incan, "run", f"{folder}/main.incn"], [python, f"{folder}/main.py"]
        turns = [(timed(ours), timed(theirs)) for _ in range(runs)]
    if any(a[1] != b[1] for a, b in turns):
        sys.exit("a program and its twin printed different things")
    return min(a[0] for a, _ in turns), min(b[0] for _, b in turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incan", metavar="PATH", required=True)
    parser.add_argument("--python", metavar="PATH", default="/usr/bin/python3", help="default: %(default)s")
    parser.add_argument("--runs", metavar="N", type=int, default=5, help="default: %(default)s")
    args = parser.parse_args()
    programs = {"one line": HELLO, "one line and `import std.math`": "import std.math\n" + HELLO}
    for name, shape in SHAPES.items():
        programs |= {f"{10 * count:,} lines of {name}": large_program(shape, count) for count in (1_000, 10_000)}
    print("| Program | Incan, ms | CPython, ms | Ratio |\n| --- | ---: | ---: | ---: |")
    for title, source in programs.items():
        runs = args.runs * (20 if source.endswith(HELLO) else 1)  # A few milliseconds are easily disturbed.
        ours, theirs = compare(source, os.path.abspath(args.incan), args.python, runs)
        print(f"| {title} | {ours * 1000:.1f} | {theirs * 1000:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
