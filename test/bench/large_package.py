#!/usr/bin/env python3
"""Time a call of one function of a large library: from its baked package, and from its source."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTION = """\
pub def step_{n}(limit: int) -> int:
    mut total = {n}
    for i in range(limit):
        if i % 3 == 0:
            total += i * {n}
    return total

"""


def cpu_seconds(command: list[str], folder: Path, expected: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if printed != expected:
        sys.exit(f"{' '.join(command)} printed {printed!r}, expected {expected!r}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incan", metavar="PATH", required=True)
    parser.add_argument("--functions", metavar="N", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--runs", metavar="N", type=int, default=5, help="default: %(default)s")
    args = parser.parse_args()
    incan = os.path.abspath(args.incan)
    called = args.functions // 2
    call = f"\n\ndef main() -> None:\n    println(step_{called}(10))\n"
    library = "".join(FUNCTION.format(n=n) for n in range(args.functions))
    files = {
        "source/lib.incn": library,
        "source/main.incn": f"from lib import step_{called}{call}",
        "large/loaf.toml": '[project]\nname = "large"\n',
        "large/src/lib.incn": library,
        "app/loaf.toml": '[dependencies]\nlarge = { path = "../large" }\n',
        "app/main.incn": f"from pub::large import step_{called}{call}",
    }
    commands = {
        "from source": ["run", "source"],
        "vm run --entry": ["vm", "run", "large", "--entry", f"step_{called}", "--arg", "10"],
        "imported by a program": ["run", "app"],
    }
    with tempfile.TemporaryDirectory() as directory:
        folder = Path(directory)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        subprocess.run([incan, "build", "--lib", "large"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times = {
            title: min(cpu_seconds([incan, *words], folder, f"{19 * called}\n") for _ in range(args.runs))
            for title, words in commands.items()
        }
    print(f"One of {args.functions} functions. Best of {args.runs}: CPU time, and its share of the time from source.")
    for title, seconds in times.items():
        print(f"{title:24}{seconds * 1000:8.1f} ms{seconds / times['from source']:7.2f}")


if __name__ == "__main__":
    main()
