"""Incan types, and patterns of them in which a single capital letter is a variable."""

from __future__ import annotations

import ast
from functools import cache
from typing import NamedTuple

SIZED = ("u8", "i16", "i32", "u64", "i128")
# The kinds that a variable may stand for. Any other variable takes every type that can be stored.
RANGES = {"K": ("int", "str", *SIZED), "N": SIZED, "R": ("Bag", "Point")}
UNSTORABLE = ("Generator", "Fn", "Index", "None")


class Type(NamedTuple):
    kind: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        inner = ", ".join(map(str, self.arguments))
        if self.kind == "Fn":
            return f"({self.arguments[0]}) -> {self.arguments[1]}"
        if self.kind == "tuple":
            return f"({inner})"
        return f"{self.kind}[{inner}]" if inner else self.kind


Bindings = dict[str, Type]


@cache
def parse(text: str) -> Type:
    def convert(node: ast.expr) -> Type:
        if isinstance(node, ast.Subscript):
            kind, inner = ast.unparse(node.value), convert(node.slice)
            return Type(kind, inner.arguments if kind in ("dict", "Result", "Fn") else (inner,))
        if isinstance(node, ast.Tuple):
            return Type("tuple", tuple(map(convert, node.elts)))
        return Type(ast.unparse(node))

    return convert(ast.parse(text, mode="eval").body)


def unify(pattern: Type, actual: Type, bound: Bindings) -> Bindings | None:
    """`bound`, with whatever more makes `pattern` into `actual`."""
    if len(pattern.kind) == 1:
        if pattern.kind in bound:
            return bound if bound[pattern.kind] == actual else None
        fits = actual.kind in RANGES[pattern.kind] if pattern.kind in RANGES else actual.kind not in UNSTORABLE
        return {**bound, pattern.kind: actual} if fits else None
    if pattern.kind != actual.kind or len(pattern.arguments) != len(actual.arguments):
        return None
    for wanted, found in zip(pattern.arguments, actual.arguments):
        if (more := unify(wanted, found, bound)) is None:
            return None
        bound = more
    return bound


def substitute(pattern: Type, bound: Bindings) -> Type:
    if not pattern.arguments:
        return bound.get(pattern.kind, pattern)
    return Type(pattern.kind, tuple(substitute(argument, bound) for argument in pattern.arguments))


def variables_in(pattern: Type) -> list[str]:
    inner = [letter for argument in pattern.arguments for letter in variables_in(argument)]
    return [pattern.kind] if len(pattern.kind) == 1 else inner
