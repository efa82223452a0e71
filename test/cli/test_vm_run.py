"""`incan vm run`."""

import shutil

from harness import FAILING, HELLO, RECEIPT
from package_harness import PackageTest, main_of

FUNCTIONS = """\
pub def mix(n: int, small: u8, big: u128, ratio: float, on: bool, price: decimal[6, 2], text: str) -> str:
    return f"{n} {small} {big} {ratio} {on} {price} {text}"

pub def greet(name: str) -> None:
    println(f"hello {name}")

pub def halve(n: int) -> Result[int, str]:
    if n % 2 == 1:
        return Err("odd")
    return Ok(n // 2)

pub def total(items: list[int]) -> int:
    return sum(items)

pub def spin() -> None:
    mut n = 0
    while n >= 0:
        n = (n + 1) % 7

pub def hoard() -> None:
    mut items = [0]
    loop:
        items.append(1)

pub def show(path: str) -> str:
    return read_file(path).unwrap()
"""


class Main(PackageTest):
    def test_it_takes_a_project_a_folder_of_any_name_or_a_manifest(self) -> None:
        self.project("app", main=HELLO)
        self.assertIn("incan oven bake", self.refusal("vm", "run", "app"))
        self.bake("app")
        shutil.copytree(self.folder / "app/target/lib", self.folder / "copy")
        for package in ("app", "copy", "copy/app.incnlib"):
            self.assertEqual(self.incan("vm", "run", package).stdout, "hi\n")

    def test_it_writes_a_receipt_in_the_working_directory_unless_told_not_to(self) -> None:
        self.project("app", main=HELLO)
        self.bake("app")
        self.incan("vm", "run", "app", "--no-receipt")
        self.assertFalse((self.folder / ".incan").exists())
        report = self.execution_report("vm", "run", "app")
        self.assertEqual((report["result"], report["result_type"], report["emitted_output"]), ("42", "int", ["hi"]))
        self.assertIn("hosted_std", [each["requirement"] for each in report["runtime_requirements"]])
        self.assertGreater(report["package_declarations_decoded"], 0)
        self.assertEqual(self.read_json(RECEIPT)["output_identity"], report["output_identity"])
        self.incan("inspect", "backend-selection", "--receipt", RECEIPT)

    def test_a_failure_has_the_status_and_traceback_of_run(self) -> None:
        self.project("app", main=FAILING)
        self.bake("app")
        from_source = self.incan("run", cwd="app", status=101)
        baked = self.incan("vm", "run", "app", status=101)
        self.assertEqual(baked.stdout, from_source.stdout)
        self.assertEqual(baked.stderr, from_source.stderr.replace("    println(xs[3])\n", ""))
        self.assertFalse((self.folder / RECEIPT).exists())

    def test_a_main_reaches_private_code_without_being_asked(self) -> None:
        self.project("app", main=main_of("def helper() -> int:\n    return 5", "println(helper())"))
        self.bake("app")
        self.assertEqual(self.incan("vm", "run", "app").stdout, "5\n")


class Entries(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.project("tools", lib=FUNCTIONS)
        self.bake("tools")

    def call(self, name: str, *arguments: str) -> list[str]:
        return ["vm", "run", "tools", "--entry", name, *(word for each in arguments for word in ("--arg", each))]

    def test_arguments_are_parsed_to_their_types_and_the_result_is_printed(self) -> None:
        done = self.incan(*self.call("mix", "-1_000", "255", str(2**128 - 1), "2", "true", "1.50", "a b"))
        self.assertEqual(done.stdout, f"-1000 255 {2**128 - 1} 2.0 true 1.50 a b\n")
        self.assertEqual(self.incan(*self.call("greet", "you")).stdout, "hello you\n")
        self.assertEqual(self.incan(*self.call("halve", "8")).stdout, "Ok(4)\n")
        self.assertEqual(self.refusal(*self.call("halve", "7")), 'Error: "odd"\n')

    def test_a_call_that_does_not_fit(self) -> None:
        self.assertIn("has no `main`", self.refusal("vm", "run", "tools"))
        self.assertIn("`greet`", self.refusal(*self.call("great")))
        self.assertIn("greet(name: str)", self.refusal(*self.call("greet")))
        self.assertIn('"256" is not a value of `small: u8`', self.refusal(*self.call("mix", "1", "256", *["1"] * 5)))
        self.assertIn("`items: list[int]` cannot be given", self.refusal(*self.call("total", "[1]")))
        self.assertIn("needs `--entry", self.refusal("vm", "run", "tools", "--arg", "1"))

    def test_each_limit_names_its_flag(self) -> None:
        limits = (("spin", "--max-steps", "1000"), ("hoard", "--max-memory", "4M"), ("spin", "--timeout", "50ms"))
        for name, flag, value in limits:
            self.assertIn(flag, self.incan(*self.call(name), flag, value, status=101).stderr)
            self.assertIn(flag, self.refusal(*self.call(name), flag, "lots"))
        self.incan(*self.call("halve", "2"), "--max-steps", "1000", "--max-memory", "16M", "--timeout", "60")

    def test_files_need_a_grant_and_stay_inside_its_scope(self) -> None:
        self.write("data/open.txt", "open")
        self.write("outside.txt", "outside")
        (self.folder / "data/link.txt").symlink_to("../outside.txt")
        grant = ["--allow", "host.fs.read:path=data"]
        self.assertIn("--allow host.fs.read", self.incan(*self.call("show", "data/open.txt"), status=101).stderr)
        self.assertEqual(self.incan(*self.call("show", "data/open.txt"), *grant).stdout, "open\n")
        for path in ("outside.txt", "data/../outside.txt", "data/link.txt"):
            done = self.incan(*self.call("show", path), *grant, status=101)
            self.assertEqual(done.stdout, "")
            self.assertIn("--allow host.fs.read", done.stderr)
