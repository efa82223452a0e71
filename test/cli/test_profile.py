"""`incan run --profile`."""

from harness import CliTest

BUSY = """def spin(turns: int) -> int:
    mut total = 0
    for i in range(turns):
        total = (total * 31 + i) % 1009
    return total

def main() -> None:
    println(spin(1_000_000))
    println([1][spin(1) + 1])
"""


class ProfileTest(CliTest):
    def test_a_run_keeps_its_output_and_status_and_names_its_hot_code(self) -> None:
        self.write("main.incn", BUSY)
        plain = self.incan("run", "main.incn", status=101)
        done = self.incan("run", "main.incn", "--profile-output", "stacks.txt", status=101)
        self.assertEqual(done.stdout, plain.stdout)
        self.assertTrue(done.stderr.startswith(plain.stderr))
        self.assertRegex(done.stderr, r"% +spin \(main.incn\)\n")
        self.assertRegex(done.stderr, r"% +main.incn:4 +total = ")
        self.assertRegex((self.folder / "stacks.txt").read_text(), r"(?m)^main;spin \d+$")
