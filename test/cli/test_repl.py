"""`incan repl`, with piped input and on a terminal."""

import os
import pty
import select
import subprocess
import textwrap

from harness import INCAN, CliTest, Done


class PipedTest(CliTest):
    def repl(self, code: str, status: int = 0) -> Done:
        return self.incan("repl", input=textwrap.dedent(code), status=status)

    def test_declarations_and_variables_persist_and_expressions_print(self) -> None:
        done = self.repl('''
            @derive(Eq)
            model Point:
                x: int

                def doubled(self) -> Point:
                    return Point(x=2 * self.x)
            mut points = [
                Point(x=1),
            ]
            points.append(points[0].doubled())
            before = points
            for point in points:
                point.x += 10
            if len(points) == 1:
                println("one")
            else:
                println("more")
            (before, points)
            """two
            lines"""
            import std.math
            math.sqrt(4.0)''')
        self.assertEqual(
            done.stdout,
            'more\n([Point { x: 1 }, Point { x: 2 }], [Point { x: 11 }, Point { x: 12 }])\n"two\\nlines"\n2.0\n',
        )

    def test_closures_generators_and_statics_keep_their_state(self) -> None:
        done = self.repl("""
            static CALLS: int = 0
            def count() -> Generator[int]:
                loop:
                    CALLS += 1
                    yield CALLS
            mut numbers = count()
            mut base = 10
            add: (int) -> int = (n) => n + base
            base = 20
            numbers.__next__()
            add(numbers.__next__().unwrap())
            CALLS = 40
            numbers.__next__()
            add
            """)
        self.assertEqual(done.stdout, "Some(1)\n12\nSome(41)\n<(int) -> int>\n")

    def test_an_error_loses_nothing_and_repeats_nothing(self) -> None:
        done = self.repl("""
            def loud() -> int:
                println("effect")
                return 1
            mut items = [loud()]
            items.append("text")
            def broken(:)
            for i in range(3):
                items.append(6 // (1 - i))
            lost = items[5]
            lost
            return
            items
            """, status=1)
        self.assertEqual(done.stdout, "effect\n[1]\n")
        for piece in ("expected `int`", "P0001", "ZeroDivisionError", "<input 6>:1:", "name `lost`", "to return from"):
            self.assertIn(piece, done.stderr)

    def test_a_name_declared_again_leaves_older_values_whole(self) -> None:
        done = self.repl("""
            model Box:
                n: int
            old = Box(n=1)
            model Box:
                text: str
            (old, Box(text="a"))
            let old = "text"
            def old() -> int:
                return 3
            old()
            """)
        self.assertEqual(done.stdout, '(Box { n: 1 }, Box { text: "a" })\n3\n')

    def test_a_module_of_the_project_is_initialised_once(self) -> None:
        self.write("ids.incn", "static LAST: int = 0\npub def take() -> int:\n    LAST += 1\n    return LAST\n")
        self.assertEqual(self.repl("from ids import take\ntake()\nimport ids\nids.take()\n").stdout, "1\n2\n")


class TerminalTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.terminal, other_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        environment = {**os.environ, "INCAN_HOME": str(self.folder), "TERM": "dumb", "LC_ALL": "C.UTF-8"}
        self.process = subprocess.Popen(
            ["setsid", "--ctty", INCAN, "repl"],
            cwd=self.folder, stdin=other_end, stdout=other_end, stderr=other_end, env=environment,
        )
        os.close(other_end)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.unread = b""
        self.type("", ">>> ")

    def type(self, keys: str, *answers: str) -> None:
        os.write(self.terminal, keys.encode())
        for answer in answers:
            while answer.encode() not in self.unread:
                self.assertTrue(select.select([self.terminal], [], [], 60)[0], f"no {answer!r} in {self.unread!r}")
                self.unread += os.read(self.terminal, 4096)
            self.unread = self.unread.partition(answer.encode())[2]

    def test_history_blocks_and_interrupts(self) -> None:
        self.type("mut n = 20\n", ">>> ")
        self.type("n += 1\n", ">>> ")
        self.type("\x10\n", ">>> ")
        self.type('println(f"{n}é")\n', "22é", ">>> ")
        self.type("if true:\n", "... ")
        self.type("\tprintln(n * 2)\n", "... ")
        self.type("\tloop:\n", "... ")
        self.type("\t\tn = 0\n", "... ")
        self.type("\n", "44")
        self.type("\x03", "interrupted", ">>> ")
        self.type("while true:\n", "... ")
        self.type("unfinished", "unfinished")
        self.type("\x03", ">>> ")
        self.type("n * 3\n", "66", ">>> ")
        # The prompt comes just before the terminal is made raw, and until then the terminal would take Ctrl-D itself.
        self.type("x", "x")
        self.type("\x15\x04")
        self.assertEqual(self.process.wait(60), 0)
        self.assertIn(b"mut", (self.folder / "history").read_bytes())
