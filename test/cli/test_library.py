"""What the standard library takes from the process that runs it."""

import os

from harness import CliTest

ECHO = """
from std.fs import IoError, Path

def main() -> Result[None, IoError]:
    println(Path("/dev/stdin").read_text("utf-8", "strict")?.upper())
    return Ok(None)
"""
SETTINGS = """
from std.environ import args, get, get_as

def main() -> None:
    println(args().unwrap()[1:], get_as[int]("PORT", 1).unwrap())
    get_as[int]("SECRET", 1).inspect_err((error) => println(error))
    get("BINARY").inspect_err((error) => println(error.kind_name()))
"""
ABANDONED = """
from std.fs import IoError, Path
from std.tempfile import NamedTemporaryFile, TemporaryDirectory

def main() -> Result[None, IoError]:
    folder = TemporaryDirectory.try_new_with("gone", "", Some(Path(".")))?
    (folder.path() / "inner").write_bytes(b"x")?
    NamedTemporaryFile.try_new_with("kept", "", Some(Path(".")))?.persist()?
    assert not folder.path().exists()
    return Ok(None)
"""


class Library(CliTest):
    def test_piped_input_is_read_through_dev_stdin(self) -> None:
        self.write("main.incn", ECHO)
        self.assertEqual(self.incan("run", "main.incn", input="é" * 70000).stdout, "É" * 70000 + "\n")

    def test_arguments_and_variables_arrive_and_no_error_shows_a_value(self) -> None:
        self.write("main.incn", SETTINGS)
        variables = {**os.environ, "PORT": "8080", "SECRET": "hunter2", "BINARY": os.fsdecode(b"\xff")}
        self.assertEqual(
            self.incan("run", "main.incn", "--", "a", "-b", env=variables).stdout,
            '["a", "-b"] 8080\nenvironment variable "SECRET" is not a valid int\nnot_unicode\n',
        )

    def test_a_failure_leaves_only_the_persisted_temporary(self) -> None:
        self.write("main.incn", ABANDONED)
        self.assertIn("AssertionError", self.incan("run", "main.incn", status=101).stderr)
        self.assertEqual(sorted(path.name[:4] for path in self.folder.iterdir()), ["kept", "main"])
