import json
import os
import pty

from harness import HELLO, ILL_TYPED, CliTest

COMMANDS = ["run", "check", "build", "explain", "inspect backend-selection", "inspect ir", "inspect bytecode"]


class Usage(CliTest):
    def test_version(self) -> None:
        self.assertRegex(self.incan("--version").stdout, r"\Aincan \d+\.\d+\.\d+\n\Z")
        self.assertEqual(self.incan("-V").stdout, self.incan("--version").stdout)

    def test_help_lists_every_command_and_each_has_examples(self) -> None:
        overview = self.incan("--help").stdout
        self.assertEqual(self.incan("inspect", "-h").stdout, overview)
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            text = self.incan(*command.split(), "-h").stdout
            self.assertIn(f"Examples:\n  incan {command}", text)
            self.assertEqual(self.incan("help", *command.split()).stdout, text)

    def test_bad_usage_exits_with_1_and_says_what_to_do(self) -> None:
        for arguments, said in [
            ("", "Usage: incan COMMAND"),
            ("chek", "did you mean `check`"),
            ("main.incn", "incan run main.incn"),
            ("inspect", "`inspect ir`"),
            ("inspect bytecod", "did you mean `inspect bytecode`"),
            ("run --no-optimise", "did you mean `--no-optimize`"),
            ("run --no-opt", "there is no flag `--no-opt`"),
            ("run a.incn b", "go after `--`"),
            ("run a.incn -c pass", "not both"),
            ("run -c", "missing"),
            ("check --format yaml", "takes text|json"),
            ("check --format text|json", "takes text|json"),
            ("check --format json --format text", "more than once"),
            ("explain", "which code"),
            ("inspect backend-selection", "`--receipt PATH` is required"),
            ("build --lib", "nothing to bake"),
        ]:
            with self.subTest(arguments):
                self.assertIn(said, self.refusal(*arguments.split()))

    def test_flags_of_the_reference_toolchain_are_accepted(self) -> None:
        flags = "--release --locked --offline --frozen --workspace --member a --sdk-profile full --no-banner".split()
        self.assertEqual(self.build(HELLO, "out", *flags).stdout, "hi\n")
        self.assertEqual(self.incan("--no-banner", "--color", "never", "run", "main.incn", *flags).stdout, "hi\n")


class Colour(CliTest):
    def on_a_terminal(self, *flags: str, **environment: str) -> bytes:
        self.write("main.incn", ILL_TYPED)
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        self.incan("check", "main.incn", *flags, status=1, stderr=terminal, env={"TERM": "xterm", **environment})
        return os.read(reader, 4096)

    def test_a_terminal_gets_colour_unless_it_is_turned_off(self) -> None:
        self.assertIn(b"\x1b[", self.on_a_terminal())
        self.assertIn(b"\x1b[", self.on_a_terminal("--color", "always", NO_COLOR="1"))
        self.assertNotIn(b"\x1b[", self.on_a_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b[", self.on_a_terminal("--color=never"))

    def test_a_pipe_gets_colour_only_on_request(self) -> None:
        self.write("main.incn", ILL_TYPED)
        self.assertNotIn("\x1b[", self.refusal("check", "main.incn"))
        self.assertIn("\x1b[", self.refusal("--color", "always", "check", "main.incn"))


class Explain(CliTest):
    def test_a_known_code(self) -> None:
        self.assertIn("INCAN-T0117", self.incan("explain", "INCAN-T0117").stdout)
        report = json.loads(self.incan("explain", "INCAN-T0117", "--format", "json").stdout)
        self.assertEqual((report["schema_version"], report["found"], report["entry"]["code"]), (2, True, "INCAN-T0117"))
        fields = "code title severity phase summary explanation examples common_causes fixes docs_url"
        self.assertEqual(list(report["entry"]), fields.split())

    def test_an_unknown_code(self) -> None:
        self.assertIn("INCAN-U0001", self.incan("explain", "nonsense", status=1).stdout)
        report = json.loads(self.incan("explain", "nonsense", "--format", "json", status=1).stdout)
        self.assertEqual((report["found"], report["entry"]["code"]), (False, "INCAN-U0001"))
