"""Packages that another toolchain baked: one with newer formats, or with another standard library."""

import hashlib
import re
from typing import Any

from package_harness import PackageTest, main_of

LIBRARY = """\
import std.async
from std.collections import Deque
from std.datetime import Date

pub def queued(n: int) -> int:
    mut queue = Deque[int]()
    queue.append(n)
    return len(queue)

pub def new_queue() -> Deque[int]:
    return Deque[int]()

pub def month() -> str:
    return Date(year=2000, month=1, day=1).strftime("%B").unwrap()

pub def shout[T](value: T) -> str:
    return f"{value:?}".upper()

pub async def later[T](value: T) -> T:
    return value
"""


class OtherToolchain(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.project("shapes", lib=LIBRARY)
        self.bake("shapes")

    def change(self, content: bytes, pattern: bytes, replacement: bytes) -> bytes:
        changed = re.sub(pattern, replacement, content)
        self.assertNotEqual(changed, content)
        self.assertEqual(len(changed), len(content))
        return changed

    def change_code(self, pattern: bytes, replacement: bytes) -> None:
        self.select(self.change(self.semantic_file().read_bytes(), pattern, replacement))

    def change_interface(self, pattern: bytes, replacement: bytes) -> None:
        old = bytes.fromhex(self.manifest()["contract_metadata"]["api"])
        new = self.change(old, pattern, replacement)
        self.edit_manifest(lambda manifest: manifest["contract_metadata"].update(api=new.hex()))
        self.change_code(hashlib.sha256(old).hexdigest().encode(), hashlib.sha256(new).hexdigest().encode())

    def test_a_standard_type_may_differ_unless_it_crosses_between_packages(self) -> None:
        self.change_code(rb"::Deque@\w{12}", b"::Deque@000000000000")
        imports = "from std.collections import Deque\nfrom pub::shapes import new_queue, queued"
        self.project("app", "shapes", main=main_of(imports, "println(queued(5), len(Deque[int]()))"))
        self.assertEqual(self.incan("run", "app", "--no-optimize").stdout, "1 0\n")
        self.consumer("new_queue", "len(new_queue())")
        self.assert_app_refused("another signature")

    def test_code_keeps_the_standard_constants_that_it_was_baked_with(self) -> None:
        self.change_code(b"January", b"Janvier")
        imports = "from std.datetime import Date\nfrom pub::shapes import month"
        own = 'Date(year=2000, month=1, day=1).strftime("%B").unwrap()'
        self.project("app", "shapes", main=main_of(imports, f"println(month(), {own})"))
        self.assertEqual(self.incan("run", "app").stdout, "Janvier January\n")

    def test_generic_code_is_refused_if_a_standard_function_has_another_signature(self) -> None:
        self.change_interface(rb"upper(.)\(str\) -> str", rb"upper\1(str) -> int")
        self.consumer("shout", "shout(1)")
        self.assert_app_refused("`std.core.str.upper` as (str) -> int, which this version lacks")

    def test_generic_code_is_refused_if_fields_that_it_names_have_moved(self) -> None:
        self.change_interface(b"task: int, span: int", b"span: int, task: int")
        self.consumer("shout", "shout(1)")
        self.assert_app_refused("`std.core.tasks.Future` as {span: int, task: int")

    def test_each_newer_format_asks_for_a_newer_toolchain(self) -> None:
        self.consumer("queued", "queued(1)")
        self.change_interface(rb"\A\x01", b"\x02")
        self.assert_app_refused("its interface has unsupported version 2; this toolchain reads 1, so a newer incan")

        def select_native_library(manifest: Any) -> None:
            digest = hashlib.sha256(b"\x02").hexdigest()
            (self.folder / f"shapes/target/lib/native/{digest}.incnir").write_bytes(b"\x02")
            manifest["contract_metadata"]["native_representation"]["content_digest"] = digest

        self.edit_manifest(select_native_library)
        self.assertIn("version 2; this toolchain reads 1, so a newer", self.refusal("inspect", "rust", "app"))
        self.change_code(rb"\A\xe9", b"\xea")
        self.assertIn("version 1002; this toolchain reads 1001, so a newer", self.refusal("vm", "run", "shapes"))
        self.edit_manifest(lambda manifest: manifest.update(manifest_format=6))
        self.assert_app_refused("unsupported version 6; this toolchain reads 5, so a newer")
