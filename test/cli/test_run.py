import os

from harness import ENDLESS, FAILING, HELLO, ILL_TYPED, MANIFEST, CliTest

FEATURES = """
[project.features]
default = ["plain"]
plain = []
loud = []
"""


class Run(CliTest):
    def run_source(self, source: str, *flags: str, status: int = 0) -> tuple[str, str]:
        self.write("main.incn", source)
        done = self.incan("run", "main.incn", *flags, status=status)
        return done.stdout, done.stderr

    def test_a_file_runs_and_nothing_is_written(self) -> None:
        self.assertEqual(self.run_source(HELLO), ("hi\n", ""))
        self.assertEqual(self.files(), ["main.incn"])

    def test_a_program_large_enough_for_pooled_memory_runs(self) -> None:
        count = 3000
        steps = "".join(f'def step_{n}(x: int) -> int:\n    return len(f"{{x}}-{n}")\n\n' for n in range(count))
        calls = "".join(f"    total += step_{n}({n})\n" for n in range(count))
        source = f"{steps}def main() -> None:\n    mut total = 0\n{calls}    println(total)\n"
        self.assertEqual(self.run_source(source), (f"{sum(len(f'{n}-{n}') for n in range(count))}\n", ""))

    def test_words_after_the_separator_are_not_flags(self) -> None:
        self.assertEqual(self.run_source(HELLO, "--", "--help", "x"), ("hi\n", ""))

    def test_running_out_of_memory_is_no_leak(self) -> None:
        code = "kept = [1]\nhuge = list.repeat(0, 10**12)\nprintln(kept, len(huge))"
        self.assertIn("MemoryError", self.incan("run", "--validate-ir", "-c", code, status=101).stderr)

    def test_code_needs_no_main(self) -> None:
        for code, output in [
            (HELLO, "hi\n"),
            ("println(6 * 7)", "42\n"),
            ("", ""),
            ("import std.math\nfor n in [\n4.0]:\n\tprintln(math.sqrt(n))", "2.0\n"),
            ("x = twice(2)\ndef twice(\nn: int,\n) -> int:\n  return 2 * n\n\nprintln(x)", "4\n"),
            ('println("""a\ndef main(\nb""")', "a\ndef main(\nb\n"),
            ("class Job:\n  n: int\n  def main(self) -> int:\n    return self.n\nprintln(Job(n=3).main())", "3\n"),
        ]:
            with self.subTest(code):
                self.assertEqual(self.incan("run", "-c", code).stdout, output)

    def test_the_main_script_is_found_from_anywhere_in_the_project(self) -> None:
        self.write("app/loaf.toml", MANIFEST)
        self.write("app/src/start.incn", "from words import word\n\ndef main() -> None:\n    println(word())\n")
        self.write("app/src/words.incn", 'pub def word() -> str:\n    return "found"\n')
        self.assertEqual(self.incan("run", cwd="app").stdout, "found\n")
        self.assertEqual(self.incan("run", cwd="app/src").stdout, "found\n")
        self.assertEqual(self.incan("run", "app").stdout, "found\n")

    def test_feature_flags(self) -> None:
        self.write("loaf.toml", MANIFEST + FEATURES)
        self.write(
            "src/start.incn",
            'when feature("plain"):\n    const A = 1\nwhen feature("loud"):\n    const B = 2\n'
            "def main() -> None:\n    println(A + B)\n",
        )
        self.assertIn("`B`", self.refusal("run"))
        self.assertIn("`A`", self.refusal("check", "--no-default-features", "--features", "loud"))
        self.assertIn("quiet", self.refusal("run", "--features", "quiet"))
        for flags in ["--features loud", "--all-features", "--no-default-features --features plain,loud"]:
            self.assertEqual(self.incan("run", *flags.split()).stdout, "3\n")
        self.assertEqual(self.incan("build", "--backend", "replacement", "--features", "loud").stdout, "3\n")

    def test_a_failure_gives_its_message_and_a_traceback(self) -> None:
        source = "def pick(xs: list[int]) -> int:\n    return xs[3]\n\n"
        source += 'def main() -> None:\n    println("before")\n    println(pick([1]))\n'
        traceback = (
            "IndexError: index 3 out of range for list of length 1\n"
            "Traceback (most recent call last):\n"
            "  main.incn:6:13 in main\n"
            "    println(pick([1]))\n"
            "  main.incn:2:12 in pick\n"
            "    return xs[3]\n"
        )
        self.assertEqual(self.run_source(source, status=101), ("before\n", traceback))
        self.assertEqual(self.run_source(source, "--no-optimize", status=101), ("before\n", traceback))

    def test_endless_recursion_is_folded(self) -> None:
        source = "def ping(n: int) -> int:\n    return pong(n) + 1\n\ndef pong(n: int) -> int:\n"
        source += "    return ping(n) + 1\n\ndef main() -> None:\n    println(ping(0))\n"
        _, stderr = self.run_source(source, status=101)
        self.assertRegex(stderr, r"the 2 frames above repeat \d+ more times")
        self.assertLess(len(stderr.splitlines()), 20)

    def test_a_warning_does_not_come_before_a_failure(self) -> None:
        _, stderr = self.run_source(FAILING + "    return\n    println(1)\n", status=101)
        self.assertTrue(stderr.startswith("IndexError"), stderr)

    def test_an_err_from_main_exits_with_1(self) -> None:
        source = 'def main() -> Result[None, str]:\n    return Err("no")\n'
        self.assertEqual(self.run_source(source, status=1), ("", 'Error: "no"\n'))

    def test_what_cannot_run_is_refused_before_any_output(self) -> None:
        self.assertIn("no loaf.toml or main.incn", self.refusal("run"))
        self.assertIn("cannot read 'absent.incn'", self.refusal("run", "absent.incn"))
        for source, said in [
            (ILL_TYPED, "INCAN-T0001"),
            ("", "has no `main` function"),
            ("def main(n: int) -> None:\n    println(n)\n", "must take no arguments"),
        ]:
            self.write("main.incn", source)
            self.assertIn(said, self.refusal("run", "main.incn"))


class Streams(CliTest):
    def test_a_line_arrives_while_the_program_still_runs(self) -> None:
        self.write("main.incn", 'def main() -> None:\n    println("ready")\n    while true:\n        pass\n')
        for command in ["run", "build --backend replacement"]:
            process = self.start(*command.split(), "main.incn")
            assert process.stdout
            self.assertEqual(process.stdout.readline(), b"ready\n")
            self.assertIsNone(process.poll())
            process.kill()

    def test_a_reader_that_leaves_ends_a_run_quietly_and_fails_a_build(self) -> None:
        self.write("main.incn", ENDLESS)
        failed = b"INCAN-R988-RUNTIME: cannot write to stdout: Broken pipe"
        for command, said in [("run", []), ("build --backend replacement", [failed])]:
            process = self.start(*command.split(), "main.incn")
            assert process.stdout and process.stderr
            self.assertEqual(process.stdout.readline(), b"y\n")
            process.stdout.close()
            self.assertEqual(process.stderr.read().splitlines()[:1], said)
            self.assertEqual(process.wait(), 1)
        self.assertEqual(self.files(), ["main.incn"])

    def test_a_command_that_cannot_print_says_so(self) -> None:
        with open(os.devnull, "rb") as read_only:
            self.assertIn("cannot write to stdout", self.incan("--help", status=1, stdout=read_only).stderr)
