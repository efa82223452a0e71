#!/usr/bin/env python3
"""Measure what the evidence log costs: memory as a run grows, and CPU time on the benchmarks."""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parents[1]
CHATTY = """import std.async

async def step(n: int) -> int:
    return n

async def main() -> None:
    for n in range({count}):
        println(await step(n))
"""


def measure(*command: str | Path) -> tuple[float, int]:
    """CPU seconds, and peak KiB."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status != 0:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incan", type=Path, default=BENCH.parents[1] / "build/cli/incan")
    parser.add_argument("--runs", type=int, default=5, help="the least time of these counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "main.incn"
        logged = (options.incan, "build", source, "--backend", "replacement")
        for count in [200_000, 2_000_000]:
            source.write_text(CHATTY.format(count=count))
            seconds, peak = measure(*logged)
            print(f"{count} prints and awaits: {peak} KiB, {seconds:.2f} s", flush=True)
        totals = [0.0, 0.0]
        for program in sorted(path for path in BENCH.rglob("*.incn") if path.with_suffix(".lua").exists()):
            shutil.copy(program, source)
            pairs = [(measure(options.incan, "run", source)[0], measure(*logged)[0]) for _ in range(options.runs)]
            plain, with_log = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
            totals = [totals[0] + plain, totals[1] + with_log]
            print(f"{program.parent.name:<18}{plain:7.3f} s{with_log:7.3f} s{with_log / plain - 1:+8.1%}", flush=True)
        print(f"{'all':<18}{totals[0]:7.3f} s{totals[1]:7.3f} s{totals[1] / totals[0] - 1:+8.1%}")


if __name__ == "__main__":
    main()
