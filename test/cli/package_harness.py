"""What the tests of packages share: projects to bake, and ways to damage what was baked."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

from harness import RECEIPT, CliTest, Done

SHAPES = """\
const SECRET_FACTOR: int = 987654321

def hidden_helper(n: int) -> int:
    println("classified text")
    return n * SECRET_FACTOR

model HiddenLayout:
    value: int

pub model Square:
    pub side: int

    def area(self) -> int:
        return self.side * self.side

pub enum Colour:
    Red
    Green

pub enum Level(int):
    Low = 1
    High = 9

pub def double(n: int) -> int:
    return n * 2

pub def quadruple(n: int) -> int:
    return double(double(n))

pub def nothing() -> None:
    pass

pub def scaled(n: int) -> int:
    return hidden_helper(n)

pub def boxed(n: int) -> int:
    return HiddenLayout(value=n).value

pub def scaled_twice(n: int) -> int:
    return scaled(scaled(n))

pub twice = double
"""


def main_of(imports: str, *statements: str) -> str:
    return f"{imports}\n\ndef main() -> None:\n" + "".join(f"    {statement}\n" for statement in statements)


class PackageTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        # A bake needs no rustc, and without one it prepares no plans for the legacy backend.
        environment = {"RUSTC": str(self.folder / "no-rustc"), "INCAN_HOME": str(self.folder / "home")}
        self.enterContext(mock.patch.dict(os.environ, environment))

    def project(self, name: str, *needs: str, version: str = "1.2.0", toml: str = "", **modules: str) -> None:
        """Writes a project in the folder `name`. A need may have more keys after a comma."""
        entries = [need.partition(",") for need in needs]
        dependencies = "".join(f'{need} = {{ path = "../{need}"{comma}{keys} }}\n' for need, comma, keys in entries)
        self.write(
            f"{name}/loaf.toml",
            f'[project]\nname = "{name}"\nversion = "{version}"\n{toml}\n[dependencies]\n{dependencies}',
        )
        for module, text in modules.items():
            self.write(f"{name}/src/{module}.incn", text)

    def bake(self, name: str, *flags: str, status: int = 0) -> Done:
        return self.incan("oven", "bake", "--project", name, *flags, status=status)

    def shapes(self, *flags: str) -> Done:
        self.project("shapes", lib=SHAPES)
        return self.bake("shapes", *flags)

    def consumer(self, names: str, expression: str) -> None:
        """The project `app`, which prints a line before it uses `shapes`."""
        source = main_of(f"from pub::shapes import {names}", 'println("started")', f"println({expression})")
        self.project("app", "shapes", main=source)

    def manifest(self, name: str = "shapes") -> Any:
        return self.read_json(f"{name}/target/lib/{name}.incnlib")

    def edit_manifest(self, change: Callable[[Any], object], name: str = "shapes") -> None:
        manifest = self.manifest(name)
        change(manifest)
        self.write(f"{name}/target/lib/{name}.incnlib", json.dumps(manifest))

    def semantic_file(self, name: str = "shapes") -> Path:
        digest = self.manifest(name)["contract_metadata"]["executable_representation"]["content_digest"]
        return self.folder / f"{name}/target/lib/semantic/{digest}.incnsem"

    def select(self, content: bytes, name: str = "shapes") -> None:
        """Makes the manifest select a semantic file with this content, under its true digest."""
        digest = hashlib.sha256(content).hexdigest()
        self.semantic_file(name).with_stem(digest).write_bytes(content)
        self.edit_manifest(
            lambda manifest: manifest["contract_metadata"]["executable_representation"].update(content_digest=digest),
            name,
        )

    def published(self, name: str) -> dict[str, bytes]:
        folder = self.folder / name / "target/lib"
        return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def coverage(self, name: str = "shapes") -> dict[str, Any]:
        report = json.loads(self.incan("inspect", "representation", name, "--format", "json").stdout)
        declarations = report["representation"]["declarations"]
        return {each["identity"].removeprefix(f"pub::{name}::"): each for each in declarations}

    def remove(self, path: str) -> None:
        shutil.rmtree(self.folder / path)

    def execution_report(self, *command: str) -> Any:
        self.incan(*command, "--report", "json", "--report-output", "report.json")
        return self.read_json("report.json")["replacement_execution"]

    def assert_app_refused(self, *pieces: str) -> None:
        """Before any output and with no receipt, by each command that runs it, naming the package and its version."""
        for command in (["run", "app"], ["build", "app", "--backend", "replacement"]):
            message = self.refusal(*command)
            for piece in ("package `shapes` 1.2.0", *pieces):
                self.assertIn(piece, message)
        self.assertFalse((self.folder / "app" / RECEIPT).exists())
