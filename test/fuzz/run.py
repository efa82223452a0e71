#!/usr/bin/env python3
"""Fuzz one target or each in turn. A corpus is seeded on first use, and grows from run to run."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import seeds

# The longest input of each, in bytes. Short inputs run faster, and each change to one matters more.
TARGETS = {"source": 2500, "package": 6000, "body_ir": 6000, "manifest": 2500, "receipt": 2500, "evidence": 10000}
STACK_BYTES = 512 << 20  # As the command line gives the compiler.


def executable_of(target: str) -> str:
    return f"test/fuzz/fuzz_{target}"


def enlarge_stack() -> None:
    ceiling = resource.getrlimit(resource.RLIMIT_STACK)[1]
    wanted = STACK_BYTES if ceiling == resource.RLIM_INFINITY else min(STACK_BYTES, ceiling)
    resource.setrlimit(resource.RLIMIT_STACK, (wanted, ceiling))


def fuzz(target: str, options: argparse.Namespace) -> bool:
    """Whether it found nothing."""
    corpus, findings, log = (options.state / part / target for part in ("corpus", "findings", "logs"))
    if not corpus.exists():
        seeds.write(options.incan, target, TARGETS[target], corpus)
    for folder in (findings, log.parent):
        folder.mkdir(parents=True, exist_ok=True)
    command = [
        options.build / executable_of(target),
        corpus,
        f"-max_total_time={options.seconds}",
        f"-max_len={TARGETS[target]}",
        f"-artifact_prefix={findings}/",
        "-timeout=60",
        "-report_slow_units=60",
        "-print_final_stats=1",
        "-print_funcs=0",
        "-mutate_depth=2",  # Further changes to an input that is already refused would be wasted.
        "-entropic_scale_per_exec_time=1",
        "-detect_leaks=0",  # After each input, that is. LeakSanitizer still looks at the end.
    ]
    with tempfile.TemporaryDirectory() as scratch, log.open("wb") as output:
        # For speed, no stack is recorded at each allocation. Running a finding again shows them.
        environment = {"ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=32", **os.environ, "TMPDIR": scratch}
        fuzzer = subprocess.Popen(command, cwd=scratch, env=environment, stderr=output)
        _, status, usage = os.wait4(fuzzer.pid, 0)
        fuzzer.returncode = status
    text = log.read_text(errors="replace")
    executions = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))
    verdict = "nothing found" if status == 0 else f"FAILED, see {log}"
    print(f"{target}: {executions} executions in {usage.ru_utime + usage.ru_stime:.0f} CPU-seconds; {verdict}")
    for finding in re.findall(r"Test unit written to (.*)", text):
        print(f"  to see it again: {command[0]} {finding}")
    return status == 0


def main() -> int:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("target", nargs="?", default="all", choices=["all", *TARGETS])
    parser.add_argument("seconds", nargs="?", type=int, default=60, help="for each target (default: 60)")
    parser.add_argument("--build", type=path, default=seeds.ROOT / "build-sanitize", help="holds the fuzzers")
    parser.add_argument("--state", type=path, help="for corpora, findings and logs (default: BUILD/fuzz)")
    parser.add_argument("--incan", type=path, help="the executable that makes the seeds (default: that of BUILD)")
    parser.add_argument("--list", action="store_true", help="only name the executables that it needs, within BUILD")
    options = parser.parse_args()
    chosen = [target for target in TARGETS if options.target in ("all", target)]
    if options.seconds < 1:
        parser.error("SECONDS must be at least 1")
    if options.list:
        print("\n".join(map(executable_of, chosen)))
        return 0
    options.state = options.state or options.build / "fuzz"
    options.incan = options.incan or options.build / "cli/incan"
    enlarge_stack()
    verdicts = [fuzz(target, options) for target in chosen]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
