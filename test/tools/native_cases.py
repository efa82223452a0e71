#!/usr/bin/env python3
"""Run language cases natively, and require what the VM gives: the same stdout, exit status and failure message.

The Rust of many cases goes into one crate, as modules, since starting rustc and linking cost more than compiling a
case does. A warning is an error. Cases that the checker refuses are left out.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from language_cases import ROOT, Case, Shortfall, discover, lines_of, require_equal
from shadow_evidence import without_rustc

BATCH_SIZE = 60
LACKS = "the legacy backend cannot build this"


@dataclass
class Rustc:
    command: list[str]
    folder: Path

    def run(self, source: Path, *flags: str) -> None:
        arguments = [*self.command, "--edition=2021", "-Dwarnings", f"--out-dir={self.folder}", str(source), *flags]
        done = subprocess.run(arguments, capture_output=True, text=True)
        if done.returncode != 0:
            raise Shortfall(done.stderr)

    def build_runtime(self) -> None:
        self.run(ROOT / "compiler/rust/runtime/lib.rs", "--crate-type=rlib", "--crate-name=incan_runtime")

    def link(self, numbers: list[int]) -> Path:
        """An executable that runs the case whose number is in $CASE."""
        root = self.folder / f"batch{numbers[0]}_{len(numbers)}.rs"
        modules = "".join(f"mod case{number};\n" for number in numbers)
        arms = "".join(f'Ok("{number}") => case{number}::main(),\n' for number in numbers)
        root.write_text(f'{modules}fn main() {{ match std::env::var("CASE").as_deref() {{ {arms} _ => () }} }}\n')
        self.run(root, f"--extern=incan_runtime={self.folder}/libincan_runtime.rlib")
        return root.with_suffix("")


def compare(case: Case, number: int, executable: Path) -> None:
    status, stdout, stderr = case.command("run")
    try:
        native = subprocess.run(
            [executable],
            cwd=case.path.parent if case.path.is_file() else case.path,
            env={**os.environ, "CASE": str(number)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=case.timeout,
        )
    except subprocess.TimeoutExpired:
        raise Shortfall(f"no answer in {case.timeout:g} s") from None
    message = lines_of(native.stderr.decode(errors="replace"))
    # After a failure's message, only the VM prints a traceback.
    require_equal("stderr", lines_of(stderr)[:max(len(message), 1)] if status == 101 else lines_of(stderr), message)
    require_equal("exit status", [str(status)], [str(native.returncode)])
    require_equal("stdout", stdout.split("\n"), native.stdout.decode(errors="replace").split("\n"))


def judge_batch(rustc: Rustc, cases: list[Case], numbers: list[int]) -> dict[int, str]:
    """Why each case that fails does. A batch that rustc refuses is halved, to find the case at fault."""
    try:
        executable = rustc.link(numbers)
    except Shortfall as reason:
        if len(numbers) == 1:
            return {numbers[0]: str(reason)}
        middle = len(numbers) // 2
        return judge_batch(rustc, cases, numbers[:middle]) | judge_batch(rustc, cases, numbers[middle:])
    faults = {}
    for number in numbers:
        try:
            compare(cases[number], number, executable)
        except Shortfall as reason:
            faults[number] = str(reason)
    return faults


def judge_all(rustc: Rustc, cases: list[Case]) -> int:
    emitted, lacking, faults = [], [], {}
    for number, case in enumerate(cases):
        try:
            status, rust, stderr = case.command("inspect rust")
            if status == 0:
                (rustc.folder / f"case{number}.rs").write_text(rust)
                emitted.append(number)
            elif LACKS in stderr:
                lacking.append(os.path.relpath(case.path))
        except Shortfall as reason:
            faults[number] = str(reason)
    total = len(emitted) + len(faults)

    rustc.build_runtime()
    batches = [emitted[first:first + BATCH_SIZE] for first in range(0, len(emitted), BATCH_SIZE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(lambda numbers: judge_batch(rustc, cases, numbers), batches):
            faults |= found
    for number, fault in sorted(faults.items()):
        print(f"FAIL {os.path.relpath(cases[number].path)}: " + "\n    ".join(fault.splitlines()[:40]))
    for path in lacking:
        print(f"refused by the legacy backend: {path}")
    print(f"{total - len(faults)} passed, {len(faults)} failed")
    return 1 if faults or not total else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "test/language"], help="cases or folders")
    parser.add_argument("--incan", type=Path, default=ROOT / "build/cli/incan", help="the executable under test")
    parser.add_argument("--rustc", default=os.environ.get("RUSTC", "rustc"), help="the Rust compiler")
    parser.add_argument("--release", action="store_true", help="have rustc optimise, which takes much longer")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one command")
    options = parser.parse_args()
    if not shutil.which(options.rustc):
        return without_rustc()
    paths = [case for path in options.paths for case in discover(path.resolve())]
    cases = [Case(path, options.incan.resolve(), options.timeout, False) for path in paths]
    with tempfile.TemporaryDirectory() as folder:
        return judge_all(Rustc([options.rustc, f"-Copt-level={3 if options.release else 0}"], Path(folder)), cases)


if __name__ == "__main__":
    sys.exit(main())
