#include "compiler/rules/capabilities.hpp"

#include <doctest/doctest.h>

#include "compiler/rules/rules.hpp"

namespace incan::rules {
namespace {

using namespace sem;
using enum Derive;

struct Fixture {
  Program program;
  ModuleId module = program.modules.add({"main"});

  TypeId make(TypeKind kind, std::vector<TypeId> arguments) { return program.types.make(kind, std::move(arguments)); }
  DeclId declare(Decl decl) {
    decl.module = module;
    return program.decls.add(std::move(decl));
  }
  bool has(TypeId type, Derive capability) { return supports(program, type, capability); }
};

TEST_CASE_FIXTURE(Fixture, "a container has what its contents have, and names the part that lacks it") {
  const TypeId readings = make(TypeKind::List, {make(TypeKind::Tuple, {kStr, kFloat})});
  CHECK(has(readings, PartialOrd));
  CHECK(support_of(program, readings, Eq).lacking == kFloat);
  const TypeId numbers = make(TypeKind::Set, {kInt});
  CHECK(has(numbers, Eq));
  CHECK(key_support_of(program, make(TypeKind::Option, {numbers})).lacking == numbers);
}

TEST_CASE_FIXTURE(Fixture, "an empty container needs no default for its contents, but a tuple does") {
  const TypeId outcome = make(TypeKind::Result, {kInt, kStr});
  CHECK(has(make(TypeKind::List, {outcome}), Default));
  CHECK_FALSE(has(make(TypeKind::Tuple, {kInt, outcome}), Default));
}

TEST_CASE_FIXTURE(Fixture, "containers print without meeting a Display bound") {
  const TypeId numbers = make(TypeKind::List, {kInt});
  CHECK(is_printable(program, numbers));
  CHECK_FALSE(has(numbers, Display));
  CHECK_FALSE(is_printable(program, kBytes));
  CHECK_FALSE(is_printable(program, program.types.union_of({kInt, kStr})));
  CHECK_FALSE(is_printable(program, make(TypeKind::List, {make(TypeKind::Generator, {kInt})})));
}

TEST_CASE_FIXTURE(Fixture, "an unbounded type parameter has only what can be inferred") {
  const ParamId param = program.params.add({"T"});
  const TypeId type = program.types.param(param);
  CHECK(has(type, Ord));
  CHECK(support_of(program, make(TypeKind::List, {type}), Ord).assumed == std::vector{param});
  CHECK_FALSE(has(type, Display));
  CHECK_FALSE(has(make(TypeKind::List, {type}), Serialize));
}

TEST_CASE_FIXTURE(Fixture, "a derive gives what it implies, for the type arguments that have it") {
  const DeclId key = declare({.type_params = {program.params.add({"T"})}, .derives = {{Ord, {}}}});
  CHECK(has(program.types.nominal(key, {kInt}), Eq));
  CHECK_FALSE(has(program.types.nominal(key, {kInt}), Hash));
  CHECK_FALSE(has(program.types.nominal(key, {kFloat}), Eq));
}

TEST_CASE_FIXTURE(Fixture, "an enum compares by itself only while its payloads are plain data") {
  const TypeId plain = program.types.nominal(declare({.kind = DeclKind::Enum, .variants = {{.payload = {kFloat}}}}));
  const TypeId nested = program.types.nominal(declare({.kind = DeclKind::Enum, .variants = {{.payload = {plain}}}}));
  CHECK(has(plain, PartialEq));
  CHECK_FALSE(has(plain, Eq));
  CHECK_FALSE(has(nested, PartialEq));
}

TEST_CASE_FIXTURE(Fixture, "a newtype that mentions itself with growing arguments still gets an answer") {
  const ParamId param = program.params.add({"T"});
  const DeclId nest = declare({.kind = DeclKind::Newtype, .type_params = {param}});
  const TypeId deeper = program.types.nominal(nest, {make(TypeKind::List, {program.types.param(param)})});
  program.decls[nest].fields.push_back({.type = make(TypeKind::Option, {deeper})});
  CHECK(has(program.types.nominal(nest, {kInt}), Clone));
  CHECK_FALSE(has(program.types.nominal(nest, {make(TypeKind::Generator, {kInt})}), Clone));
}

}  // namespace
}  // namespace incan::rules
