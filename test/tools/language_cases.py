#!/usr/bin/env python3
"""Run Incan programs that carry their own expected results.

A case is NAME.incn, a folder with main.incn, or a project folder with loaf.toml and src/main.incn. It runs where it
lies, once optimised and once not. With `--baked`, a copy of it is baked and run by `incan vm run` instead, and must do
just what the source does. The comments at the top of its entry file say what must happen:

    # behavior: TEXT              what the case shows
    # expect-stdout:              all of stdout, in the indented comment lines that follow
    # expect-stdout-contains:     whole lines that stdout must hold
    # expect-stderr:              all of stderr; a run that exits 0 must otherwise leave it empty
    # expect-stderr-contains:     pieces of text that stderr must hold
    # expect-exit: N              the exit status; 0 if absent
    # expect-diagnostic: CODE     `incan check` refuses the program, with this code and no unlisted one
    # expect-warning: CODE        `incan check` warns with this code

A block's only line may follow the colon. For a refused program, stderr is that of `incan check`. A line of the entry
file that ends in `# error: TEXT` must draw an error whose message, notes or hints hold TEXT; a case that marks one
error must mark them all.
"""

from __future__ import annotations

import argparse
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DIRECTIVE = re.compile(r"# ?([a-z-]+):\s*(.*)")
ERROR_MARK = re.compile(r"\S\s+# error: (.+)$")
BLOCKS = ("stdout", "stdout-contains", "stderr", "stderr-contains")


class Shortfall(Exception):
    """Why a case fails."""


@dataclass
class Expectation:
    blocks: dict[str, list[str]] = field(default_factory=dict)
    exit_status: int | None = None
    errors: set[str] = field(default_factory=set)
    warnings: set[str] = field(default_factory=set)
    marks: list[tuple[int, str]] = field(default_factory=list)


def entry_of(case: Path) -> Path:
    if case.is_file():
        return case
    return case / ("src/main.incn" if (case / "loaf.toml").exists() else "main.incn")


def discover(path: Path) -> Iterator[Path]:
    if path.is_file():
        if path.suffix == ".incn":
            yield path
    elif entry_of(path).exists():
        yield path
    elif not (path / "loaf.toml").exists():  # A library has nothing to run.
        for child in sorted(path.iterdir()):
            yield from discover(child)


def read_expectation(source: str) -> Expectation:
    lines = source.split("\n")
    marks = [(number, mark[1]) for number, line in enumerate(lines, 1) if (mark := ERROR_MARK.search(line))]
    expected = Expectation(marks=marks)
    block: list[str] | None = None
    indent = 0
    for line in lines:
        if not line.startswith("#"):
            break
        if directive := DIRECTIVE.fullmatch(line):
            key, value = directive.groups()
            block, indent = None, 0
            if key == "expect-exit":
                expected.exit_status = int(value)
            elif key == "expect-diagnostic":
                expected.errors.add(value)
            elif key == "expect-warning":
                expected.warnings.add(value)
            elif key.startswith("expect-"):
                name = key.removeprefix("expect-")
                if name not in BLOCKS:
                    raise Shortfall(f"unknown directive {key}")
                block = expected.blocks.setdefault(name, [])
                block += [value] if value else []
        elif block is not None:
            if not indent and line != "#":
                indent = len(line) - len(line[1:].lstrip(" "))
            block.append(line[indent or 1:])
    return expected


def is_program(case: Path) -> bool:
    source = entry_of(case).read_text(encoding="utf-8-sig", errors="replace")
    return "expect-diagnostic:" not in source and not any(ERROR_MARK.search(line) for line in source.split("\n"))


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def require_equal(what: str, wanted: list[str], got: list[str]) -> None:
    if wanted != got:
        difference = list(difflib.unified_diff(wanted, got, "expected", "actual", n=1, lineterm=""))
        raise Shortfall("\n".join([f"{what} differs:", *difference[2:30]]))


def judge_streams(expected: Expectation, stdout: str, stderr: str) -> None:
    for name, text in (("stdout", stdout), ("stderr", stderr)):
        if name in expected.blocks:
            require_equal(name, expected.blocks[name], lines_of(text))
    for line in expected.blocks.get("stdout-contains", []):
        if line not in lines_of(stdout):
            raise Shortfall(f"stdout lacks the line {line!r}")
    for piece in expected.blocks.get("stderr-contains", []):
        if piece not in stderr:
            raise Shortfall(f"stderr lacks {piece!r}:\n{stderr}")


def judge_marks(marks: list[tuple[int, str]], errors: list[dict[str, Any]]) -> list[str]:
    faults = []
    unmet = list(marks)
    for error in errors:
        line = error["primary_span"]["start"]["line"]
        text = "\n".join([error["code"], error["message"], *error["notes"], *error["hints"]])
        if met := [mark for mark in unmet if mark[0] == line and mark[1] in text]:
            unmet.remove(met[0])
        else:
            faults.append(f"line {line}: unexpected error: {error['message']}")
    return faults + [f"line {line}: no error says {text!r}" for line, text in unmet]


@dataclass
class Case:
    path: Path
    incan: Path
    timeout: float
    is_example: bool
    baked: bool = False

    def command(self, name: str, *flags: str) -> tuple[int, str, str]:
        folder = self.path.parent if self.path.is_file() else self.path
        return self.command_in(folder, *name.split(), str(entry_of(self.path).relative_to(folder)), *flags)

    def command_in(self, folder: Path, *words: str, env: dict[str, str] | None = None) -> tuple[int, str, str]:
        command = [str(self.incan), *words]
        try:
            done = subprocess.run(
                command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=self.timeout
            )
        except subprocess.TimeoutExpired:
            raise Shortfall(f"no answer in {self.timeout:g} s") from None
        stdout, stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        if done.returncode < 0 or stderr.startswith("internal error"):
            raise Shortfall(f"`incan {' '.join(command[1:])}` broke down (status {done.returncode}):\n{stderr}")
        return done.returncode, stdout, stderr

    def judge_check(self, expected: Expectation) -> None:
        status, report, _ = self.command("check", "--format", "json")
        diagnostics = json.loads(report)["diagnostics"]
        errors = [found for found in diagnostics if found["severity"] == "error"]
        codes = {found["code"] for found in errors}
        faults = judge_marks(expected.marks, errors) if expected.marks else []
        if codes != expected.errors and (expected.errors or not expected.marks):
            faults.append(f"expected the errors {sorted(expected.errors)}, got {sorted(codes)}")
        if missing := expected.warnings - {found["code"] for found in diagnostics}:
            faults.append(f"no warning {sorted(missing)}")
        if status != (1 if errors else 0):
            faults.append(f"check exits with {status}")
        if faults:
            raise Shortfall("\n".join([*faults, self.command("check")[2]]))

    def judge_runs(self, expected: Expectation) -> None:
        plain = status, stdout, stderr = self.command("run", "--validate-ir", "--no-optimize")
        if status != (expected.exit_status or 0):
            raise Shortfall(f"expected exit {expected.exit_status or 0}, got {status}:\n{stderr}")
        if status == 0 and "stderr-contains" not in expected.blocks:
            expected.blocks.setdefault("stderr", [])
        judge_streams(expected, stdout, stderr)
        optimised = self.command("run", "--validate-ir")
        if stderr.startswith("RecursionError"):
            # Inlining changes how deep a program gets, and so its traceback.
            plain, optimised = [(*run[:2], run[2].partition("\n")[0]) for run in (plain, optimised)]
        for what, before, after in zip(("exit status", "stdout", "stderr"), plain, optimised):
            require_equal(f"once optimised, {what}", str(before).split("\n"), str(after).split("\n"))

    def judge_baked(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch) / "case"
            if self.path.is_file():
                project.mkdir()
                shutil.copy(self.path, project / "main.incn")
            else:
                shutil.copytree(self.path, project)
            # Without rustc, a bake spends no time on the legacy backend.
            status, _, stderr = self.command_in(project, "oven", "bake", env={**os.environ, "RUSTC": "no-rustc"})
            if status != 0:
                raise Shortfall(f"the bake fails:\n{stderr}")
            package = (project / "target/lib").rename(Path(scratch) / "package")
            commands = [["run"], ["vm", "run", str(package), "--no-receipt", "--authority", "permissive"]]
            runs = [self.command_in(project, *command) for command in commands]
        # A package has no lines of source to show in a traceback.
        from_source, baked = [(status, out, re.sub(r"(?m)^    .*\n", "", err)) for status, out, err in runs]
        for what, before, after in zip(("exit status", "stdout", "stderr"), from_source, baked):
            require_equal(f"once baked, {what}", str(before).split("\n"), str(after).split("\n"))

    def judge(self) -> str | None:
        """The reason that the case fails, if it does."""
        try:
            expected = read_expectation(entry_of(self.path).read_text(encoding="utf-8-sig", errors="replace"))
            if expected == Expectation() and not self.is_example:
                raise Shortfall("the header states no expectation")
            refused = bool(expected.errors or expected.marks)
            if self.baked:
                self.judge_baked()
                return None
            # A refusal also exits with 1, and must not pass for a run that does.
            if refused or expected.warnings or expected.exit_status == 1:
                self.judge_check(expected)
            if not refused:
                self.judge_runs(expected)
            elif expected.blocks:
                judge_streams(expected, *self.command("check")[1:])
        except (Shortfall, ValueError) as reason:
            return str(reason)
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    examples = ROOT / "docs/examples"
    everything = [folder for folder in (ROOT / "test/language", examples) if folder.exists()]
    parser.add_argument("paths", nargs="*", type=Path, default=everything, help="cases or folders (default: all)")
    parser.add_argument("--incan", type=Path, default=ROOT / "build/cli/incan", help="the executable under test")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one command")
    parser.add_argument("--baked", action="store_true", help="compare each program with its baked package")
    options = parser.parse_args()
    if missing := [path for path in (options.incan, *options.paths) if not path.exists()]:
        parser.error(f"{missing[0]} does not exist")
    cases = [
        Case(case, options.incan.resolve(), options.timeout, case.is_relative_to(examples), options.baked)
        for path in options.paths
        for case in discover(path.resolve())
        if not options.baked or is_program(case)
    ]
    if not cases:
        parser.error("no cases found")

    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, reason in zip(cases, pool.map(Case.judge, cases)):
            if reason is not None:
                failed += 1
                print(f"FAIL {os.path.relpath(case.path)}: " + "\n    ".join(reason.splitlines()[:40]), flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
