#!/usr/bin/env python3
"""Measure the task benchmarks against their targets, and exit with 1 if one is missed."""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MEMORY_LIMIT_MIB = 400
LEAST_SPEEDUP = 10


@dataclass
class Usage:
    cpu_seconds: float
    peak_mib: float


def measure(command: list[str], expected: str) -> Usage:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or output != expected:
        sys.exit(f"{' '.join(command)} printed {output!r}, with wait status {status}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("incan", help="a release build of the executable")
    parser.add_argument("--runs", type=int, default=3, help="how many times to time each ping-pong; the best counts")
    arguments = parser.parse_args()

    live = measure([arguments.incan, "run", str(HERE / "live_tasks.incn")], "1000000 499999500000\n")
    print(f"1,000,000 live tasks: {live.peak_mib:.0f} MiB at peak, {live.cpu_seconds:.2f} s of CPU")

    ours, theirs = (
        min(measure(command, "500000\n").cpu_seconds for _ in range(arguments.runs))
        for command in (
            [arguments.incan, "run", str(HERE / "ping_pong.incn")],
            [sys.executable, str(HERE / "ping_pong.py")],
        )
    )
    print(f"500,000 round trips: {ours:.2f} s of CPU, asyncio {theirs:.2f} s, {theirs / ours:.1f} times as fast")
    return 0 if live.peak_mib < MEMORY_LIMIT_MIB and theirs / ours >= LEAST_SPEEDUP else 1


if __name__ == "__main__":
    sys.exit(main())
