"""Provider operations under the command line: missing hosts, the built-in providers, and authority."""

import json
import os
import shlex
from typing import Any

from harness import RECEIPT, CliTest

MAIL = """capability mail:
    description = "Deliver one message"

@provider_operation(mail)
def send(text: str) -> bool:
    return false

"""
FILES = """from std.environ import args

def main() -> None:
    words = args().unwrap()[-2:]
    if words[0] == "read":
        println(f"{read_file(words[1]):?}")
    else:
        println(f"{write_file(words[1], 'new'):?}")
"""


def program(*lines: str) -> str:
    return 'def main() -> None:\n    println("before")\n' + "".join(f"    {line}\n" for line in lines)


class MissingHost(CliTest):
    def test_it_is_refused_at_the_call_wherever_that_hides(self) -> None:
        call = 'send("x")'
        hiding_places = [
            program(call),
            program("if false:", f"    {call}"),
            program(f"unused = () => {call}"),
            f"def f(sent: bool = {call}) -> None:\n    pass\n" + program("f(true)"),
            f"def f() -> Generator[bool]:\n    yield {call}\n" + program("unused = f()"),
            f"async def f() -> bool:\n    return {call}\n" + program("unused = f()"),
            f"def f(n: int) -> bool:\n    if n > 0:\n        return f(n - 1)\n    return {call}\n" + program("f(1)"),
            f"static SENT: bool = {call}\n" + program(),
        ]
        for hidden in hiding_places:
            source = "import std.async\n" * ("async" in hidden) + MAIL + hidden
            start = source.index(call)
            for flags in [["--validate-ir"], ["--no-optimize"]]:
                with self.subTest(hidden, flags=flags):
                    done = self.build(source, *flags, status=1)
                    self.assertEqual(done.stdout, "")
                    self.assertEqual(
                        done.stderr.splitlines()[:2],
                        [
                            "INCAN-R988-UNSUPPORTED: no host is registered for the provider operation `main.send`",
                            f"primary Incan source location: main.incn:{start}..{start + len(call)}",
                        ],
                    )
                    self.assertEqual(self.files(), ["main.incn"])
        self.assertIn("`main.send`", self.refusal("run", "main.incn"))

    def test_an_unrelated_function_needs_none(self) -> None:
        source = MAIL + 'def unrelated() -> bool:\n    return send("x")\n' + program()
        self.assertEqual(self.build(source).stdout, "before\n")


class Authority(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("main.incn", FILES)
        for name in ["data/in.txt", "database/other.txt", "private/key.txt"]:
            self.write(name, name)
        (self.folder / "data/to_file").symlink_to("../private/key.txt")
        (self.folder / "data/to_folder").symlink_to(self.folder / "private")
        (self.folder / "data/dangling").symlink_to("../private/made.txt")
        (self.folder / "data/inner").symlink_to("in.txt")
        (self.folder / "data/circle").symlink_to("circle")

    def attempt(self, action: str, path: str, *grants: str, status: int = 0) -> str:
        done = self.incan("run", "main.incn", *[f"--allow={g}" for g in grants], "--", action, path, status=status)
        return done.stdout if status == 0 else done.stderr.splitlines()[0]

    def operations(self) -> list[Any]:
        shown = json.loads(self.incan("inspect", "evidence", "--receipt", RECEIPT, "--format", "json").stdout)
        return [pair["receipt"] for pair in shown["provider_operations"]]

    def test_files_need_no_configuration_and_errors_are_the_systems(self) -> None:
        self.assertEqual(self.attempt("write", "made.txt"), "Ok(())\n")
        self.assertEqual(self.attempt("read", "made.txt"), 'Ok("new")\n')
        self.assertEqual(self.attempt("read", "absent"), 'Err("No such file or directory (os error 2)")\n')
        (self.folder / "binary").write_bytes(b"\xff")
        self.assertEqual(self.attempt("read", "binary"), 'Err("stream did not contain valid UTF-8")\n')

    def test_a_scope_covers_what_lies_below_it(self) -> None:
        for path in ["data/in.txt", "./data//inner", "private/../data/in.txt", f"{self.folder}/data/in.txt"]:
            self.assertEqual(self.attempt("read", path, "host.fs.read:path=data/"), 'Ok("data/in.txt")\n')
        self.assertIn("os error 2", self.attempt("read", "data/absent", "host.fs.read:path=data"))

    def test_neither_dots_nor_links_leave_a_scope(self) -> None:
        ways_out = ["data/../private/key.txt", "data/to_file", "data/to_folder/key.txt", "database/other.txt"]
        for path in [*ways_out, "data/to_folder/../main.incn", "data/dangling", "data/circle", "data/.."]:
            for action in ["read", "write"]:
                with self.subTest(path=path, action=action):
                    message = self.attempt(action, path, f"host.fs.{action}:path=data", status=101)
                    self.assertIn("outside the granted scope", message)
        self.assertEqual(os.listdir(self.folder / "private"), ["key.txt"])
        self.assertEqual((self.folder / "private/key.txt").read_text(), "private/key.txt")

    def test_a_denial_names_a_flag_that_works(self) -> None:
        for path in ["data/to_file", "it's new"]:
            message = self.attempt("write", path, "host.fs.read", status=101)
            (grant,) = shlex.split(message.partition("--allow ")[2])
            self.assertEqual(self.attempt("write", path, grant), "Ok(())\n")

    def test_every_path_of_an_operation_and_every_handle_is_covered(self) -> None:
        head = "from std.datetime import SystemTime\nfrom std.environ import get\nfrom std.fs import Path\n"
        for lines in [
            ['Path("data/in.txt").rename("private/moved")'],
            ['Path("data/copy").hardlink_to("private/key.txt")'],
            ['Path("data/to_folder/key.txt").unlink()'],
            ['Path("data/made").symlink_to("../private")', 'write_file("data/made/key.txt", "")'],
            ['Path("data/in.txt").open("r+").unwrap().read(1)'],
            ['get("HOME")'],
            ["SystemTime.now()"],
        ]:
            with self.subTest(lines):
                done = self.build(head + program(*lines), "--allow", "host.fs.write:path=data", status=1)
                self.assertTrue(done.stderr.startswith("INCAN-R1156-DENIED: "), done.stderr)
        self.build(head + program('Path("data/to_file").unlink()'), "--allow", "host.fs.write:path=data")
        self.assertFalse((self.folder / "data/to_file").is_symlink())
        self.assertEqual(os.listdir(self.folder / "private"), ["key.txt"])

    def test_a_denial_leaves_an_operation_receipt_and_no_other(self) -> None:
        done = self.build(program('read_file("data/in.txt")'), "--authority", "governed", status=1)
        self.assertEqual(done.stdout, "before\n")
        lines = done.stderr.splitlines()
        self.assertTrue(lines[0].endswith("--allow host.fs.read:path=data/in.txt"), lines)
        self.assertEqual(lines[1], "primary Incan source location: main.incn:46..70")
        receipt = self.read_json(lines[2].removeprefix("operation receipt: "))
        self.assertEqual((receipt["status"], receipt["attributes"], receipt["replay"]), ("denied", [], "unavailable"))
        self.assertEqual(receipt["authority"]["outcome"], {"denied": "not_granted"})
        self.assertNotIn(RECEIPT, self.files())

    def test_an_operation_receipt_has_the_agreed_fields(self) -> None:
        self.build(program('read_file("data/in.txt")'), "--allow", "host.fs.read:path=data")
        [receipt] = self.operations()
        keys = "schema_version sequence_id capability operation operation_kind status authority source_span"
        self.assertEqual(list(receipt), [*keys.split(), "parent_context", "attributes", "replay", "events"])
        capability = {
            "namespace": "ordinary_lexical", "origin": {"module": ["host", "fs"]}, "declaration_name": "read",
            "kind": "capability", "scope_discriminant": None, "declaration_span": {"start": 0, "end": 0},
        }
        scope = [["path", "data/in.txt"]]
        provenance = {"operation": receipt["operation"], "request_span": receipt["source_span"]}
        self.assertEqual(
            receipt["authority"],
            {
                "capability": capability, "mode": "governed", "outcome": "allowed",
                "grant": {"requested_scope": scope, "effective_grants": [capability], "ceiling": None},
                "provenance": {**provenance, "suggested_grant": "host.fs.read"},
            },
        )
        self.assertEqual((receipt["schema_version"], receipt["status"], receipt["replay"]), (1, "redacted", "redacted"))

    def test_the_mode_decides_what_the_log_says(self) -> None:
        source = "from std.datetime import SystemTime\n" + program("SystemTime.now()", 'read_file("absent")')
        modes: list[tuple[list[str], list[str]]] = [
            ([], ["observed", "failed"]),
            (["--allow", "host.clock.read", "--allow", "host.fs.read"], ["allowed", "failed"]),
            (["--authority", "permissive"], []),
        ]
        for flags, statuses in modes:
            self.build(source, *flags)
            self.assertEqual([(r["sequence_id"], r["status"]) for r in self.operations()], list(enumerate(statuses)))

    def test_a_grant_that_could_mean_nothing_is_refused(self) -> None:
        for grant in ["host.fs.raed", "host.fs.read:data", "host.fs.read:path=", "host.clock.read:path=x"]:
            self.assertIn("`host.", self.refusal("run", "main.incn", "--allow", grant))
        self.assertIn("permissive", self.refusal("run", "--allow", "host.fs.read", "--authority", "permissive"))
        self.assertIn("cannot honour `--allow`", self.refusal("run", "--backend", "legacy", "--allow", "host.fs.read"))
