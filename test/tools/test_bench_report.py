"""The table and chart that are made from benchmark results."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

REPORT = Path(__file__).resolve().parents[1] / "bench" / "report.py"


class ReportTest(unittest.TestCase):
    def report(self, results: object) -> tuple["subprocess.CompletedProcess[str]", Path]:
        chart = Path(self.enterContext(tempfile.TemporaryDirectory())) / "chart.svg"
        command = [sys.executable, str(REPORT), str(chart)]
        return subprocess.run(command, input=json.dumps(results), capture_output=True, text=True), chart

    def test_times_are_shown_over_the_baseline(self) -> None:
        row = {"incan": {"cpu_s": 0.5, "rss_mib": 7}, "luajit-joff": {"cpu_s": 2.0, "rss_mib": 3}}
        run, chart = self.report({"benchmarks": {"fib": row}, "geomean": row})
        self.assertIn("| fib | 2.00 | 0.25 | 7 | 3 |", run.stdout)
        self.assertIn("0.25", list(ElementTree.parse(chart).getroot().itertext()))

    def test_results_without_the_baseline_are_refused(self) -> None:
        row = {"incan": {"cpu_s": 0.5, "rss_mib": 7}}
        run, chart = self.report({"benchmarks": {"fib": row}, "geomean": row})
        self.assertIn("luajit-joff", run.stderr)
        self.assertFalse(chart.exists())
