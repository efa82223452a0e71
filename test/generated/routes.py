"""The ways to run a batch of programs, and the comparison of what they print."""

from __future__ import annotations

import difflib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from programs import prelude_of, source_of

BASELINE = "unoptimised"
# All routes lower the same source but `calls`, which passes each value through a call, so that lowering can neither
# update a place in place nor put off a read. `library` imports the prelude from a package.
ROUTES = ("optimised", "calls", "baked", "library", "legacy")
COMMANDS = {
    BASELINE: ["run --validate-ir --no-optimize"],
    "optimised": ["run --validate-ir"],
    "calls": ["run --no-optimize"],
    "baked": ["oven bake", "vm run target/lib --no-receipt"],
    "library": ["oven bake --project prelude", "oven bake", "vm run target/lib --no-receipt"],
    "legacy": ["run --backend legacy"],
}
SECONDS = 900
MANIFEST = '[project]\nname = "{}"\nversion = "1.0.0"\n'


def files_for(route: str, programs: dict[int, str]) -> dict[str, str]:
    if route != "library":
        return {"main.incn": source_of(programs, through_calls=route == "calls")}
    return {
        "loaf.toml": MANIFEST.format("programs") + '[dependencies]\nprelude = { path = "prelude" }\n',
        "src/main.incn": source_of(programs, imports_prelude=True),
        "prelude/loaf.toml": MANIFEST.format("prelude"),
        "prelude/src/lib.incn": prelude_of(programs),
    }


class Breakdown(Exception):
    """A route gave no output to compare."""


@dataclass
class Fault:
    route: str
    detail: str
    is_difference: bool = False


@dataclass
class Verdict:
    faults: dict[int, Fault] = field(default_factory=dict)
    endings: list[str] = field(default_factory=list)


@dataclass
class Bench:
    incan: Path
    routes: list[str]
    home: Path

    def outputs(self, route: str, programs: dict[int, str]) -> dict[int, str]:
        environment = {**os.environ, "INCAN_HOME": str(self.home)}
        if route != "legacy":
            environment["RUSTC"] = "no-rustc"  # So that a bake prepares no native build.
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files_for(route, programs).items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
            for words in COMMANDS[route]:
                command = [str(self.incan), *words.split()]
                try:
                    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=SECONDS)
                except subprocess.TimeoutExpired:
                    raise Breakdown(f"no answer in {SECONDS} s") from None
                if done.returncode != 0:
                    raise Breakdown(f"status {done.returncode}: {done.stderr.decode(errors='replace')}")
        _, *pieces = re.split(r"(?m)^seed (\d+)\n", done.stdout.decode(errors="replace"))
        outputs = dict(zip(map(int, pieces[::2]), pieces[1::2]))
        if list(outputs) != list(programs):
            raise Breakdown(f"only these programs ran: {list(outputs)}")
        return outputs

    def each_output(self, route: str, programs: dict[int, str]) -> Iterator[tuple[int, str | Fault]]:
        """A batch that breaks down is halved, to find the programs at fault."""
        seeds = list(programs)
        try:
            yield from self.outputs(route, programs).items() if programs else ()
        except Breakdown as reason:
            if len(seeds) == 1:
                yield seeds[0], Fault(route, str(reason))
                return
            middle = len(seeds) // 2
            found = [
                outcome
                for half in (seeds[:middle], seeds[middle:])
                for outcome in self.each_output(route, {seed: programs[seed] for seed in half})
            ]
            if not any(isinstance(outcome, Fault) for _, outcome in found):
                found[0] = seeds[0], Fault(route, f"only together with the seeds up to {seeds[-1]}: {reason}")
            yield from found

    def judge(self, programs: dict[int, str]) -> Verdict:
        verdict = Verdict()
        expected: dict[int, str] = {}
        for route in (BASELINE, *self.routes):
            sound = {seed: text for seed, text in programs.items() if seed not in verdict.faults}
            for seed, output in self.each_output(route, sound):
                if isinstance(output, Fault):
                    verdict.faults[seed] = output
                elif expected.setdefault(seed, output) != output:
                    lines = difflib.unified_diff(expected[seed].split("\n"), output.split("\n"), BASELINE, route, n=1)
                    verdict.faults[seed] = Fault(route, "\n".join(line.rstrip() for line in lines), True)
        verdict.endings = [output.splitlines()[-1] for output in expected.values()]
        return verdict
