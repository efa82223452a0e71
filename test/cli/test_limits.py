"""Extreme inputs work or get a short error, within 4 GiB of address space."""

import resource
from typing import Any

import extreme_programs as extreme
from harness import CliTest, Done
from native_harness import NativeTest

PROJECT = '[project]\nname = "demo"\n\n[project.scripts]\nmain = "main.incn"\n'


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class LimitsTest(CliTest):
    def incan(self, *arguments: str, status: int = 0, cwd: str = ".", **options: Any) -> Done:
        return super().incan(*arguments, status=status, cwd=cwd, preexec_fn=confine, **options)

    def run_source(self, source: str, status: int = 0) -> Done:
        self.write("main.incn", source)
        return self.incan("run", "main.incn", status=status)

    def test_past_a_limit_comes_a_short_error(self) -> None:
        for name, (source, error) in extreme.REFUSED.items():
            with self.subTest(name):
                self.write("main.incn", source())
                message = self.refusal("check", "main.incn")
                self.assertIn(error, message)
                self.assertIn("--> main.incn:", message)
                self.assertLess(len(message), 2000)

    def test_every_command_reports_a_limit(self) -> None:
        self.write("loaf.toml", PROJECT)
        for name in ("brackets", "doubling value", "endless instances"):
            source, error = extreme.REFUSED[name]
            self.write("main.incn", source())
            for command in (["run", "main.incn"], ["oven", "bake"], ["inspect", "rust", "main.incn"]):
                with self.subTest(name, command=command):
                    self.assertIn(error, self.refusal(*command))

    def test_large_programs_below_the_limits_run(self) -> None:
        for name, (source, output) in extreme.ACCEPTED.items():
            with self.subTest(name):
                self.assertEqual(self.run_source(source()).stdout, output + "\n")

    def test_deep_programs_are_baked_and_translated(self) -> None:
        self.write("loaf.toml", PROJECT)
        for name in ("lists", "loops", "elifs", "early returns"):
            with self.subTest(name):
                source, output = extreme.ACCEPTED[name]
                self.write("main.incn", source())
                self.incan("oven", "bake")
                self.assertEqual(self.incan("vm", "run", "target/lib").stdout, output + "\n")
                self.assertLess(len(self.incan("inspect", "rust", "main.incn").stdout), 4 << 20)

    def test_code_grows_linearly_with_early_returns(self) -> None:
        for source in (extreme.early_returns, extreme.wide_json):
            for form in ("bytecode", "rust"):
                with self.subTest(source.__name__, form=form):
                    sizes = []
                    for count in (100, 400):
                        self.write("main.incn", source(count))
                        sizes.append(self.incan("inspect", form, "main.incn").stdout.count("\n"))
                    self.assertLess(sizes[1], 5 * sizes[0])

    def test_only_the_first_errors_are_shown(self) -> None:
        self.write("main.incn", extreme.program(extreme.lines(20_000, "v$i = w$i")))
        message = self.refusal("check", "main.incn")
        self.assertTrue(message.endswith("found 1001 errors; only the first are shown\n"), message[-200:])
        self.assertLess(message.count("unknown name"), 110)

    def test_a_column_far_along_a_line_counts_scalars(self) -> None:
        self.write("main.incn", extreme.program(f"y = ('{'é' * 5000}', unknown)"))
        self.assertIn("main.incn:4:5014", self.refusal("check", "main.incn"))

    def test_a_long_chain_of_imports_runs(self) -> None:
        for number in range(1000):
            self.write(f"m{number}.incn", f"pub from m{number + 1} import f\n")
        self.write("m1000.incn", "pub def f() -> int:\n    return 7\n")
        self.assertEqual(self.run_source(extreme.show("f()", "from m0 import f")).stdout, "7\n")

    def test_deep_manifests_are_refused(self) -> None:
        self.write("main.incn", extreme.program())
        manifests = {"x = " + "[" * 200_000: "nested value depth", "a." * 2_000_000 + "a = 1": "larger than 1 MiB"}
        for text, error in manifests.items():
            self.write("loaf.toml", text)
            self.assertIn(error, self.refusal("check", "main.incn"))

    def test_deep_json_is_an_error_value(self) -> None:
        source = extreme.show(f"JsonValue.parse('{'[' * 1_000_000}').is_ok()", "from std.json import JsonValue")
        self.assertEqual(self.run_source(source).stdout, "false\n")

    def test_running_out_of_depth_or_memory_is_a_failure(self) -> None:
        for name, (source, failure) in extreme.FAILING.items():
            with self.subTest(name):
                message = self.run_source(source(), status=101).stderr
                self.assertTrue(message.startswith(failure), message)
                self.assertLess(len(message), 2000)

    def test_large_frames_nest_100_000_deep(self) -> None:
        self.assertEqual(self.run_source(extreme.wide_recursion(150, 100_000)).stdout, "100000\n")

    def test_deep_values_are_hashed_and_freed(self) -> None:
        source = extreme.deep_values("println(len({chain(10**6), chain(10**6)}))")
        self.assertEqual(self.run_source(source).stdout, "1\n")


class NativeLimitsTest(NativeTest):
    def test_exhaustion_ends_in_a_message(self) -> None:
        source = extreme.deep_values(
            "println(len({chain(10**6), chain(10**6)}))",
            "mut text = str(x)",
            "loop:\n  text = text + text + text + text + text + text + text + text",
        )
        self.write("main.incn", source)
        done = self.incan("run", "main.incn", "--backend", "legacy", status=101, preexec_fn=confine)
        self.assertEqual(done.stdout, "1\n")
        self.assertIn("MemoryError", done.stderr)
