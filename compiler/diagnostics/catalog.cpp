#include "compiler/diagnostics/catalog.hpp"

#include <algorithm>
#include <cctype>

namespace incan {
namespace {

constexpr CatalogEntry kCatalog[] = {
    {"INCAN-P0001", "Syntax error", "parse", "The text does not follow Incan's grammar.",
     "Incan looks like Python but is a smaller language: every block is indented below its header, every function "
     "states its types, and a module holds only declarations. The parser goes on with the next line after a mistake, "
     "so one run lists them all.",
     "def double(n: int):\n    return n * 2\n", "A missing `:`, bracket or result type, or a construct from Python.",
     "Follow the hint under the message; here, write `-> int` before the `:`."},
    {"INCAN-T0001", "Type error", "typecheck", "The program breaks a rule about names, types or mutation.",
     "This code covers every error of the checker that has no code of its own: an unknown name, a value of the wrong "
     "type, a call that does not fit its function, a change to something immutable, a `match` that misses a case.",
     "def main() -> None:\n    count = 0\n    count = 1\n", "A misspelt name, a missing conversion or a missing `mut`.",
     "Follow the hint under the message; here, declare `mut count = 0`."},
    {"INCAN-T0101", "Unreachable code", "typecheck", "A statement follows a `return`, and so never runs.",
     "This is a warning: the program still builds and runs.",
     "def main() -> None:\n    return\n    println(\"never\")\n", "A `return` that was meant to be inside an `if`.",
     "Remove the statement, or move it above the `return`.", "warning"},
    {"INCAN-T0102", "Change through an immutable `self`", "typecheck",
     "A method changes its receiver but takes plain `self`.",
     "A method may assign to a field, or call something that changes one, only if its receiver is `mut self`. Callers "
     "can then see from the signature that their value changes.",
     "class Counter:\n    count: int\n\n    def bump(self) -> None:\n        self.count += 1\n",
     "`mut` is missing before `self`.", "Declare the receiver as `mut self`."},
    {"INCAN-T0103", "Value has no Display", "typecheck", "A value is printed, but its type has no text form.",
     "`print`, `str(x)` and `{x}` need Display. A model, class, enum or newtype gets it from `__str__` or "
     "`@derive(Display)`. Unions, bytes, functions and generators have none.",
     "model Point:\n    x: int\n\ndef main() -> None:\n    println(Point(x=1))\n",
     "Printing a declared type as Python would.",
     "Show its structure with `f\"{value:?}\"`, define `__str__`, or narrow the union first."},
    {"INCAN-T0104", "Missing type arguments", "typecheck", "A generic builtin type is written without its arguments.",
     "`list`, `dict`, `set`, `Option` and the like are not types by themselves: they need the type of what they hold.",
     "def size(items: list) -> int:\n    return len(items)\n", "An annotation in Python's style.",
     "Write `list[int]`, or make the function generic: `def size[T](items: list[T])`."},
    {"INCAN-T0109", "Operator needs a bound", "typecheck", "`/`, `//`, `%` or `**` is applied to a type parameter.",
     "The meaning and result of these operators depend on the kind of number, so they are not inferred for an "
     "unbounded type parameter as `+`, `-` and `*` are.",
     "def rest[T](a: T, b: T) -> T:\n    return a % b\n", "A generic function that is meant for numbers only.",
     "Use a concrete type, or bound the parameter by a trait that has the operator's method."},
    {"INCAN-T0110", "Receiver written as a reference", "typecheck", "A method decorator writes its receiver with `&`.",
     "A decorator sees a method as a function whose first parameter is the owner: `(Owner, …) -> R`, or "
     "`(mut Owner, …) -> R` for `mut self`.",
     "", "A signature in Rust's style.", "Replace `&Owner` by `Owner`, and `&mut Owner` by `mut Owner`."},
    {"INCAN-T0111", "Reserved name", "typecheck", "A name starts with `__incan_`.",
     "That prefix is kept for names that the compiler makes. The one exception is the static method `__incan_new`.",
     "def __incan_helper() -> None:\n    pass\n", "A name copied from generated code.", "Choose another name."},
    {"INCAN-T0113", "Field cannot be copied or shown", "typecheck", "A field or payload lacks Clone or Debug.",
     "Every model, class and enum can be copied and shown with `{x:?}`, so everything in it must allow both. "
     "Generators and task handles do not.",
     "model Feed:\n    items: Generator[int]\n", "Storing a generator or a task handle in a declared type.",
     "Store the collected values, or keep the handle in a local variable."},
    {"INCAN-T0114", "Key cannot be hashed", "typecheck", "A dict key or set element lacks Eq or Hash.",
     "Floats, sets and dicts have neither. A declared type has them only if it derives them; tuples, lists, `Option` "
     "and `Result` have them if their contents do.",
     "def main() -> None:\n    seen = {1.5}\n", "A float key, or a type without the derives.",
     "Add `@derive(Eq, Hash)` to the type, or use an integer or a string as the key."},
    {"INCAN-T0115", "Not a task", "typecheck", "A function that starts or times a task is given something else.",
     "`spawn`, the timeouts and `arm` take a call of an async function, written in place.", "",
     "Passing the function's name, or a future stored in a variable.", "Write the call itself: `spawn(work())`."},
    {"INCAN-T0116", "Unsupported method decorator", "typecheck", "A method's decorators cannot be resolved statically.",
     "A decorator on a method must be a private function of the same module that returns either its argument or a "
     "named function.",
     "", "A decorator that is public, is imported or returns a closure.",
     "Move the wrapper into a named function of this module, and return that."},
    {"INCAN-T0117", "Argument cannot be changed", "typecheck",
     "A call changes a `mut` parameter, but its argument is not a mutable place.",
     "The caller sees such a change, so the argument must be a `mut` variable or parameter, `mut self`, a field of one "
     "of those, or a temporary. An immutable variable, an element, a static or a loop variable will not do.",
     "def fill(mut items: list[int]) -> None:\n    items.append(1)\n\ndef main() -> None:\n    items = [0]\n"
     "    fill(items)\n",
     "The variable was declared without `mut`.",
     "Declare it with `mut`; for an element, copy it to a `mut` variable and store it back after the call."},
    {"INCAN-T0118", "Lookup would copy a handle", "typecheck",
     "`get` is called on a dict whose values cannot be copied.",
     "`get` returns a copy of the value, and generators, task handles and channel receivers can only move.", "",
     "A dict of task handles or generators.", "Keep the handles in a list, and take them out with a loop."},
    {"INCAN-T0119", "Handles used after a loop took them", "typecheck",
     "A list of task handles is used again after a loop, or the loop cannot empty it.",
     "A loop that awaits or passes on each handle moves it out of the list. The list must be a local variable, and is "
     "gone afterwards.",
     "", "Looping twice over one list of handles.", "Collect the results in the first loop, and use those."},
    {"INCAN-T0130", "Former name is still a field", "typecheck",
     "`renamed_from` names a field that the model still has.", "Old data under that name could belong to either field.",
     "model User:\n    name: str\n    title [renamed_from=\"name\"]: str\n", "The old field was not removed.",
     "Remove the old field, or the `renamed_from`."},
    {"INCAN-T0131", "Former name is repeated", "typecheck", "Two `renamed_from` entries give the same name.",
     "Old data under that name could belong to either field.",
     "model User:\n    first [renamed_from=\"name\"]: str\n    last [renamed_from=\"name\"]: str\n",
     "Metadata copied from one field to another.", "Keep the former name on one field only."},
    {"INCAN-I0001", "Import failure", "import", "A module or one of its names cannot be imported.",
     "`a.b` is a/b.incn, a/b/mod.incn or a/b/__init__.incn, sought beside the importing file and then in the source "
     "root. A module exports its `pub` declarations and the names that it took with `from … import`.",
     "from nowhere import thing\n", "A misspelt path, or a declaration that is not `pub`.",
     "Correct the path, or mark the declaration `pub`."},
    {"INCAN-I0103", "Feature is off", "import", "An imported name exists only under a feature that is not active.",
     "What stands under `when feature(\"name\"):` is part of its module only while the package has that feature.", "",
     "The feature is not among the project's defaults.",
     "Pass `--features name`, or list it under `default` in `[project.features]`."},
    {"INCAN-C0001", "Command or project error", "tooling", "The command could not do its work.",
     "The fault lies outside the program's source: in the command line, the manifest or the file system.", "",
     "A missing file, an unknown feature, or a faulty loaf.toml.", "Correct what the message names."},
    {"INCAN-R988-UNSUPPORTED", "Not supported by this toolchain", "typecheck",
     "The program may be valid Incan, but uses something that this toolchain does not run.",
     "Rust interop, C bindings and library vocabularies depend on the reference toolchain. They are refused before the "
     "program starts, and no other backend is tried.",
     "from rust::std::time import Instant\n", "A `rust::` import.",
     "Use the standard library instead, or build with the reference toolchain."},
    {"INCAN-U0001", "Unknown diagnostic code", "unknown", "The catalog has no such code.",
     "A code looks like `INCAN-T0001`, and stands in brackets at the start of each diagnostic.", "", "A misspelt code.",
     "Copy the code from the diagnostic."},
};

constexpr std::string_view kPrefix = "INCAN-";

constexpr std::string_view public_code(Code code) {
  switch (code) {
    case Code::Lexical:
    case Code::Syntax: return "P0001";
    case Code::Type: return "T0001";
    case Code::Unreachable: return "T0101";
    case Code::ImmutableSelf: return "T0102";
    case Code::NoDisplay: return "T0103";
    case Code::MissingTypeArguments: return "T0104";
    case Code::GenericOperator: return "T0109";
    case Code::ReferenceReceiver: return "T0110";
    case Code::ReservedName: return "T0111";
    case Code::FieldNotClonable: return "T0113";
    case Code::KeyNotHashable: return "T0114";
    case Code::NotATask: return "T0115";
    case Code::MethodDecoratorChain: return "T0116";
    case Code::MarkedArgument: return "T0117";
    case Code::UncopyableLookup: return "T0118";
    case Code::HandlesReused: return "T0119";
    case Code::RenamedFromLiveField: return "T0130";
    case Code::RenamedFromRepeated: return "T0131";
    case Code::Import: return "I0001";
    case Code::InactiveFeature: return "I0103";
    case Code::Tooling: return "C0001";
    case Code::Unsupported: return "R988-UNSUPPORTED";
  }
  return "U0001";
}

}  // namespace

std::span<const CatalogEntry> catalog() { return kCatalog; }

const CatalogEntry& catalog_entry(Code code) { return *find_catalog_entry(public_code(code)); }

const CatalogEntry& unknown_code_entry() { return *find_catalog_entry("U0001"); }

const CatalogEntry* find_catalog_entry(std::string_view code) {
  std::string wanted(code);
  std::ranges::transform(wanted, wanted.begin(), [](unsigned char c) { return std::toupper(c); });
  if (!wanted.starts_with(kPrefix)) wanted.insert(0, kPrefix);
  const auto* entry = std::ranges::find(kCatalog, wanted, &CatalogEntry::code);
  return entry == std::end(kCatalog) ? nullptr : entry;
}

}  // namespace incan
