"""What the tests of the legacy backend share: a private Oven store, and ways to stand between Oven and rustc."""

import functools
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from harness import INCAN, CliTest, identity

OVEN_RECEIPT = ".incan/oven/receipt.json"
RUSTC = shutil.which(os.environ.get("RUSTC") or "rustc")


def joined(*parts: str) -> str:
    return identity("\x01".join(parts))


@functools.cache
def prepared_home() -> "tempfile.TemporaryDirectory[str]":
    """A store with both plans, compiled once for all the tests."""
    home = tempfile.TemporaryDirectory()
    for flags in ("", "--release"):
        command = [INCAN, "run", "--backend", "legacy", "-c", "pass", *flags.split()]
        subprocess.run(command, cwd=home.name, env={**os.environ, "INCAN_HOME": home.name}, check=True)
    return home


class NativeTest(CliTest):
    def setUp(self) -> None:
        if not RUSTC and os.environ.get("INCAN_SHADOW_REQUIRE_LEGACY_ROUTE") == "1":
            self.fail("there is no rustc, and the legacy route is required")
        if not RUSTC:
            raise unittest.SkipTest("there is no rustc")
        super().setUp()
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.store = self.home / "oven/store/v2"
        shutil.copytree(prepared_home().name, self.home, dirs_exist_ok=True)
        self.enterContext(mock.patch.dict(os.environ, INCAN_HOME=str(self.home)))

    def entries(self, kind: str) -> list[Path]:
        return sorted((self.store / kind).glob("*"))

    def wrap_rustc(self, compile_step: str = '"$rustc" "$@"') -> None:
        """From now on rustc is a script that logs each call, and runs this shell code in place of compiling."""
        script = self.home / "rustc"
        script.write_text(
            f'#!/bin/sh\nrustc={shlex.quote(str(RUSTC))}\necho "$*" >>"$0.log"\n'
            '[ "$1" = -vV ] && exec "$rustc" -vV\n'
            'for source; do [ "$previous" = -o ] && output=$source; previous=$source; done\n'
            f"{compile_step}\n"
        )
        script.chmod(0o755)
        os.environ["RUSTC"] = str(script)

    def rustc_calls(self) -> list[str]:
        """Those since this was last asked."""
        log = self.home / "rustc.log"
        calls = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return calls

    def build_script_instead(self, program: str) -> None:
        """Whatever is compiled from now on comes out as this shell script, at no cost."""
        (self.home / "program").write_text(f"#!/bin/sh\n{program}\n")
        (self.home / "program").chmod(0o755)
        self.wrap_rustc(f'cp {shlex.quote(str(self.home / "program"))} "$output"')

    def verified(self, path: str) -> Any:
        self.incan("inspect", "backend-selection", "--receipt", path)
        return self.read_json(path)
