#!/usr/bin/env python3
"""Fail on an include that goes the wrong way between the top-level folders."""

import posixpath
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')

# What each layer may include besides itself. A file belongs to the first layer that holds it.
MAY_INCLUDE: dict[str, list[str]] = {
    "receipts/support": [],
    "receipts": ["receipts/support"],
    "incnsem": ["receipts/support"],
    "compiler": ["receipts/support", "incnsem"],
    "vm": ["receipts/support", "receipts", "incnsem"],
    "cli/driver": ["receipts/support", "receipts", "incnsem", "compiler", "vm"],
    "cli": ["receipts/support", "receipts", "incnsem", "compiler", "vm", "cli/driver"],
    "test": ["receipts/support", "receipts", "incnsem", "compiler", "vm", "cli/driver", "cli"],
}


def layer_of(path: str) -> str | None:
    return next((layer for layer in MAY_INCLUDE if path.startswith(layer + "/")), None)


def faults_in(path: str, text: str) -> list[str]:
    layer = layer_of(path)
    assert layer is not None
    faults = []
    for number, line in enumerate(text.split("\n"), 1):
        if include := INCLUDE.match(line):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), include[1]))
            other = layer_of(beside if ".." in include[1] else include[1])
            if other and other != layer and other not in MAY_INCLUDE[layer]:
                faults.append(f"{path}:{number}: {layer} may not include {include[1]}")
    return faults


def main() -> int:
    files = sorted({file for layer in MAY_INCLUDE for file in (ROOT / layer).rglob("*.[ch]pp")})
    faults = [fault for file in files for fault in faults_in(file.relative_to(ROOT).as_posix(), file.read_text())]
    print("\n".join(faults) or f"{len(files)} files keep to their layers")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
