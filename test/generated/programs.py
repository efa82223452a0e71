"""Whole programs: a few statics, functions and methods, and a body that calls them and shows what became of all."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, replace
from functools import cache

from scope import Scope
from type_terms import UNSTORABLE, Type, parse, substitute
from world import BASICS, PROGRAMS, World, construction
from writer import Writer

NONE = Type("None")
ITEM = Type("Item")
UNMARKED = ("int", "float", "bool")
PROPAGATIONS = [
    "show(`WRAPPED`?)",
    "`set A` = first(`arg A`, `WRAPPED`?)",
    "`set list[A] as $p` = pushed(`$p`, first(`arg A`, `WRAPPED`?))",
    "for $x in `view list[A]`:\n    `loop; view $x: A`\n    show(`WRAPPED`?)",
    "show([first($x, `WRAPPED`?) for $x in `list[A]`])",
]
FAILURES = [
    ("IndexError", "`set A` = [`A`][1]"),
    ("IndexError", "`write list[A]`[9] = `to A`"),
    ("IndexError", "`set list[A] as $p` = pushed(`$p`, `$p`[9])"),
    ("IndexError", "`set A as $p` = show_and_fail(`$p`)"),
    ("IndexError", "mut $x = `set list[A] as $p``copy $p`\n$x.append(`arg A`)\n$x[9] = `to A`\n$p = $x"),
    ("IndexError", "`write dict[K, list[A]] as $p`[`key K as $k`] = `$p`.get($k, []) + [show_and_fail(`A`)]"),
    ("KeyError", "`set A` = {1: `A`}[2]"),
    ("ZeroDivisionError", "`set list[int] as $p` = `$p` + [`int` // note(0)]"),
    ("ValueError", '`set int` += int("x" + `str`)'),
    ("AssertionError", "assert note(`int`) > 999"),
]


@dataclass
class Signature:
    """A parameter list, as its declaration and as the form of the arguments of a call."""

    parameters: list[str]
    arguments: list[str]


def indented(*parts: str) -> str:
    return textwrap.indent("\n".join(parts), "    ")


class ProgramWriter(Writer):
    def __init__(self, world: World, seed: int) -> None:
        super().__init__(world, seed)
        self.seed = seed
        self.is_async = False
        # Few types make for much aliasing.
        self.subjects = self.random.sample(world.types[len(BASICS) - 2:], 3)
        around = [type_ for subject in self.subjects for type_ in self.types_within(subject)]
        wrappers = [type_ for type_ in world.types if type_.kind in ("Option", "Result")]
        self.types = [*map(parse, BASICS), *self.subjects, *around, *self.shuffled(wrappers)[:1]]
        self.types += [part for type_ in self.types for part in self.types_within(type_) if part not in self.types]
        self.globals = Scope(None, self.types, [])

    def global_name(self, stem: str) -> str:
        return f"{self.new_name(stem)}_{self.seed}"

    def scope_for(self, result: Type) -> Scope:
        return Scope(result, self.types + [result] * (result.kind not in UNSTORABLE), list(self.globals.places))

    def static(self) -> str:
        name, type_ = self.global_name("S"), self.random.choice(self.subjects)
        value = self.expression(type_, Scope(None, self.types, []), 0, "to")
        self.globals.declare("static", name, type_, self.fields)
        self.call_statements.append(f"mut $x = {name}`then; alias $x: {type_}`")
        self.calls += [(type_, f"replace_{name}(`to {type_}`)")] * 2
        body = indented(f"old = same({name})", f"{name} = value", "return old")
        return f"static {name}: {type_} = {value}\n\ndef replace_{name}(value: {type_}) -> {type_}:\n{body}"

    def parameters(self, scope: Scope, types: list[Type], odds_of_mut: float) -> Signature:
        signature = Signature([], [])
        for type_ in types:
            name, is_mut = self.new_name("p"), self.chance(odds_of_mut)
            access = "let" if not is_mut else "mut" if type_.kind in UNMARKED else "marked"
            scope.declare(access, name, type_, self.fields)
            signature.parameters.append(f"{'mut ' * is_mut}{name}: {type_}")
            pattern = substitute(type_, {ITEM.kind: Type("A")})
            signature.arguments.append(f"`{'lend' if access == 'marked' else 'arg'} {pattern}`")
        return signature

    def some_subjects(self) -> list[Type]:
        return self.random.choices(self.subjects, k=self.random.randint(1, 2))

    def some_result(self) -> Type:
        result = self.random.choice([*self.subjects, Type("int")])
        shape = self.random.choice(["A", "A", "None", "Result[A, str]", "Result[A, str]", "Option[A]"])
        return result if result.kind == "Either" else substitute(parse(shape), {"A": result})

    def definition(self, name: str, signature: Signature, scope: Scope, *ending: str) -> str:
        """`ending` is forms."""
        body = [self.block(scope, self.random.choice([1, 2, 2, 3]), self.random.randint(1, 2))]
        if scope.result and scope.result.kind in ("Option", "Result"):
            ending += (self.random.choice(PROPAGATIONS).replace("WRAPPED", str(scope.result)),)
        if scope.result and scope.result.kind not in ("None", "Generator"):
            ending += (f"return `to {scope.result}`",)
        body += [self.write(form, scope, 2) or "pass" for form in ending]
        return f"def {name}({', '.join(signature.parameters)}) -> {scope.result}:\n{indented(*body)}"

    def offer(self, callee: str, signature: Signature, result: Type, closing: str = "") -> None:
        call = f"{callee}({', '.join(signature.arguments)}){closing}"
        self.calls.append((result, call))
        if result.kind != "Generator" and "type A" not in call:
            self.calls.append((Type("A"), f"first(`arg A`, {call})"))
        shown = {"None": call, "Generator": f"for $x in {call}:\n    show($x)"}.get(result.kind, f"show({call})")
        self.call_statements.append(shown)
        # Passes a place and assigns the result to it.
        if f"`arg {result}`" in call:
            self.call_statements.insert(0, f"`set {result} as $p` = " + call.replace(f"`arg {result}`", "`$p`", 1))

    def function(self) -> str:
        name, result = self.global_name("f"), self.some_result()
        scope = self.scope_for(result)
        signature = self.parameters(scope, self.some_subjects(), 0.5)
        ending = []
        if self.chance(0.25):
            given, gives = self.random.choices(self.types, k=2)
            scope.declare("let", "callback", Type("Fn", (given, gives)), self.fields)
            signature.parameters.append(f"callback: ({given}) -> {gives}")
            signature.arguments.append(f"($x) => `closure {gives}; let $x: {given}`")
            ending.append(f"show(callback(`to {given}`))")
        elif self.chance(0.25):
            signature.parameters.append("depth: int")
            ending.append(f"if depth > 0:\n    {name}({', '.join(signature.arguments)}, depth - 1)\n    `body`")
            signature.arguments.append("2")
        text = self.definition(name, signature, scope, *ending)
        self.offer(name, signature, result)
        return text

    def coroutine(self) -> str:
        name, result = self.global_name("a"), self.some_result()
        scope = self.scope_for(result)
        scope.is_async = self.is_async = True
        signature = self.parameters(scope, self.some_subjects(), 0.5)
        text = self.definition(name, signature, scope, "`set A` = await later(`arg A`)")
        self.offer(f"`awaiting`(await {name}", signature, result, ")")
        return "async " + text

    def closure_maker(self) -> str:
        name, (given, gives) = self.global_name("m"), self.random.choices(self.types, k=2)
        scope = self.scope_for(Type("Fn", (given, gives)))
        signature = self.parameters(scope, self.some_subjects(), 0)
        body = self.write(f"`body`\nreturn ($x) => `closure {gives}; let $x: {given}`", replace(scope, result=None), 2)
        self.call_statements.append(
            f"$f = {name}({', '.join(signature.arguments)})`then; let $f: Fn[{given}, {gives}]`\n"
            f"`set A` = `to A`\nshow($f(`to {given}`))"
        )
        return f"def {name}({', '.join(signature.parameters)}) -> {scope.result}:\n{indented(body or '')}"

    def generator(self) -> str:
        name, item = self.global_name("g"), self.random.choice(self.types)
        scope = self.scope_for(Type("Generator", (item,)))
        signature = self.parameters(scope, self.some_subjects(), 0)
        ending = self.random.choice(
            [
                f"yield `to {item}`\n`body`\nyield `to {item}`",
                f"mut $x: {item} = `init {item}`\nfor $i in range(2):\n    yield $x\n    `loop; mut $x: {item}`",
                f"for $x in [`{item}`, `{item}`]:\n    `loop; let $x: {item}`\n    yield $x",
            ]
        )
        text = self.definition(name, signature, scope, ending)
        self.offer(name, signature, Type("Generator", (item,)))
        return text

    def generic(self) -> str:
        name, items = self.global_name("t"), Type("list", (ITEM,))
        result = self.random.choice([ITEM, items, Type("Option", (ITEM,))])
        scope = self.scope_for(result)
        scope.types += [ITEM, items, result] * 4
        signature = self.parameters(scope, [items], 0.5)
        scope.declare("let", "item", ITEM, self.fields)
        signature.parameters.append("item: Item")
        signature.arguments.append("`arg A`")
        self.expressions.insert(0, (ITEM, "item"))
        text = self.definition(f"{name}[Item]", signature, scope)
        self.offer(f"{name}[`type A`]", signature, substitute(result, {ITEM.kind: Type("A")}))
        return text

    def failing(self) -> str:
        """Its caller catches the failure, and goes on with whatever it left in its `mut` parameters."""
        name, scope = self.global_name("e"), self.scope_for(NONE)
        signature = self.parameters(scope, self.some_subjects(), 0.9)
        scope.result = None  # It must not return.
        body = self.block(scope, 2, 2)
        for kind, form in self.shuffled(FAILURES):
            if failure := self.write(form, scope.shared(), 2):
                break
        call = f"assert {name}({', '.join(signature.arguments)}) raises {kind}".replace("`arg ", "`caught ")
        fused = f"set_fuse(`digit` % 3 + 1)\n{call}\nset_fuse(-1)"
        self.call_statements.append(fused if kind == "IndexError" else call)
        return f"def {name}({', '.join(signature.parameters)}) -> None:\n{indented(body, failure or '')}"

    def model(self) -> str:
        own = Type(self.global_name("Own"))
        fields = self.fields[own.kind] = {name: self.random.choice(self.subjects) for name in "ab"}
        self.expressions.append((own, construction(own.kind, fields, "ab")))
        result, is_mut = self.some_result(), self.chance(0.8)
        scope = self.scope_for(result)
        scope.declare("marked" if is_mut else "let", "self", own, self.fields)
        signature = self.parameters(scope, self.some_subjects()[:1], 0.3)
        signature.parameters.insert(0, "mut self" if is_mut else "self")
        method = self.definition("step", signature, scope)
        self.offer(f"`write {own}`.step" if is_mut else f"`{own}`.step", signature, result)
        self.subjects.append(own)
        self.types.append(own)
        members = [f"{name}: {type_}" for name, type_ in fields.items()]
        return f"@derive(PartialEq)\nmodel {own}:\n{indented(*members, method)}"

    def program(self) -> str:
        declarations = [self.static()] if self.chance(0.5) else []
        required = []
        kinds = [self.function, self.function, self.generator, self.generic, self.failing, self.model]
        kinds.append(self.random.choice([self.coroutine, self.closure_maker]))
        for declare in self.random.sample(kinds, 2):
            declarations.append(declare())
            required.append(self.call_statements[-1])
        scope = self.scope_for(NONE)
        scope.result = None  # It must reach its end, where it shows its variables.
        scope.is_async = self.is_async
        body = [self.variable(subject, scope) for subject in self.subjects]
        for form in required:
            body += [self.statement(scope, self.random.choice([2, 2, 3])), self.write(form, scope, 2) or "pass"]
        body.append(self.statement(scope, 2))
        whole = [place for place in scope.places if place.is_whole and place.type.kind not in UNSTORABLE]
        body += [f"show({place.form})" for place in whole if self.chance(0.85)]
        name = f"program_{self.seed}"
        declarations.append(f"{'async ' * self.is_async}def {name}() -> None:\n{indented(*body)}")
        task = f"{name}()" if self.is_async else f"start({name})"
        declarations.append(f"def launch_{self.seed}() -> JoinHandle[None]:\n    return spawn({task})\n")
        return "\n\n".join(declarations)


@cache
def world_numbered(number: int) -> World:
    return World(number)


def program(seed: int) -> str:
    return ProgramWriter(world_numbered(seed // PROGRAMS), seed).program()


def prelude_of(programs: dict[int, str]) -> str:
    return "\n".join(world_numbered(min(programs) // PROGRAMS).declarations)


def source_of(programs: dict[int, str], through_calls: bool = False, imports_prelude: bool = False) -> str:
    """One file that runs programs of one world. `through_calls` passes each of their values through `same`."""
    prelude = prelude_of(programs)
    if imports_prelude:
        names = re.findall(r"(?m)^pub (?:async )?\w+ (\w+)", prelude)
        prelude = f"from std.async.task import JoinHandle\nfrom pub::prelude import {', '.join(names)}\n"
    main = "async def main() -> None:\n" + indented(
        f"for seed, launch in [{', '.join(f'({seed}, launch_{seed})' for seed in programs)}]:",
        "    await attempt(seed, launch)\n",
    )
    text = "\n".join(["from std.async.task import spawn", prelude, *programs.values(), main])
    return text.replace("‹", "same(" if through_calls else "").replace("›", ")" if through_calls else "")
