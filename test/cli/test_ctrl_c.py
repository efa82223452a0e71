"""Ctrl-C stops a program wherever it is, with a traceback, and then ends the process by the signal."""

import os
import signal
import subprocess
from typing import Any

from harness import HELLO, INCAN, RECEIPT
from package_harness import PackageTest

HEAD = """\
import std.async
from std.async.time import sleep
from std.tempfile import TemporaryDirectory

def numbers() -> Generator[int]:
    println("ready")
    loop:
        yield 1

def fibonacci(n: int) -> int:
    if n < 2:
        return n
    return fibonacci(n - 1) + fibonacci(n - 2)

def spin() -> None:
    println("ready")
    loop:
        pass

"""

# Each says that it is ready, and then never ends.
ENDLESS = {
    "an empty loop": ["spin()"],
    "a counting loop": ['println("ready")', "mut n = 0", "for i in range(1 << 62):", "    n ^= i", "println(n)"],
    "recursion": ['println("ready")', "println(fibonacci(90))"],
    "a generator": ["println(numbers().filter((n) => n > 1).take(1).collect())"],
    "a caught call": ["assert spin() raises ValueError"],
    "a sleep": ['println("ready")', "await sleep(1e9)"],
    "a read of stdin": ['println("ready")', 'read_file("/dev/stdin").unwrap()'],
    "an open of a pipe": ['println("ready")', 'read_file("pipe").unwrap()'],
    "a print that nobody reads": ['println("ready")', "loop:", '    println("and again")'],
}


def function(name: str, lines: list[str]) -> str:
    keyword = "async def" if any("await" in line for line in lines) else "def"
    return f"{keyword} {name}() -> None:\n" + "".join(f"    {line}\n" for line in lines) + "\n"


class CtrlC(PackageTest):
    def launch(self, *arguments: str, ready: int = 1, action: Any = signal.SIG_DFL) -> "subprocess.Popen[bytes]":
        """Starts a command, and waits until its programs are ready."""
        process = subprocess.Popen(
            [INCAN, *arguments], cwd=self.folder, env={**os.environ, "TMPDIR": str(self.folder)}, bufsize=0,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, action),
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        assert process.stdout
        for _ in range(ready):
            if b"ready\n" not in iter(process.stdout.readline, b""):
                self.fail(process.communicate()[1])
        return process

    def interrupt(self, *arguments: str, ready: int = 1) -> tuple[str, str]:
        """Gives the rest of stdout, and stderr."""
        process = self.launch(*arguments, ready=ready)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=120), -signal.SIGINT)
        output, errors = process.communicate()
        return output.decode(), errors.decode()

    def test_run_stops_wherever_the_program_is(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for place, lines in ENDLESS.items():
            with self.subTest(place):
                self.write("main.incn", HEAD + function("main", lines))
                _, errors = self.interrupt("run", "--validate-ir")
                self.assertRegex(errors, r"\Ainterrupted\nTraceback .*\n  main.incn:\d+:\d+ in main\n")

    def test_a_run_removes_its_temporary_files(self) -> None:
        self.write("main.incn", HEAD + function("main", ["folder = TemporaryDirectory.try_new().unwrap()", "spin()"]))
        self.assertIn(" in spin\n", self.interrupt("run")[1])
        self.assertEqual(os.listdir(self.folder), ["main.incn"])

    def test_a_build_leaves_the_older_receipt_and_no_record(self) -> None:
        self.build(HELLO)
        before = self.read_json(RECEIPT), self.files()
        self.write("main.incn", HEAD + function("main", ["spin()"]))
        _, errors = self.interrupt("build", "--backend", "replacement", "--record")
        self.assertRegex(errors, r"(?s)\AINCAN-R988-RUNTIME: interrupted\n.*Traceback.* in spin\n")
        self.assertEqual((self.read_json(RECEIPT), self.files()), before)

    def test_a_package_stops_with_or_without_limits(self) -> None:
        self.project("app", main=HEAD + function("main", ["spin()"]))
        self.bake("app")
        for flags in [(), ("--no-receipt", "--timeout", "100m")]:
            self.assertRegex(self.interrupt("vm", "run", "app", *flags)[1], r"(?s)\Ainterrupted\nTraceback.* in spin\n")
        self.assertNotIn(RECEIPT, self.files())

    def test_the_tests_that_are_running_fail_and_no_more_start(self) -> None:
        places = ["an empty loop", "a sleep", "a read of stdin"]
        for number, place in enumerate(places):
            tests = '@xfail("it never ends")\n' + function("test_endless", ENDLESS[place])
            tests += function("test_later", ["pass"])
            self.write(f"test_{number}.incn", HEAD + "from std.testing import xfail\n" + tests)
        output, _ = self.interrupt("test", "--nocapture", "-j", "3", "--junit", "junit.xml", ready=len(places))
        self.assertEqual(output.count("interrupted\n"), len(places), output)
        self.assertIn(" in spin\n", output)
        self.assertIn("3 failed", output)
        self.assertNotIn("test_later", output + (self.folder / "junit.xml").read_text())

    def test_a_signal_that_the_caller_ignores_stays_ignored(self) -> None:
        self.write("main.incn", function("main", ['println("ready")', 'println(read_file("/dev/stdin").unwrap())']))
        process = self.launch("run", action=signal.SIG_IGN)
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.communicate(b"on"), process.returncode), ((b"on\n", b""), 0))
