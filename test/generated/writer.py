"""Fills forms with random well-typed code.

Each value that it writes is put between ‹ and ›, which `programs.py` either drops or turns into a call.
"""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

import forms
from scope import Place, Scope
from type_terms import UNSTORABLE, Bindings, Type, parse, substitute, unify, variables_in
from world import World, fields_of

Item = TypeVar("Item")

PLACE_ROLES = ("read", "write", "set", "lend", "view")
VALUE_ROLES = ("value", "to", "init", "arg", "closure", "caught")
ROLES = "|".join([*PLACE_ROLES, *VALUE_ROLES, "body|loop|then|returns|looping|awaiting|type|digit|index|key|copy"])
HOLE = re.compile(rf"(?:({ROLES})(?: |$))?([^$]*?)(?:(?: ?as )?(\$\w))?")
TOKEN = re.compile(r"`([^`]*)`|\$\w")


@dataclass(frozen=True)
class Hole:
    role: str
    type: Type | None
    name: str | None
    variables: tuple[tuple[str, str, Type], ...]


@cache
def parse_hole(text: str) -> Hole:
    head, *declared = text.split("; ")
    found = HOLE.fullmatch(head)
    assert found, text
    role, type_, name = found.groups()
    variables = [re.split(":? ", each, maxsplit=2) for each in declared]
    return Hole(
        role or ("value" if type_ else "again"),
        parse(type_) if type_ else None,
        name,
        tuple((access, variable, parse(spelling)) for access, variable, spelling in variables),
    )


@cache
def holes_of(form: str) -> list[Hole]:
    return [parse_hole(text) for text in re.findall("`([^`]*)`", form)]


def lines(table: str) -> list[str]:
    return [line.strip() for line in table.strip().split("\n")]


def paragraphs(table: str) -> list[str]:
    return table.strip().split("\n\n")


EXPRESSIONS = [(parse(result), form) for result, table in forms.EXPRESSIONS.items() for form in lines(table)]
EXTRACTIONS = [(Type("A"), form) for form in lines(forms.EXTRACTIONS) + lines(forms.DISTURBANCES)]
RISKS = [(Type("A"), form) for form in lines(forms.RISKS)]
CONVERSIONS = [(parse(result), form) for result, table in forms.CONVERSIONS.items() for form in lines(table)]
DECLARATIONS = paragraphs(forms.DECLARATIONS)
CHANGES = paragraphs(forms.UPDATES) + paragraphs(forms.SELF_ASSIGNMENTS)
EXITS = paragraphs(forms.EXITS)
BRANCHES = paragraphs(forms.BRANCHES)
LOOPS = paragraphs(forms.LOOPS)


@dataclass
class Plan:
    """A form whose holes can all be filled."""

    form: str
    bound: Bindings
    places: list[Place] = field(default_factory=list)
    lent: list[Place] = field(default_factory=list)  # A call may not change one place through two arguments.


class Writer:
    def __init__(self, world: World, seed: int) -> None:
        self.random = random.Random(seed)
        self.fields = dict(world.fields)
        self.expressions = [(type_, form) for type_, own in world.expressions.items() for form in own] + EXPRESSIONS
        self.branches = BRANCHES + world.branches
        self.calls: list[tuple[Type, str]] = []
        self.call_statements: list[str] = []
        self.names = 0

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.random.sample(items, len(items))

    def new_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def recent(self, items: list[Item]) -> Item:
        """Favours the last, so that a loop's body uses its variable."""
        return items[int(len(items) * (1 - self.random.random() ** 2)) % len(items)]

    def plan(self, form: str, bound: Bindings, scope: Scope) -> Plan | None:
        plan = Plan(form, bound)
        holes = holes_of(form)
        if not all({"looping": scope.can_break, "awaiting": scope.is_async}.get(hole.role, True) for hole in holes):
            return None
        # What is scarcest settles the type variables first.
        for roles in (("returns",), PLACE_ROLES, (*VALUE_ROLES, "type")):
            for hole in holes:
                if hole.type and hole.role in roles and not self.settle(plan, hole.role, hole.type, scope):
                    return None
        return plan

    def settle(self, plan: Plan, role: str, pattern: Type, scope: Scope) -> bool:
        if role in PLACE_ROLES:
            places = [
                place
                for place in scope.places
                if role in place.rights and unify(pattern, place.type, plan.bound) is not None
                and not (role == "lend" and any(map(place.may_overlap, plan.lent)))
            ]
            plan.places += [self.recent(places)] if places else []
            plan.lent += plan.places[-1:] if places and role in ("lend", "write") else []
            candidates = [plan.places[-1].type] if places else []
        elif role == "returns":
            candidates = [scope.result] if scope.result else []
        elif pattern.kind in UNSTORABLE:
            return all(self.settle(plan, role, argument, scope) for argument in pattern.arguments)
        elif not variables_in(substitute(pattern, plan.bound)):
            return role == "type" or substitute(pattern, plan.bound) in scope.types or not plan.bound
        else:
            candidates = [type_ for type_ in scope.types if unify(pattern, type_, plan.bound) is not None]
        bound = unify(pattern, self.random.choice(candidates), plan.bound) if candidates else None
        plan.bound = bound or plan.bound
        return bound is not None

    def fill(self, plan: Plan, scope: Scope, depth: int) -> str:
        names: dict[str, str] = {}
        places = iter(plan.places)
        chosen: dict[str, Place] = {}
        later: list[Hole] = []

        def name_of(name: str) -> str:
            return names[name] if name in names else names.setdefault(name, self.new_name(name[1:]))

        def declare(hole: Hole, target: Scope) -> None:
            for access, name, type_ in hole.variables:
                target.declare(access, name_of(name), substitute(type_, plan.bound), self.fields)

        def expand(token: re.Match[str]) -> str:
            if token[1] is None:
                return name_of(token[0])
            hole = parse_hole(token[1])
            if hole.role == "then":
                later.append(hole)
                return ""
            if hole.role == "again":
                return f"‹{name_of(hole.name or '')}›"
            if hole.role == "copy":
                return ".clone()" if not self.can_start_variable(chosen[hole.name or ""]) else ""
            inner = scope.captured() if hole.role == "closure" else scope.nested() if hole.variables else scope
            declare(hole, inner)
            if hole.role in PLACE_ROLES:
                place = chosen[hole.name or ""] = next(places)
                text = self.spell(place, scope, depth)
            else:
                text = self.fill_hole(hole.role, substitute(hole.type or Type("None"), plan.bound), inner, depth)
            if hole.name:
                names[hole.name] = text
            line = plan.form[:token.start()].rpartition("\n")[2]
            return text.replace("\n", "\n" + " " * (len(line) - len(line.lstrip())))

        text = TOKEN.sub(expand, plan.form)
        for hole in later:
            declare(hole, scope)
        return text

    def fill_hole(self, role: str, type_: Type, scope: Scope, depth: int) -> str:
        if role == "caught":
            scope = replace(scope, result=None, is_async=False)
        if role in VALUE_ROLES:
            return self.expression(type_, scope, min(depth, 2) - 1 + (depth > 1 and self.chance(0.3)), role)
        if role in ("body", "loop"):
            inner = scope.nested()
            inner.loops += role == "loop"
            inner.can_break |= role == "loop"
            return self.block(inner, depth - 1, self.random.randint(1, 2))
        if role == "index":
            variables = [place.form for place in scope.places if place.type.kind == "Index"]
            computed = [f"{self.expression(Type('int'), scope, 1)} % 2 - 1"] if depth > 0 and self.chance(0.3) else []
            return self.random.choice(["0", "-1", *variables * 3, *computed])
        if role == "key":
            return '"s1"' if type_.kind == "str" else "1" + type_.kind.removeprefix("int")
        if role == "digit":
            return str(self.random.randrange(6))
        return str(type_) if role == "type" else ""

    def spell(self, place: Place, scope: Scope, depth: int) -> str:
        return place.form if place.is_whole else self.fill(Plan(place.form, {}), scope, depth - 1)

    @staticmethod
    def can_start_variable(place: Place) -> bool:
        """A `mut` parameter cannot be given another name, and another name for a static is no copy."""
        return not place.is_whole or place.access not in ("marked", "static", "alias")

    def expression(self, type_: Type, scope: Scope, depth: int, role: str = "value") -> str:
        places = [place for place in scope.places if place.type == type_ and type_.kind not in UNSTORABLE]
        if places and self.chance(0.45 if depth > 0 else 0.85):
            place = self.recent(places)
            is_held = place.is_whole and place.access == "marked" and role != "arg"
            must_copy = is_held or (role == "init" and not self.can_start_variable(place))
            text = self.spell(place, scope, depth)
            return f"same({text})" if must_copy else f"‹{text}›"
        own = self.matching(self.expressions, type_)
        conversions = self.matching(CONVERSIONS, type_)
        if depth > 0:
            calls = self.matching(self.calls, type_) * 3 if scope.loops < 2 else []
            general = self.matching(self.random.sample(EXTRACTIONS, len(EXTRACTIONS) // 2), type_)
            general += self.matching(RISKS, type_) if self.chance(0.03) else []
            candidates = self.shuffled(own * 2 + conversions * 2 + calls + general)
        else:
            candidates = self.shuffled(own[:1] * (type_.kind != "Result") + conversions)
        for form, bound in candidates:
            if plan := self.plan(form, bound, scope) if depth > 0 else Plan(form, bound):
                text = self.fill(plan, scope, depth)
                if (form, bound) in conversions:
                    is_direct = role in ("to", "init") and not form.startswith("`")
                    return text if is_direct or role == "to" else f"same[{type_}]({text})"
                return text if type_.kind in UNSTORABLE else f"‹{text}›"
        return self.expression(type_, scope, 0, role)

    @staticmethod
    def matching(table: list[tuple[Type, str]], type_: Type) -> list[tuple[str, Bindings]]:
        return [(form, bound) for result, form in table if (bound := unify(result, type_, {})) is not None]

    def write(self, form: str, scope: Scope, depth: int) -> str | None:
        plan = self.plan(form, {}, scope)
        return self.fill(plan, scope, depth) if plan else None

    def types_within(self, whole: Type) -> list[Type]:
        parts = [*whole.arguments, *(part for _, part in fields_of(whole, self.fields))]
        return [whole, *(inner for part in parts for inner in self.types_within(part))]

    def variable(self, type_: Type, scope: Scope) -> str:
        parts = self.types_within(type_)
        scope.types += [part for part in parts if part not in scope.types and part.kind not in UNSTORABLE]
        return self.fill(Plan("mut $x: `type A` = `init A``then; mut $x: A`", {"A": type_}), scope, 1)

    def write_with_variable(self, form: str, scope: Scope, depth: int) -> str | None:
        """Declares the first place that the form needs if there is none, or rare forms would stay rare."""
        if text := self.write(form, scope, depth):
            return text
        wanted = [hole.type for hole in holes_of(form) if hole.role in PLACE_ROLES and hole.type]
        plan = Plan(form, {})
        if not wanted or wanted[0].kind == "Index" or any(hole.role == "returns" for hole in holes_of(form)):
            return None
        if not all(self.settle(plan, "value", Type(letter), scope) for letter in variables_in(wanted[0])):
            return None
        variable = self.variable(substitute(wanted[0], plan.bound), scope)
        return f"{variable}\n{self.write(form, scope, depth) or 'pass'}"

    def statement(self, scope: Scope, depth: int) -> str:
        """One of depth 2 holds only simple statements."""
        tables = [DECLARATIONS, CHANGES, EXITS, self.call_statements * (scope.loops < 2), self.branches, LOOPS]
        weights = [2, 7, 3, 2, *[4 * (depth > 1)] * 2]
        write = self.write_with_variable if depth > 1 and self.chance(0.6) else self.write
        while True:
            for form in self.shuffled(self.random.choices(tables, weights)[0]):
                if (depth > 1 or "`body" not in form) and (text := write(form, scope, max(depth, 2))):
                    return text

    def block(self, scope: Scope, depth: int, length: int) -> str:
        statements = []
        shared, outer = scope.shared(), len(scope.places)
        for form in self.shuffled(CHANGES) if shared.places and self.chance(0.7) else []:
            if "`body" not in form and (plan := self.plan(form, {}, shared)) and plan.places:
                statements.append(self.fill(plan, scope, 2))
                break
        statements += [self.statement(scope, depth) for _ in range(length - len(statements))]
        # What is not shown may be moved at its last use.
        own = [place for place in scope.places[outer:] if place.is_whole and place.type.kind not in UNSTORABLE]
        return "\n".join(statements + [f"show({place.form})" for place in own if self.chance(0.7)])
