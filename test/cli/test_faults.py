"""Bakes and builds that are killed, run out of disk, lack permission, lose their stdout or run side by side."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import INCAN, RECEIPT, ROOT, Done, identity
from native_harness import OVEN_RECEIPT
from package_harness import PackageTest, main_of

SHIM = os.environ.get("INCAN_FAULT_SHIM", str(ROOT / "build/test/libfault_shim.so"))
REPORT = ("--report", "json", "--report-output", "report.json")

# What it builds is a script that prints a checksum of the source.
RUSTC = """#!/bin/sh
[ "$1" = -vV ] && printf 'rustc 1.63.0\\nhost: here\\nrelease: 1.63.0\\n' && exit
for source; do [ "$previous" = -o ] && output=$source; previous=$source; done
printf '#!/bin/sh\\necho ' >"$output" && cksum <"$source" >>"$output"
"""

Snapshot = dict[str, bytes]


def program(word: str) -> str:
    return main_of("from pub::base import same", f'println(same("{word}"))', 'read_file("absent")')


class WithQuickRustc(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("rustc", RUSTC)
        (self.folder / "rustc").chmod(0o755)
        os.environ["RUSTC"] = str(self.folder / "rustc")


class Faults:
    """Keeps the base class from being run as a test itself."""

    class Test(WithQuickRustc):
        """`command` has succeeded once in the project `app`, whose source has changed since."""

        command: tuple[str, ...]
        outputs: tuple[str, ...]  # The files that it replaces, in order.

        def assert_usable(self, word: str) -> None:
            """The first of the outputs is that of the program that prints `word`, and all that it names is there."""
            raise NotImplementedError

        def change_project(self) -> None:
            self.write("app/src/main.incn", program("new"))

        def tidy_up(self) -> None:
            pass

        def setUp(self) -> None:
            super().setUp()
            self.project("base", lib="pub def same[T](value: T) -> T:\n    return value\n")
            self.incan("build", "--lib", "base")
            self.project("app", "base", main=program("old"), lib="")
            self.incan(*self.command, cwd="app")
            self.change_project()
            self.saved = Path(self.enterContext(tempfile.TemporaryDirectory())) / "saved"
            shutil.copytree(self.folder, self.saved)
            self.old = self.snapshot()
            self.new = self.finish()
            self.restore()

        def snapshot(self) -> Snapshot:
            files = {name: (self.folder / name).read_bytes() for name in self.files()}
            if report := files.get("app/report.json"):
                files["app/report.json"] = re.sub(rb'"(total|reused)": \w+', b"", report)
            return files

        def restore(self) -> None:
            for name in ("app", "home"):
                shutil.rmtree(self.folder / name, ignore_errors=True)
                if (self.saved / name).exists():
                    shutil.copytree(self.saved / name, self.folder / name)

        def finish(self) -> Snapshot:
            self.incan(*self.command, cwd="app")
            self.tidy_up()
            return self.snapshot()

        def attempt(self, fault: str) -> Done:
            environment = {**os.environ, "LD_PRELOAD": SHIM, "FAULT": fault}
            environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
            return subprocess.run([INCAN, *self.command], cwd=self.folder / "app", env=environment,
                                  capture_output=True, encoding="utf-8", timeout=120)

        def count_replaced(self) -> int:
            """Each output is whole, old or new, and no new one follows an old one."""
            states = self.snapshot(), self.old, self.new
            found, old, new = ([files.get(f"app/{name}") for name in self.outputs] for files in states)
            for count in range(len(self.outputs) + 1):
                if found == new[:count] + old[count:]:
                    self.assert_usable("new" if count else "old")
                    return count
            self.fail(f"a mixture that no moment of a clean run shows: {found}")

        def assert_refused(self, done: Done, reason: str) -> None:
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertRegex(done.stderr, rf"cannot [a-z ]+ '[^']+': {reason}")
            self.assertNotIn("internal error", done.stderr)

        def calls(self) -> tuple[list[str], int]:
            """The name of each call that changes a file, and the position of the first output's replacement."""
            calls = re.findall(r"^call (\w+) (.*)$", self.attempt("list").stderr, re.MULTILINE)
            names = [name for name, _ in calls]
            self.assertEqual(set(names), {"create", "write", "fsync", "rename", "mkdir", "unlink"})
            replaces = [name == "rename" and path.endswith(self.outputs[0]) for name, path in calls]
            return names, len(replaces) - 1 - replaces[::-1].index(True)

        def test_a_kill_at_each_write(self) -> None:
            calls, first_replacement = self.calls()
            for number, call in enumerate(calls):
                with self.subTest(number=number, call=call):
                    self.restore()
                    self.assertEqual(self.attempt(f"kill {number}").returncode, -signal.SIGKILL)
                    self.assertEqual(self.count_replaced() > 0, number > first_replacement)
                    self.assertEqual(self.finish(), self.new)

        def test_a_full_disk_at_each_write(self) -> None:
            calls, first_replacement = self.calls()
            self.assertEqual({"create", "write", "mkdir"} & set(calls[first_replacement:]), set())
            for number, call in enumerate(calls):
                if call == "unlink":
                    continue
                with self.subTest(number=number, call=call):
                    self.restore()
                    self.assert_refused(self.attempt(f"full {number}"), "No space left on device")
                    self.assertEqual(self.count_replaced() > 0, number > first_replacement)
                    self.assertEqual([name for name in self.files() if "stag" in name], [])

        def test_each_folder_read_only(self) -> None:
            written = {Path(name).parent for name, _ in self.new.items() - self.old.items() if name.startswith("app/")}
            for folder in {folder if (self.saved / folder).exists() else folder.parent for folder in written}:
                with self.subTest(folder):
                    self.restore()
                    (self.folder / folder).chmod(0o555)
                    done = self.attempt("unprivileged")
                    (self.folder / folder).chmod(0o755)
                    self.assert_refused(done, "Permission denied")
                    self.assertEqual(self.count_replaced(), 0)

        def test_a_stdout_that_is_closed_or_has_no_reader(self) -> None:
            reader, writer = os.pipe()
            os.close(reader)
            self.addCleanup(os.close, writer)
            for first_closed in (0, 1, 2):
                with self.subTest(first_closed):
                    self.restore()
                    done = self.incan(*self.command, cwd="app", status=1, stdout=writer,
                                      preexec_fn=lambda: os.closerange(first_closed, 2))
                    if first_closed < 2:  # A reader that leaves, as `head` does, is not worth a message.
                        self.assertIn("cannot write to stdout: Bad file descriptor", done.stderr)
                    self.assertIn(self.count_replaced(), (0, len(self.outputs)))


class Bake(Faults.Test):
    command: tuple[str, ...] = ("oven", "bake")
    outputs: tuple[str, ...] = (
        "target/lib/app.incnlib", ".incan/oven/debug/receipt.json", ".incan/oven/release/receipt.json"
    )

    def change_project(self) -> None:
        self.project("app", "base", version="1.3.0", main=program("new"), lib="pub const ADDED: int = 1\n")
        self.remove("app/target/lib/native")

    def assert_usable(self, word: str) -> None:
        self.assertEqual(self.incan("vm", "run", "app", "--no-receipt", "--authority=permissive").stdout, word + "\n")


class BakeUnderANewName(Bake):
    command = ("build", "--lib")
    outputs = ("target/lib/renamed.incnlib", RECEIPT)

    def change_project(self) -> None:
        super().change_project()
        self.write("app/loaf.toml", (self.folder / "app/loaf.toml").read_text().replace('"app"', '"renamed"'))

    def snapshot(self) -> Snapshot:
        """The old manifest counts as the same under either name."""
        return {name.replace("app.incnlib", "renamed.incnlib"): content for name, content in super().snapshot().items()}


class ReplacementBuild(Faults.Test):
    command = ("build", "--backend", "replacement", "--record", *REPORT)
    outputs = (RECEIPT, "report.json")

    def assert_usable(self, word: str) -> None:
        self.assertEqual(self.incan("vm", "replay", "--receipt", RECEIPT, cwd="app").stdout, word + "\n")

    def tidy_up(self) -> None:
        self.incan("vm", "prune", cwd="app")


class NativeBuild(Faults.Test):
    command = ("build", "--report", "json")
    outputs = ("target/incan/app/src/main.rs", "target/incan/app/oven/release/app", OVEN_RECEIPT, RECEIPT)

    def change_project(self) -> None:
        super().change_project()
        self.remove("home")  # So that the plan is published too.

    def assert_usable(self, word: str) -> None:
        self.assertIn(f'"{word}"', (self.folder / "app" / self.outputs[0]).read_text())
        self.assertTrue(os.access(self.folder / "app" / self.outputs[1], os.X_OK))


class SideBySide(WithQuickRustc):
    def setUp(self) -> None:
        super().setUp()
        self.features = [f"f{number}" for number in range(8)]
        source = "".join(f'when feature("{name}"):\n    const WORD: str = "{name}"\n' for name in self.features)
        self.project("app", toml="[project.features]\n" + "".join(f"{name} = []\n" for name in self.features),
                     main=main_of(source, "println(WORD)"))

    def run_all(self, *commands: str) -> None:
        """Eight at once, each with another feature and so another output."""
        started = [self.start(*commands[number % len(commands)].split(), "--features", name)
                   for number, name in enumerate(self.features)]
        for process in started:
            errors = process.communicate(timeout=120)[1]
            self.assertEqual(process.returncode, 0, errors)
        self.assertEqual([name for name in self.files() if "stag" in name], [])

    def assert_package_whole(self) -> None:
        [feature] = self.manifest("app")["contract_metadata"]["baked_features"]
        self.assertEqual(self.incan("vm", "run", "app", "--no-receipt").stdout, feature + "\n")
        self.assertEqual(len(self.published("app")), 2)
        for profile in ("debug", "release"):
            self.assertEqual(self.read_json(f"app/.incan/oven/{profile}/receipt.json")["intent"]["features"], [feature])

    def assert_executable_whole(self) -> str:
        """Gives the identity of its source."""
        root = (self.folder / "app/target/incan/app/src/main.rs").read_bytes()
        printed = subprocess.check_output([self.folder / "app/target/incan/app/oven/release/app"])
        self.assertEqual(printed, subprocess.check_output(["cksum"], input=root))
        digests = self.read_json(f"app/{OVEN_RECEIPT}")["sources"]["supplemental_digests"]
        self.assertEqual(digests["generated-root"], identity(root))
        return identity(root)

    def test_bakes(self) -> None:
        self.run_all("oven bake --project app")
        self.assert_package_whole()

    def test_native_builds(self) -> None:
        self.run_all("build app")
        self.assertEqual(self.assert_executable_whole(), self.read_json(f"app/{RECEIPT}")["output_identity"])

    def test_replacement_builds(self) -> None:
        self.run_all("build app --backend replacement --record")
        self.assertIn(self.incan("vm", "replay", "--receipt", f"app/{RECEIPT}").stdout.strip(), self.features)

    def test_all_three(self) -> None:
        self.run_all("oven bake --project app", "build app", "build app --backend replacement --record")
        self.assert_package_whole()
        root, receipt = self.assert_executable_whole(), self.read_json(f"app/{RECEIPT}")
        if receipt["executed_backend"] == "legacy":
            self.assertEqual(receipt["output_identity"], root)
        else:
            self.incan("vm", "replay", "--receipt", f"app/{RECEIPT}")
