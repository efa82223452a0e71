#!/usr/bin/env python3
"""Usage: embed.py OUTPUT HEADER FUNCTION DIRECTORY FILE...

Writes the C++ file that defines FUNCTION, which HEADER declares, to give the text of these files under DIRECTORY.
"""

import sys
from pathlib import Path


def quote(line: bytes) -> str:
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in line)
    return '"' + "".join(plain) + '"'


def main(output: str, header: str, function: str, directory: str, *files: str) -> None:
    root = Path(directory).resolve()
    modules = {".".join(Path(f).resolve().relative_to(root).with_suffix("").parts): Path(f).read_bytes() for f in files}
    rows = []
    for name, text in sorted(modules.items()):
        literal = "\n".join(quote(line) for line in text.splitlines(keepends=True) or [b""])
        rows.append(f'{{"{name}", {{\n{literal}, {len(text)}}}}},\n')
    Path(output).write_text(
        "#include <array>\n\n"
        f'#include "{header}"\n\n'
        f"std::span<const incan::stdlib::EmbeddedModule> incan::{function}() {{\n"
        f"static constexpr std::array<stdlib::EmbeddedModule, {len(rows)}> kModules = {{{{\n{''.join(rows)}}}}};\n"
        "return kModules;\n"
        "}\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
