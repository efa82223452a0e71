#!/usr/bin/env python3
"""Turn the JSON of compare.py, read from stdin, into a Markdown table on stdout and an SVG chart."""

import argparse
import json
import math
import sys
from pathlib import Path

SUBJECT = "incan"
BASELINE = "luajit-joff"
TITLES = {SUBJECT: "Incan", BASELINE: "`luajit -joff`", "lua5.4": "Lua 5.4", "python3": "CPython", "luajit": "LuaJIT",
          "rust": "Rust"}
LEFT, TOP, PLOT_WIDTH, ROW_HEIGHT = 130, 44, 480, 22

Row = dict[str, dict[str, float]]


def relative(row: Row, runner: str) -> float:
    return row[runner]["cpu_s"] / row[BASELINE]["cpu_s"]


def table(rows: dict[str, Row]) -> str:
    others = [runner for runner in next(iter(rows.values())) if runner != BASELINE]
    head = ["Benchmark", "`luajit -joff`, s", *(TITLES[runner] for runner in others), "Incan, MiB", "LuaJIT, MiB"]
    lines = [head, ["---", *["---:"] * (len(head) - 1)]]
    for name, row in rows.items():
        ratios = (f"{relative(row, runner):.2f}" for runner in others)
        peaks = (f"{row[runner]['rss_mib']:.0f}" for runner in (SUBJECT, BASELINE))
        lines.append([name, f"{row[BASELINE]['cpu_s']:.2f}", *ratios, *peaks])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def chart(rows: dict[str, Row]) -> str:
    ratios = {name: relative(row, SUBJECT) for name, row in rows.items()}
    scale = PLOT_WIDTH / math.ceil(max(ratios.values()))
    bottom = TOP + ROW_HEIGHT * len(ratios)
    baseline = LEFT + scale
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + PLOT_WIDTH + 60}" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="24" font-size="15">Incan\'s CPU time over that of luajit -joff (shorter is faster)</text>',
        f'<path d="M{baseline:.0f} {TOP - 4}V{bottom}" stroke="#888" stroke-dasharray="4"/>',
        f'<text x="{baseline:.0f}" y="{bottom + 16}" text-anchor="middle">luajit -joff</text>',
    ]
    for index, (name, ratio) in enumerate(ratios.items()):
        y = TOP + ROW_HEIGHT * index
        colour = "#c2571a" if index == len(ratios) - 1 else "#3b6ea5"
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{name}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.0f}" height="16" fill="{colour}"/>',
            f'<text x="{LEFT + ratio * scale + 6:.0f}" y="{y + 13}">{ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    args = parser.parse_args()
    try:
        results = json.load(sys.stdin)
        rows = results["benchmarks"] | {"geometric mean": results["geomean"]}
        text, picture = table(rows), chart(rows)
    except (ValueError, KeyError, TypeError):
        parser.error(f"stdin must be the output of `compare.py --json`, with the columns {SUBJECT} and {BASELINE}")
    args.chart.write_text(picture)
    print(text)


if __name__ == "__main__":
    main()
