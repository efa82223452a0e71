"""The types that the programs of one batch share, so that rustc compiles what each type needs only once."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from type_terms import SIZED, Type, parse, substitute

PROGRAMS = 100
PRELUDE = Path(__file__).with_name("prelude.incn").read_text(encoding="utf-8")
BASICS = ("int", "bool", "str", "list[int]")
OPTIONAL = ("float", "Bag", "Point", "Chain", "Either", "set[int]", "list[list[int]]", "dict[str, list[int]]")
SHAPES = ("list[A]", "list[A]", "dict[K, A]", "Option[A]", "Result[A, str]", "(A, B)", "Box[A]")
FIELDS = {
    "Bag": {"n": "int", "items": "list[int]"},
    "Point": {"x": "int", "y": "int"},
    "Box": {"held": "A"},
    "tuple": {"0": "A", "1": "B"},
}


class World:
    def __init__(self, number: int) -> None:
        self.random = random.Random(f"world {number}")
        self.fields = {kind: {name: parse(text) for name, text in own.items()} for kind, own in FIELDS.items()}
        self.expressions: dict[Type, list[str]] = {}
        self.branches: list[str] = []
        sized = self.random.choice(SIZED)
        self.keys = [Type(kind) for kind in ("int", "str", sized)]
        self.types = [parse(text) for text in (*BASICS, sized, *self.random.sample(OPTIONAL, 5))]
        self.compose(4)
        self.declarations = [PRELUDE, self.declare_record(), self.declare_enum()]
        self.compose(5)

    def compose(self, count: int) -> None:
        for shape in self.random.sample(SHAPES, count):
            bound = {letter: self.random.choice(self.types) for letter in "AB"}
            if shape.startswith("Option") and bound["A"].kind == "Either":
                continue  # Unions flatten, so its patterns would be other than an Option's.
            self.types.append(substitute(parse(shape), {**bound, "K": self.random.choice(self.keys)}))

    def declare_record(self) -> str:
        fields = self.fields["Record"] = {name: self.random.choice(self.types) for name in "abc"}
        self.types.append(Type("Record"))
        self.expressions[Type("Record")] = [construction("Record", fields, order) for order in ("abc", "cab")]
        members = "".join(f"    pub {name}: {type_}\n" for name, type_ in fields.items())
        return f"@derive(PartialEq)\npub model Record:\n{members}"

    def declare_enum(self) -> str:
        one, left, right = self.random.choices(self.types, k=3)
        self.types.append(Type("Choice"))
        self.expressions[Type("Choice")] = [
            f"Choice.One(`to {one}`)",
            f"Choice.Two(`to {left}`, `to {right}`)",
            "Choice.Zero",
        ]
        for subject, access in (("Choice", "let"), ("view Choice", "view")):
            self.branches.append(
                f"match `{subject}`:\n"
                f"    case Choice.One($x):\n        `body; {access} $x: {one}`\n"
                f"    case Choice.Two($y, $z):\n        `body; {access} $y: {left}; {access} $z: {right}`\n"
                "    case _:\n        pass"
            )
        return f"@derive(PartialEq)\npub enum Choice:\n    Zero\n    One({one})\n    Two({left}, {right})\n"


def construction(kind: str, fields: dict[str, Type], order: str) -> str:
    return f"{kind}({', '.join(f'{name}=`to {fields[name]}`' for name in order)})"


def fields_of(whole: Type, fields: dict[str, dict[str, Type]]) -> Iterator[tuple[str, Type]]:
    for name, pattern in fields.get(whole.kind, {}).items():
        yield name, substitute(pattern, dict(zip("AB", whole.arguments)))
