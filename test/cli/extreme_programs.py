"""Programs that are very deep, long or wide, for the tests of docs/limits.md."""

import random
from collections.abc import Callable


def lines(count: int, template: str) -> str:
    return joined(count, template, "\n") + "\n"


def joined(count: int, template: str, separator: str = ", ") -> str:
    """In the template, `$i` counts from 0 and `$j` from 1."""
    return separator.join(template.replace("$i", str(i)).replace("$j", str(i + 1)) for i in range(count))


def nested(count: int, before: str, inner: str, after: str = "") -> str:
    return before * count + inner + after * count


def blocks(count: int, header: str, inner: str) -> str:
    return "".join(" " * i + header + "\n" for i in range(count)) + " " * count + inner


def program(*statements: str, declarations: str = "") -> str:
    """Its `x` is 2, which the optimiser cannot tell."""
    body = "\n".join(("x = len(str(12))", *statements)).replace("\n", "\n    ")
    return f"{declarations}\ndef main() -> None:\n    {body}\n"


def show(expression: str, declarations: str = "") -> str:
    return program(f"println({expression})", declarations=declarations)


def declare(declarations: str) -> str:
    return program(declarations=declarations)


def overloads(*parameters: str) -> str:
    return "".join(f"def f(a: {parameter}) -> int:\n    return 1\n" for parameter in parameters)


def hard_match(width: int) -> str:
    choose = random.Random(1)
    arms = ""
    for _ in range(width * 5):
        fixed = {column: choose.choice(["true", "false"]) for column in choose.sample(range(width), 3)}
        arms += f"  ({', '.join(fixed.get(column, '_') for column in range(width))}) => println(1)\n"
    return program(f"match ({joined(width, 'true')}):\n{arms}")


def deep_values(*statements: str) -> str:
    declarations = """
@derive(Eq, Ord, Hash)
enum Chain:
    End
    Link(Chain)

def chain(levels: int) -> Chain:
    mut value = Chain.End
    for _ in range(levels):
        value = Chain.Link(value)
    return value
"""
    return program(*statements, declarations=declarations)


def wide_recursion(fields: int, depth: int) -> str:
    declarations = f"""
model Wide:
{lines(fields, "    f$i: int = 0")}
def descend(wide: Wide, depth: int) -> int:
    if depth == 0:
        return wide.f0
    mut copy = wide
    copy.f0 += 1
    return descend(copy, depth - 1) + copy.f1
"""
    return show(f"descend(Wide(), {depth})", declarations)


def early_returns(count: int) -> str:
    """Each return has one more value to release than the last."""
    body = lines(count, "    s$i = str(x + $i)\n    if x == $i:\n        return s$i")
    return show("f(x + 38), f(-1)", f"def f(x: int) -> str:\n{body}    return str(len([{joined(count, 's$i')}]))\n")


def wide_json(count: int) -> str:
    declarations = "from std.serde import json\n@derive(json)\nmodel M:\n" + lines(count, "    f$i: str")
    value = f"M({joined(count, 'f$i=str($i)')})"
    return show(f"M.from_json({value}.to_json()).unwrap().f1, M.from_json('{{}}').is_ok()", declarations)


NESTING = "nested more than 1000 levels deep"
CHAIN = "chains more than 10000 operations"
PARTS = "has more than 10000 parts"
TRAIT = "trait T0:\n    def get(self) -> int:\n        return 1\n"
CLASS = "class C0:\n    v: int\n"

Source = Callable[[], str]

# Each with a piece of its error.
REFUSED: dict[str, tuple[Source, str]] = {
    "brackets": (lambda: show(nested(200_000, "(", "1", ")")), NESTING),
    "nots": (lambda: show(nested(200_000, "not ", "true")), NESTING),
    "f-strings": (lambda: show(nested(50_000, 'f"{', "x", '}"')), NESTING),
    "closures": (lambda: show(nested(200_000, "() => ", "x")), NESTING),
    "blocks": (lambda: program(blocks(1100, "if x > 0:", "pass")), NESTING),
    "patterns": (lambda: program(f"match x:\n  {nested(200_000, 'Some(', 'v', ')')} => 1"), NESTING),
    "written types": (lambda: program(f"f: {nested(200_000, '() -> ', 'int')} = 1"), NESTING),
    "clauses": (lambda: show(f"(a {'for a in [1] ' * 5000})"), NESTING),
    "sum": (lambda: show("x + " * 200_000 + "1"), CHAIN),
    "methods": (lambda: show("'a'" + ".upper()" * 200_000), CHAIN),
    "elifs": (lambda: program("if x < 0:\n  pass\n" + lines(20_000, "elif x == $i:\n  pass")), "10000 branches"),
    "file": (lambda: "#" * (17 << 20), "larger than 16 MiB"),
    "integer": (lambda: show("9" * 1_000_000), "too large for any type"),
    "name": (lambda: show("a" * 1_000_000), "unknown name"),
    "members": (lambda: show("a" + ".b" * 9000), "unknown name `a`"),
    "doubling alias": (lambda: declare("type A0 = int\n" + lines(60, "type A$j = (A$i, A$i)")), PARTS),
    "squaring alias": (lambda: declare("type A0[T] = (T, T)\n" + lines(60, "type A$j[T] = A$i[A$i[T]]")), PARTS),
    "doubling value": (lambda: program("a0 = []", lines(60, "a$j = (a$i, a$i)")), PARTS),
    "deepening value": (lambda: program("a0 = 1", lines(5000, "a$j = [a$i]")), NESTING),
    "endless instances": (lambda: show("f(1)", "def f[T](a: T) -> int:\n    return f([a])"), "more than 128 deep"),
    "endless types": (
        lambda: program("n = N[int](inner=None)", declarations="model N[T]:\n    inner: Option[N[list[T]]]"),
        NESTING,
    ),
    "branching instances": (
        lambda: show(
            "f0(1)",
            lines(40, "def f$i[T](a: T) -> int:\n    return f$j([a]) + f$j(Some(a))")
            + "def f40[T](a: T) -> int:\n    return 1",
        ),
        "more than 100000 instances",
    ),
    "alias chain": (lambda: declare(lines(110_000, "type A$i = A$j") + "type A110000 = int"), "100000 levels deep"),
    "alias cycle": (lambda: declare(lines(3000, "type A$i = A$j") + "type A3000 = A0"), "contains itself"),
    "const cycle": (
        lambda: declare(lines(3000, "const A$i: int = A$j + 1") + "const A3000: int = A0"),
        "depends on itself",
    ),
    "class cycle": (
        lambda: declare(lines(50, "class C$i extends C$j:\n    f$i: int") + "class C50 extends C0:\n    v: int"),
        "in a cycle",
    ),
    "ancestors": (lambda: declare(CLASS + lines(2000, "class C$j extends C$i:\n    f$i: int")), "200 ancestors"),
    "branching traits": (
        lambda: declare(
            "trait T0[A]:\n    pass\n" + lines(60, "trait T$j[A] with T$i[list[A]], T$i[Option[A]]:\n    pass")
        ),
        "more than 1000 traits",
    ),
    "fields": (lambda: declare("model M:\n" + lines(10_001, "    f$i: int")), "more than 10000 fields"),
    "parameters": (lambda: declare(f"def f({joined(10_001, 'p$i: int')}) -> None:\n    pass"), "10000 parameters"),
    "overloads": (lambda: declare(overloads(*["int"] * 1001)), "more than 1000 overloads"),
    "unfit overloads": (lambda: show(nested(60, "f(", "1.5", ")"), overloads("int", "str")), "no `f` fits"),
    "readings": (
        lambda: show(
            joined(30, "f((a$i) => ", "") + f"f((b) => len([{joined(30, 'str(a$i)')}]))" + ")" * 30,
            overloads("(int) -> int", "(str) -> int"),
        ),
        "more than 10000 ways",
    ),
    "hard match": (lambda: hard_match(80), "too intricate"),
}

# Each with what it prints.
ACCEPTED: dict[str, tuple[Source, str]] = {
    "calls": (lambda: show(nested(900, "f(", "x", ")"), "def f[T](a: T) -> T:\n    return a"), "2"),
    "lists": (lambda: show(f"len({nested(300, '[', 'x', ']')})"), "1"),
    "loops": (lambda: program(blocks(300, "for _ in range(x - 1):", "println(x)")), "2"),
    "sum": (lambda: show("x + " * 9000 + "1"), "18001"),
    "conjunction": (lambda: show("x > 0 and " * 9000 + "true"), "true"),
    "elifs": (
        lambda: program(
            "mut y = 0",
            "if x < 0:\n  pass\n" + lines(3000, "elif 3000 - x <= 3000 and 2 * x + $i > 2000:\n  y += $i") + "else:",
            "  y = -1",
            "println(y)",
        ),
        "1997",
    ),
    "arms": (lambda: program("y = match x:\n" + lines(3000, "  $i => -$i") + "  _ => 0", "println(y)"), "-2"),
    "alternatives": (
        lambda: program(f"match ({joined(60, 'x > 0')}):\n  ({joined(60, 'true | false')}) => println(1)"),
        "1",
    ),
    "overloads in sums": (lambda: show(nested(60, "f(1 + ", "1", ")"), overloads("int", "str")), "1"),
    "overloads in lists": (lambda: show(nested(60, "f([", "1", "])"), overloads("list[int]", "list[str]")), "1"),
    "overloads in closures": (
        lambda: show(nested(40, "f((a) => a * ", "1", ")"), overloads("(int) -> int", "(str) -> int")),
        "1",
    ),
    "trait diamonds": (
        lambda: show(
            "M(v=1).get()",
            TRAIT
            + lines(60, "trait A$i with T$i:\n    pass\ntrait B$i with T$i:\n    pass")
            + lines(60, "trait T$j with A$i, B$i:\n    pass")
            + "model M with T60:\n    v: int",
        ),
        "1",
    ),
    "const chain": (lambda: show("A0", lines(2000, "const A$i = A$j + 1") + "const A2000 = 0"), "2000"),
    "wide model": (
        lambda: show(f"M({joined(5000, 'f$i=$i')}).f4999", "model M:\n" + lines(5000, "    f$i: int")),
        "4999",
    ),
    "connected models": (
        lambda: show(
            "1",
            lines(2000, "model M$i:\n    next: list[M$j]\ndef f$i(m: M$i) -> int:\n    return len(m.next)")
            + "model M2000:\n    next: list[M0]",
        ),
        "1",
    ),
    "long line": (lambda: show(f"len([{joined(10_000, 'str(x)')}])"), "10000"),
    "wide JSON": (lambda: wide_json(100), "1 false"),
    "early returns": (lambda: early_returns(100), "80 100"),
}

FAILING: dict[str, tuple[Source, str]] = {
    "recursion": (lambda: show("f(1)", "def f(n: int) -> int:\n    return f(n + 1) + 1"), "RecursionError"),
    "generators": (
        lambda: show("list(f())", "def f() -> Generator[int]:\n    for n in f():\n        yield n"),
        "RecursionError",
    ),
    "repeat": (lambda: show("len(list.repeat(0, 10**12))"), "MemoryError"),
    "range": (lambda: program("numbers = range(10**12)", "println(numbers[x])"), "MemoryError"),
    "deep equality": (lambda: deep_values("println(chain(10**6) == chain(10**6))"), "RecursionError"),
    "deep order": (lambda: deep_values("println(chain(10**6) < chain(10**6))"), "RecursionError"),
    "deep text": (lambda: deep_values("println(f'{chain(10**6):?}')"), "RecursionError"),
}
