"""Seed inputs for each fuzz target, made from the language cases with the toolchain itself."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEPARATOR = b"\n--part--\n"
RECEIPT = ".incan/backend/receipt.json"
DECLARATION = re.compile(r"(?m)^(?:pub )?((?:async )?(?:def|model|class|enum|trait|const|static|type|newtype) (\w+))")
FIELD = re.compile(r"(?m)^    (\w+: )")
MAIN = re.compile(r"(?m)^(?:async )?def main\(.*\n(?:(?: .*)?\n)*")

PROJECT = """\
[project]
name = "fuzzed"
version = "1.2.0"

[project.scripts]
main = "main.incn"

[project.features]
default = ["extra"]
extra = []
"""
DEPENDENCIES = """\
more = { includes = ["extra"], optional-dependencies = ["base"], dependency-features = { base = ["wide"] } }

[dependencies]
base = { path = "../base", optional = true, default-features = false, features = ["wide"] }

[build]
source-root = "."

[tool.bake]
embed-private = true
"""

Seeds = Iterator[bytes]


def sources() -> list[str]:
    """Without their comments, and the shortest first."""
    texts = [path.read_text(errors="replace") for path in sorted((ROOT / "test/language").glob("*/*.incn"))]
    return sorted((re.sub(r"(?m)^#.*\n|  # error: .*", "", text) for text in texts), key=len)


class Seeder:
    def __init__(self, incan: Path) -> None:
        self.incan = incan

    @contextmanager
    def project(self, file: str, source: str, *command: str) -> Iterator[Path]:
        """A project in which the command has been run, perhaps in vain."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "src").mkdir()
            (folder / file).write_text(source)
            (folder / "loaf.toml").write_text(PROJECT if file == "main.incn" else PROJECT.partition("\n\n")[0])
            # Without rustc, a bake spends no time on the legacy backend.
            rustc = {"RUSTC": "no-rustc"} if command[0] == "oven" else {}
            environment = {**os.environ, **rustc, "INCAN_HOME": str(folder / "home")}
            subprocess.run([self.incan, *command], cwd=folder, env=environment, capture_output=True, check=False)
            yield folder

    def products(self, pattern: str, source: str, *command: str, file: str = "main.incn") -> list[bytes]:
        with self.project(file, source, *command) as folder:
            return [path.read_bytes() for path in folder.glob(pattern)]

    def source(self) -> Seeds:
        return (text.encode() for text in sources())

    def package(self) -> Seeds:
        for source in sources():
            for command in ("oven bake", "oven bake --no-optimize"):
                yield from self.products("target/lib/semantic/*", source, *command.split())
        library = (ROOT / "docs/examples/embedding/src/lib.incn").read_text()
        for source in (library, "pub def twice(text: str, n: u8) -> str:\n    return f'{text}{n * 2}'\n"):
            yield from self.products("target/lib/semantic/*", source, "oven", "bake", file="src/lib.incn")

    def body_ir(self) -> Seeds:
        """Each case becomes a library, and its `main` a consumer. If that does not check, `main` moves too."""
        for source in sources():
            if not (main := MAIN.search(source)):
                continue
            rest = source.replace(main[0], "")
            imports = "".join(re.findall(r"(?m)^(?:from|import) .*\n", source))
            names = ", ".join(dict.fromkeys(name for _, name in DECLARATION.findall(rest)))
            splits = [(rest, f"{imports}from pub::fuzzed import {names}\n{main[0]}")] if names else []
            moved = source.replace("def main(", "def start(")
            splits.append((moved, "from pub::fuzzed import start\ndef main() -> None:\n    _ = start()\n"))
            for library, consumer in splits:
                public = FIELD.sub(r"    pub \1", DECLARATION.sub(r"pub \1", library))
                for native in self.products("target/lib/native/*", public, "oven", "bake", file="src/lib.incn"):
                    yield SEPARATOR.join([consumer.encode(), *texts_of(native[1:])])

    def manifest(self) -> Seeds:
        yield (PROJECT + DEPENDENCIES).encode()
        yield from (path.read_bytes() for folder in ("test", "docs") for path in (ROOT / folder).rglob("loaf.toml"))
        for text in self.products("target/lib/*.incnlib", "def main() -> None:\n    pass\n", "oven", "bake"):
            yield text
            manifest = json.loads(text)
            pin = {"name": "base", "version": "1.0.0", "manifest_digest": "0" * 64, "features": ["wide"]}
            native = {"content_digest": "0" * 64}
            manifest["contract_metadata"].update(dependencies=[pin], native_representation=native)
            yield json.dumps(manifest, indent=1).encode()

    def receipt(self) -> Seeds:
        source = "def main() -> None:\n    println(1)\n"
        for command in ("build --backend replacement", "build --backend replacement --shadow", "build"):
            yield from self.products(".incan/**/*receipt*.json", source, *command.split())
        yield from (path.read_bytes() for path in (ROOT / "test/fuzz/regressions/receipt").iterdir())

    def evidence(self) -> Seeds:
        for source in sources():
            with self.project("main.incn", source, "build", "--backend", "replacement", "--record") as folder:
                if (folder / RECEIPT).exists():
                    root = json.loads((folder / RECEIPT).read_text())["output_identity"]
                    yield bundle(folder / ".incan/evidence", root.encode())


def texts_of(encoded: bytes) -> Iterator[bytes]:
    """Each follows its length in LEB128."""
    while length := re.match(rb"[\x80-\xff]*[\0-\x7f]", encoded):
        end = length.end() + sum((byte & 0x7F) << 7 * place for place, byte in enumerate(length[0]))
        yield encoded[length.end():end]
        encoded = encoded[end:]


def bundle(store: Path, root: bytes) -> bytes:
    """The records that the root reaches, each after those that it names, and with placeholders for their addresses."""
    records: list[bytes] = []

    def add(address: bytes) -> bytes:
        path = store / address.decode().removeprefix("sha256:")
        if not path.exists():
            return address
        records.append(re.sub(rb"sha256:\w{64}", lambda found: add(found[0]), path.read_bytes()))
        return b"@%d@" % (len(records) - 1)

    add(root)
    return SEPARATOR.join(records)


def write(incan: Path, target: str, longest: int, corpus: Path) -> None:
    """The folder appears only once it is complete."""
    print(f"making seeds for {target}", file=sys.stderr)
    make: Callable[[], Seeds] = getattr(Seeder(incan), target)
    staged = corpus.with_suffix(".staged")
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    for number, seed in enumerate(make()):
        if len(seed) <= longest:
            (staged / f"seed-{number}").write_bytes(seed)
    staged.rename(corpus)
