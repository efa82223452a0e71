#!/usr/bin/env python3
"""Run generated programs on the unoptimised VM and by other routes, and report each that behaves differently.

A seed always gives the same program. One that shows a fault is written to a file, which `incan run` runs.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from programs import program, source_of
from reduction import reduce
from routes import ROUTES, Bench
from world import PROGRAMS

ROOT = Path(__file__).resolve().parents[2]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--incan", type=Path, default=ROOT / "build/cli/incan", help="the executable under test")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--count", type=int, default=PROGRAMS, help="how many programs to run")
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES, help="what to compare (default: all)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many batches run at once")
    parser.add_argument("--output", type=Path, default=ROOT / "build/generated", help="where faulty programs go")
    parser.add_argument("--reduce", action="store_true", help="shorten each of them first")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    routes = list(options.routes)
    if "legacy" in routes and not shutil.which(os.environ.get("RUSTC", "rustc")):
        print("there is no rustc, so the legacy route cannot run")
        if os.environ.get("INCAN_SHADOW_REQUIRE_LEGACY_ROUTE") == "1":
            return 1
        routes.remove("legacy")
    seeds = range(options.seed, options.seed + options.count)
    batches = [{seed: program(seed) for seed in batch} for _, batch in groupby(seeds, lambda seed: seed // PROGRAMS)]
    failed, endings = 0, []
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(options.jobs) as pool:
        bench = Bench(options.incan.resolve(), routes, Path(home))
        for batch, verdict in zip(batches, pool.map(bench.judge, batches)):
            endings += verdict.endings
            for seed, fault in sorted(verdict.faults.items()):
                failed += 1
                text = reduce(bench, seed, batch[seed], fault) if options.reduce else batch[seed]
                path = options.output / f"seed_{seed}.incn"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(source_of({seed: text}), encoding="utf-8")
                detail = "\n    ".join(fault.detail.splitlines()[:30])
                print(f"FAIL seed {seed}, {fault.route}: {path}\n    {detail}", flush=True)
    print(f"{endings.count('finished')} programs ran to their end; the others ended in a failure of their own")
    print(f"{options.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
