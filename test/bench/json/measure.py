#!/usr/bin/env python3
"""Time JSON in Incan and in this Python, on a generated document like the answer of a web API."""

import argparse
import json
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

REPETITIONS = 5
WORDS = 'the of and to in is for on with order parcel late thanks café 東京 🙂 "quoted" a/b line\nbreak'.split(" ")


def order(number: int, dice: random.Random) -> dict[str, object]:
    return {
        "id": 10**9 + number,
        "customer": {"name": f"Customer {number}", "email": f"user{number}@example.com", "active": number % 3 > 0},
        "created": f"2026-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}T12:00:00Z",
        "note": " ".join(dice.choices(WORDS, k=dice.randint(5, 30))) if number % 4 else None,
        "position": [dice.uniform(-90, 90), dice.uniform(-180, 180)],
        "lines": [
            {"sku": f"SKU-{dice.randrange(10**6)}", "count": dice.randint(1, 20), "price": dice.randrange(10**4) / 100}
            for _ in range(dice.randint(1, 5))
        ],
    }


def cpu_seconds() -> float:
    """Of this process and its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def milliseconds_each(repeat: Callable[[int], object], runs: int) -> float:
    """What one more repetition costs, freeing included, so that starting and preparing do not count."""
    def cost(times: int) -> float:
        start = cpu_seconds()
        repeat(times)
        return cpu_seconds() - start

    many, none = (min(cost(times) for _ in range(runs)) for times in (REPETITIONS, 0))
    return (many - none) / REPETITIONS * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incan", metavar="PATH", type=Path, required=True)
    parser.add_argument("--runs", metavar="N", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    dice = random.Random(1)
    document = {"orders": [order(number, dice) for number in range(10_000)]}
    text = json.dumps(document, ensure_ascii=False)
    print(f"{len(text.encode()) / 1e6:.1f} MB. CPU time, best of {options.runs}.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "orders.json").write_text(text, encoding="utf-8")
        command = [options.incan.resolve(), "run", Path(__file__).resolve().with_name("orders.incn"), "--"]

        def in_incan(action: str, times: int) -> None:
            subprocess.run([*command, action, str(times)], cwd=folder, check=True)

        subjects: dict[str, Callable[[int], object]] = {
            "json.loads": lambda times: [len(json.loads(text)) for _ in range(times)],
            "json.dumps": lambda times: [len(json.dumps(document, ensure_ascii=False)) for _ in range(times)],
            **{name: partial(in_incan, name) for name in ("std.json.parse", "from_json", "std.json.dumps", "to_json")},
        }
        for name, repeat in subjects.items():
            print(f"{name:16}{milliseconds_each(repeat, options.runs):8.1f} ms")


if __name__ == "__main__":
    main()
