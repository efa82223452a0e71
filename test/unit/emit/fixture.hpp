#pragma once

#include <doctest/doctest.h>

#include "compiler/emit/emitter.hpp"
#include "compiler/emit/ownership.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/validator.hpp"
#include "incnsem/disassembler.hpp"
#include "incnsem/verifier.hpp"

namespace incan::emit::testing {

using namespace ir;
using incnsem::Intrinsic;
using incnsem::TypeKind;

/// A program under construction, with a few types and callees.
struct Fixture {
  Program program;
  TypeId ints = program.types.intern({TypeKind::List, {}, {kIntType}});
  TypeId pair = program.types.intern({TypeKind::Record, "Pair"});
  TypeId pairs = program.types.intern({TypeKind::List, {}, {pair}});
  TypeId maybe = program.types.intern({TypeKind::Enum, "Option", {ints}});
  TypeId stream = program.types.intern({TypeKind::Generator, {}, {ints}});
  uint32_t size = 0;    ///< `(list[int]) -> int`
  uint32_t same = 0;    ///< `(list[int]) -> list[int]`
  uint32_t extend = 0;  ///< `(mut list[int], list[int]) -> None`

  Fixture() {
    program.types.define(pair, {{ints, ints}});
    program.types.define(maybe, {{}, {ints}});
    size = define("size", kIntType, [&](Builder& b) {
      b.return_value(read(b.compute(Op::Length, kIntType, {read(b.parameter(ints))})));
    });
    same = define("same", ints, [&](Builder& b) { b.return_value(read(b.parameter(ints))); });
    extend = define("extend", kUnitType, [&](Builder& b) {
      const LocalId list = b.parameter(ints, {}, Passing::Lent);
      b.perform(Intrinsic::ListExtend, {lend(place_of(list)), read(b.parameter(ints))});
    });
  }

  /// Returns the unit if control reaches the end.
  template <class Write>
  uint32_t define(const std::string& name, TypeId result, Write write) {
    const FunctionId id = program.functions.add({name, {.name = name, .result = result}});
    Builder builder(program.functions[id].body);
    write(builder);
    builder.return_value(unit_constant());
    return id.index;
  }

  Body& body_of(uint32_t function) { return program.functions[FunctionId(function)].body; }

  incnsem::Module compile() {
    for (const std::string& fault : validate(program)) FAIL(fault);
    infer_ownership(program);
    incnsem::Module module = emit(program, SourceMap());
    if (const auto fault = incnsem::verify(module)) FAIL(*fault, "\n", incnsem::disassemble(module));
    return module;
  }

  /// The verified code of a new function, on one line.
  template <class Write>
  std::string code(TypeId result, Write write) {
    const uint32_t function = define("f" + std::to_string(program.functions.size()), result, write);
    const incnsem::Module module = compile();
    std::string text;
    for (const incnsem::Instruction& instruction : module.functions[function].code) {
      text += (text.empty() ? "" : "; ") + incnsem::disassemble(module, instruction);
    }
    return text;
  }
};

}  // namespace incan::emit::testing
