#!/usr/bin/env python3
"""Run random well-typed programs with and without the optimiser, and report those that behave differently."""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = """\
model Bag:
    n: int
    xs: list[int]

    def add(mut self, v: int) -> int:
        self.xs = self.xs[-3:] + [v]
        self.n = (self.n + v) % 97
        return self.n

enum Step:
    Stay
    Move(int, int)
    Carry(list[int])

static TOTAL: int = 0

def note(v: int) -> int:
    println(v)
    TOTAL = (TOTAL + v) % 97
    return v

def push(mut xs: list[int], v: int) -> int:
    if len(xs) < 6:
        xs.append(v)
    return len(xs)
"""

# Each type has a one-letter name. In a form, <T> is an expression of type T, <&T> a mutable variable, <:T> the name of
# a new variable for the block below, and <body> and <loop> are blocks. The first expression of a type needs no other.
TYPES = {
    "i": "int",
    "b": "bool",
    "s": "str",
    "l": "list[int]",
    "m": "list[list[int]]",
    "r": "Bag",
    "t": "(int, list[int])",
    "o": "Option[int]",
    "e": "Step",
    "d": "dict[int, int]",
}
EXPRESSIONS = {
    "i": [
        *["<n>", "((<i> + <i>) % 97)", "(<i> * <i> % 89)", "(<i> - <n>)", "(<i> // (<i> + 31))", "TOTAL", "note(<i>)"],
        *["len(<l>)", "len(<s>)", "<l>[0]", "<l>[<i> % 2 - 1]", "<m>[-1][0]", "<r>.n", "<t>.0", "<d>.get(<i>, <i>)"],
        *["<o>.unwrap_or(<i>)", "push(<&l>, <i>)", "push(<&r>.xs, <i>)", "<&r>.add(<i>)", "<g>.count()"],
        "<g>.fold(<i>, (a, x) => (a + x + <v>) % 97)",
    ],
    "b": [
        *["(<n> < 4)", "(<i> < <i>)", "(<i> % 2 == 0)", "(<b> and <b>)", "(<b> or <b>)", "(not <b>)", "<o>.is_some()"],
        *["(<i> in <l>)", "(<i> in <d>)", "(<l> == <l>)", "<g>.any((x) => x > <v>)"],
    ],
    "s": ['"<n>"', "(<s> + <s>)[:9]", "str(<i>)"],
    "l": ["[<n>, <n>]", "[<i>]", "<r>.xs", "<t>.1", "<m>[0]", "(<l> + <l>)[:4]", "([<n>] + <g>.take(3).collect())"],
    "m": ["[[<n>], [<n>]]", "[<l>, <l>]", "[[x, <i>] for x in <l>]"],
    "r": ["Bag(n=<n>, xs=[<n>])", "Bag(n=<i>, xs=<l>)", "Bag(xs=<l>, n=<i>)"],
    "t": ["(<n>, [<n>])", "(<i>, <l>)"],
    "o": ["Some(<n>)", "Some(<i>)", "<d>.get(<i>)", "<g>.find((x) => x % 2 == <v> % 2)"],
    "e": ["Step.Stay", "Step.Move(<i>, <i>)", "Step.Carry(<l>)"],
    "d": ["{<n>: <n>}", "{<i>: <i>, <i>: <i>}"],
    "g": [
        *["[<n>, <n>, <n>].iter()", "<l>.iter()", "<g>.map((x) => x + <v>)", "<g>.filter((x) => x != <v>)"],
        *["<g>.take(<n>)", "<g>.skip(1)", "<g>.chain(<g>)", "<g>.zip(<g>).map((p) => p.0 - p.1)"],
    ],
}
STATEMENTS = [
    *["println(<i>, <l>)", "<&i> += <i> % 7", "<&s> += <s>[:1]", "<&l>[0] = <i>", "<&l>[-1] += <i> % 7"],
    *["<&r>.n = <i>", "<&r>.xs = <l>", "<&m>[0][0] = <i>", "<&m>[-1] = <l>", "<&d>[<i>] = <i>", "<&t>.1[0] = <i>"],
    "if <b>:<body>",
    "if <b>:<body>\nelif <b>:<body>\nelse:<body>",
    "if let Some(<:i>) = <o>:<body>",
    "match <o>:\n  case Some(<:i>) if <b>:<body>\n  case Some(1 | 2):<body>\n  case _:<body>",
    "match <e>:\n  case Step.Stay:<body>\n  case Step.Move(<:i>, <:i>):<body>\n  case Step.Carry(<:l>):<body>",
    "for <:i> in range(<i> % 4):<loop>",
    "for <:i> in <l>:<loop>",
    "for <:i> in <g>:<loop>",
    "for <:i>, <:l> in enumerate(<m>):<loop>",
    "for row in <&m>:\n  row[0] = <i>",
    "if true:\n  mut turns = 0\n  while turns < 3 and <b>:\n    turns += 1<rest>",
]
HOLE = re.compile(r"<([&:]?)([a-z]+)>")


@dataclass
class Scope:
    result: str
    variables: list[tuple[str, str, bool]] = field(default_factory=list)  # name, type, mutable
    in_loop: bool = False

    def names(self, kind: str, mutable: bool = False) -> list[str]:
        return [name for name, type_, is_mut in self.variables if type_ == kind and (is_mut or not mutable)]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.expressions = {kind: list(forms) for kind, forms in EXPRESSIONS.items()}
        self.names = 0

    def declare(self, scope: Scope, kind: str, mutable: bool) -> str:
        self.names += 1
        scope.variables.append((f"{kind}{self.names}", kind, mutable))
        return scope.variables[-1][0]

    def choose(self, forms: list[str], scope: Scope) -> str:
        while True:
            form = self.random.choice(forms)
            if all(scope.names(kind, True) for mark, kind in HOLE.findall(form) if mark == "&"):
                return form

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if scope.names(kind) and (depth <= 0 or self.random.random() < 0.4):
            return self.random.choice(scope.names(kind))
        forms = self.expressions[kind]
        return self.fill(forms[0] if depth <= 0 else self.choose(forms, scope), scope, depth - 1)

    def fill(self, form: str, scope: Scope, depth: int) -> str:
        inner = Scope(scope.result, list(scope.variables), scope.in_loop)

        def replace(hole: re.Match[str]) -> str:
            mark, kind = hole.groups()
            if mark:
                return self.declare(inner, kind, False) if mark == ":" else self.random.choice(scope.names(kind, True))
            if kind in ("n", "v"):
                return self.random.choice(scope.names("i") * (kind == "v") + [str(self.random.randrange(6))])
            if len(kind) == 1:
                return self.expression(kind, scope, depth)
            line = form[: hole.start()].rsplit("\n", 1)[-1]
            indent = "\n" + " " * (len(line) - len(line.lstrip()) + (0 if kind == "rest" else 2))
            block = self.block(Scope(scope.result, inner.variables, scope.in_loop or kind != "body"), depth - 1)
            inner.variables = list(scope.variables)
            return indent + block.replace("\n", indent)

        return HOLE.sub(replace, form)

    def statement(self, scope: Scope, depth: int) -> str:
        kind = self.random.choice(list(TYPES))
        roll = self.random.random()
        if roll < 0.25:
            value = self.expression(kind, scope, 2)
            return f"mut {self.declare(scope, kind, True)}: {TYPES[kind]} = {value}"
        if roll < 0.45 and scope.names(kind, True):
            return self.fill(f"<&{kind}> = <{kind}>", scope, 2)
        if roll < 0.55:
            jumps = ["break", "continue"] * scope.in_loop
            jumps += {"g": ["return"], "": ["pass"]}.get(scope.result, [f"return <{scope.result}>"])
            return self.fill("if <b>:\n  " + self.random.choice(jumps), scope, 2)
        forms = [form for form in STATEMENTS if depth > 0 or not re.search("<body>|<loop>|<rest>", form)]
        return self.fill(self.choose(forms + ["yield <i>"] * 4 * (scope.result == "g"), scope), scope, depth)

    def block(self, scope: Scope, depth: int) -> str:
        return "\n".join(self.statement(scope, depth) for _ in range(self.random.randint(1, 3)))

    def function(self, name: str) -> str:
        scope = Scope(self.random.choice([*TYPES, "g", "g", "o", "b"]))
        kinds = self.random.choices(list(TYPES), k=self.random.randrange(3))
        parameters = ", ".join(f"{self.declare(scope, kind, False)}: {TYPES[kind]}" for kind in kinds)
        body = self.block(scope, self.random.randrange(3))
        ending = "for x in <l>:\n  yield x + <i>" if scope.result == "g" else f"return <{scope.result}>"
        body += "\n" + self.fill(ending, scope, 1)
        self.expressions[scope.result] += [f"{name}({', '.join(f'<{kind}>' for kind in kinds)})"] * 3
        result = TYPES.get(scope.result, "Generator[int]")
        return f"def {name}({parameters}) -> {result}:" + f"\n{body}".replace("\n", "\n  ")

    def program(self) -> str:
        functions = [self.function(f"f{number}") for number in range(6)]
        scope = Scope("")
        lines = []
        for kind, type_ in TYPES.items():
            value = self.expression(kind, scope, 1)
            lines.append(f"mut {self.declare(scope, kind, True)}: {type_} = {value}")
        lines += [self.statement(scope, 2) for _ in range(12)]
        lines += [f'println(f"{{{name}:?}}")' for name, _, _ in scope.variables]
        main = "def main() -> None:" + ("\n" + "\n".join(lines)).replace("\n", "\n  ")
        return "\n\n".join([PRELUDE, *functions, main]) + "\n"


def fault_in(incan: str, path: Path) -> str | None:
    command = [incan, "run", "--validate-ir", str(path)]
    plain = subprocess.run([*command, "--no-optimize"], capture_output=True, text=True, check=False)
    optimised = subprocess.run(command, capture_output=True, text=True, check=False)
    if plain.returncode not in (0, 101):
        return plain.stderr or f"exit status {plain.returncode}"
    if (plain.returncode, plain.stdout, plain.stderr) != (optimised.returncode, optimised.stdout, optimised.stderr):
        return f"the optimiser changes its behaviour\n{optimised.stderr}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incan", default="build/cli/incan", help="the executable to test")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--count", type=int, default=40, help="how many programs to run")
    parser.add_argument("--show", action="store_true", help="print the first program and stop")
    arguments = parser.parse_args()
    if arguments.show:
        print(Writer(arguments.seed).program(), end="")
        return 0
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "main.incn"
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            path.write_text(Writer(seed).program(), encoding="utf-8")
            if fault := fault_in(arguments.incan, path):
                failures += 1
                print(f"seed {seed}: {fault}", flush=True)
    print(f"{arguments.count - failures} passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
