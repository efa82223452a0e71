"""The places that code can name at one point of a program, and what it may do with each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from type_terms import Type
from world import fields_of

# What each kind of variable allows: of itself, and of its fields.
RIGHTS = {
    "let": ({"read"}, {"read"}),
    "mut": ({"read", "write", "set", "lend", "view"},) * 2,
    "marked": ({"read", "write", "lend", "view"}, {"read", "write", "set", "lend", "view"}),
    "view": ({"read", "write", "view"}, {"read", "write", "set", "view"}),
    "static": ({"read", "write", "set"},) * 2,
    "alias": ({"read", "write", "set", "lend"},) * 2,
}
LONGEST_PATH = 3


@dataclass(frozen=True)
class Place:
    form: str
    type: Type
    rights: set[str]
    access: str
    is_whole: bool

    def may_overlap(self, other: Place) -> bool:
        accesses = {self.access, other.access}
        shorter, longer = sorted((self.form, other.form), key=len)
        is_part = longer.startswith(shorter) and longer[len(shorter):][:1] in ("", ".", "[")
        return is_part or "view" in accesses or ("alias" in accesses and accesses <= {"alias", "static"})


@dataclass
class Scope:
    result: Type | None
    types: list[Type]
    places: list[Place]
    loops: int = 0
    can_break: bool = False
    is_async: bool = False

    def nested(self) -> Scope:
        return replace(self, types=list(self.types), places=list(self.places))

    def shared(self) -> Scope:
        """With only the places whose changes show elsewhere."""
        return replace(self, places=[place for place in self.places if place.access in ("view", "marked", "alias")])

    def captured(self) -> Scope:
        """As a closure sees it: only a static can change. A function that was passed in may only be called."""
        places = [
            place if place.access == "static" else replace(place, rights={"read"})
            for place in self.places
            if place.type.kind not in ("Fn", "Generator")
        ]
        return replace(self, result=None, places=places, can_break=False, is_async=False)

    def declare(self, access: str, name: str, type_: Type, fields: dict[str, dict[str, Type]]) -> None:
        own, of_parts = RIGHTS[access]

        def parts(form: str, whole: Type, rights: set[str], steps: int) -> Iterator[Place]:
            found = [
                (f"{form}.{field}", part, rights - {"set"} if whole.kind == "tuple" else rights, rights)
                for field, part in fields_of(whole, fields)
            ]
            if whole.kind in ("list", "dict"):
                subscript = "index" if whole.kind == "list" else f"key {whole.arguments[0]}"
                found.append((f"{form}[`{subscript}`]", whole.arguments[-1], rights - {"lend"}, rights - {"lend"}))
            for path, part, direct, inherited in found if steps else []:
                yield Place(path, part, direct, access, False)
                yield from parts(path, part, inherited, steps - 1)

        self.places += [Place(name, type_, own, access, True), *parts(name, type_, of_parts, LONGEST_PATH)]
