"""Runs the examples of the README and the manual. Each page has its own copy of docs/examples as its folder.

What happens to a fenced block depends on its language:

    incan      is saved, under the name in a first line `# NAME` if it has one, and must pass its tests or `incan check`
    toml       is saved under the name in its first line
    sh         is run, and must succeed; of a `./dev` line, only the command's name is checked
    console    has commands after `$ `, each followed by all that it prints on both streams
    pycon      is a session of `incan repl`
    cpp        quotes lines of the embedding example
    text       is not an example

A block that needs an installed C++ library is left to test/embedding.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import INCAN, ROOT
from native_harness import NativeTest

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Examples(NativeTest):
    def shell(self, script: str) -> "subprocess.CompletedProcess[str]":
        environment = {**os.environ, "PATH": f"{self.home}:{os.environ['PATH']}"}
        return subprocess.run(
            ["bash", "-ec", script], cwd=self.folder, env=environment, timeout=300, encoding="utf-8",
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )

    def save(self, block: str) -> str:
        named = re.match(r"# (\S+)\n", block)
        name = named[1] if named else "example.incn"
        self.write(name, block)
        return name

    def try_commands(self, block: str) -> None:
        for command in re.findall(r"^\./dev (\S+)", block, re.MULTILINE):
            self.assertIn(f"\n  {command} ", subprocess.check_output([ROOT / "dev", "help"], text=True))
        if "pkg-config" not in block:
            done = self.shell(re.sub(r"(?m)^\./dev .*", "", block))
            self.assertEqual(done.returncode, 0, done.stdout)

    def try_block(self, language: str, block: str) -> None:
        if language == "incan":
            self.incan("test" if "def test_" in block else "check", self.save(block))
        elif language == "toml":
            self.save(block)
        elif language == "sh":
            self.try_commands(block)
        elif language == "console":
            for step in re.split(r"(?m)^\$ ", block)[1:]:
                command, _, printed = step.partition("\n")
                self.assertEqual(self.shell(command).stdout, printed)
        elif language == "pycon":
            prompted = re.compile(r"(?m)^(?:>>>|\.\.\.) ?(.*\n)")
            self.assertEqual(self.incan("repl", input="".join(prompted.findall(block))).stdout, prompted.sub("", block))
        elif language == "cpp":
            source = (self.folder / "embedding/embedder.cpp").read_text(encoding="utf-8")
            for line in block.splitlines():
                self.assertIn(line.strip(), source)
        elif language != "text":
            self.assertNotRegex(block, r"(?m)^(\$ )?incan ", "name the block's language, so that it is run")

    def test_every_example_does_what_its_page_says(self) -> None:
        (self.home / "incan").symlink_to(INCAN)
        scratch = self.folder
        for page in PAGES:
            self.folder = Path(shutil.copytree(ROOT / "docs/examples", scratch / page.stem))
            for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
                with self.subTest(page=page.name, block=block.partition("\n")[0]):
                    self.try_block(language, block)

    def test_every_link_leads_somewhere(self) -> None:
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
            for path, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings])
