#!/usr/bin/env python3
"""Bake a throwaway project, make each comparison of the parity corpus with `incan shadow`, and write a summary.

Where there is no rustc this skips, unless INCAN_SHADOW_REQUIRE_LEGACY_ROUTE=1 makes that a failure. It also fails if
the Rust runtime has an intrinsic that no comparison reaches.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CALL = re.compile(r"^# call: (.+?) -> (.+)$", re.MULTILINE)
SKIPPED = 77


@dataclass
class Comparison:
    module: Path
    call: str
    expected: str


@dataclass
class Workbench:
    executable: Path
    folder: Path

    def incan(self, *arguments: str, cwd: Path) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "INCAN_HOME": str(self.folder / "home")}
        return subprocess.run(
            [self.executable, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=600
        )

    def project(self, files: dict[str, str]) -> Path:
        project = Path(tempfile.mkdtemp(dir=self.folder))
        for name, text in files.items():
            (project / name).write_text(text, encoding="utf-8")
        return project

    def stage_plan(self) -> str:
        """The path of the bake's debug receipt."""
        manifest = '[project]\nname = "staging"\nversion = "0.1.0"\n\n[project.scripts]\nmain = "main.incn"\n'
        project = self.project({"loaf.toml": manifest, "main.incn": "def main() -> None:\n    pass\n"})
        baked = self.incan("oven", "bake", "--format", "json", cwd=project)
        profiles = json.loads(baked.stdout)["profiles"] if baked.returncode == 0 else []
        if not profiles:
            raise SystemExit(f"the bake published no plan:\n{baked.stderr}")
        return str(profiles[0]["receipt"])

    def compare(self, comparison: Comparison, receipt: str) -> dict[str, Any]:
        function, *arguments = shlex.split(comparison.call)
        project = self.project({"module.incn": comparison.module.read_text(encoding="utf-8")})
        flags = [f"--function={function}", f"--oven-receipt={receipt}", *(f"--arg={value}" for value in arguments)]
        report = json.loads(self.incan("shadow", "module.incn", "--format=json", *flags, cwd=project).stdout)
        finding = report.get("observable") or report.get("detail") or report["reason"]
        return {
            "module": comparison.module.name,
            "call": comparison.call,
            "passed": report["outcome"] == "matched" and finding.startswith(comparison.expected + ";"),
            "outcome": report["outcome"],
            "finding": finding,
            "profile_identity": report.get("profile_identity"),
        }

    def intrinsics_reached(self, module: Path) -> set[str]:
        """Every function of the module is named in a `main`, and so is emitted."""
        text = module.read_text(encoding="utf-8")
        uses = "".join(f"    _ = {call.split()[0]}\n" for call, _ in CALL.findall(text))
        keyword = "async def" if "async def" in text else "def"
        project = self.project({"main.incn": f"{text}\n{keyword} main() -> None:\n{uses}"})
        return set(re.findall(r"intrinsics::(\w+)\(", self.incan("inspect", "rust", cwd=project).stdout))


def intrinsics_of_both_backends() -> set[str]:
    registry = set(re.findall(r'X\(\w+,\s+"(\w+)"', (ROOT / "incnsem/intrinsics.hpp").read_text()))
    runtime = "".join(path.read_text() for path in (ROOT / "compiler/rust/runtime/intrinsics").glob("*.rs"))
    return registry & set(re.findall(r"pub fn (\w+)", runtime))


def without_rustc() -> int:
    """The exit status of a test that needs it."""
    print("there is no rustc, so the legacy route cannot run")
    return 1 if os.environ.get("INCAN_SHADOW_REQUIRE_LEGACY_ROUTE") == "1" else SKIPPED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--incan", type=Path, default=ROOT / "build/cli/incan", help="the executable under test")
    parser.add_argument("--summary", type=Path, help="where to write the summary, as JSON")
    options = parser.parse_args()
    if not shutil.which(os.environ.get("RUSTC") or "rustc"):
        return without_rustc()

    modules = sorted((ROOT / "test/parity").glob("*.incn"))
    comparisons = [Comparison(path, *call) for path in modules for call in CALL.findall(path.read_text("utf-8"))]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        bench = Workbench(options.incan.resolve(), Path(folder))
        receipt = bench.stage_plan()
        results = list(pool.map(lambda comparison: bench.compare(comparison, receipt), comparisons))
        unreached = sorted(intrinsics_of_both_backends().difference(*map(bench.intrinsics_reached, modules)))

    failures = ["{call}: {outcome}: {finding}".format(**result) for result in results if not result["passed"]]
    passed = len(results) - len(failures)
    failures += [f"no comparison reaches the intrinsic {name}" for name in unreached]
    if options.summary:
        summary = {"passed": passed, "failed": len(failures), "unreached_intrinsics": unreached, "comparisons": results}
        options.summary.write_text(json.dumps(summary, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    for failure in failures:
        print("FAIL", failure)
    print(f"{passed} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
