#pragma once

#include <doctest/doctest.h>

#include "incnsem/verifier.hpp"
#include "test/unit/incnsem/sample_module.hpp"
#include "vm/vm.hpp"

namespace incan::vm::testing {

using namespace incnsem::testing;
using incnsem::Instruction;
using incnsem::Intrinsic;
using incnsem::Opcode;
using incnsem::Operand;
using incnsem::Passing;
using incnsem::Place;
using incnsem::TypeId;
using incnsem::TypeKind;

struct Capture : Writer {
  std::string text;
  std::optional<std::string> write(std::string_view bytes) override {
    text += bytes;
    return std::nullopt;
  }
};

inline Instruction intrinsic(Intrinsic which, Place target, std::vector<Operand> operands) {
  return op(Opcode::Intrinsic, std::move(target), std::move(operands), static_cast<uint32_t>(which));
}
inline Instruction print(Operand text) { return intrinsic(Intrinsic::PrintLine, {}, {std::move(text)}); }
inline incnsem::Step element(uint32_t position) { return at(incnsem::Step::Kind::Element, position); }

/// A module written by hand, whose last function is `main`.
struct Program : Sample {
  /// `(int) -> None`, which prints its argument.
  uint32_t show = define({kInt, kStr}, {Passing::Owned},
                         {intrinsic(Intrinsic::ScalarDisplay, r(1), {copy(r(0))}), print(borrow(r(1))), drop(1), done});

  Operand number(int64_t value) { return constant({kInt, Int128{value}}); }
  uint32_t next_function() const { return functions.size(); }

  uint32_t define(std::vector<TypeId> registers, std::vector<Passing> parameters, std::vector<Instruction> code,
                  TypeId result = kUnit) {
    incnsem::Function& function = add(std::move(registers), std::move(parameters), std::move(code));
    function.name = function.identity;
    function.result = result;
    function.generator = types[result].kind == TypeKind::Generator;
    return functions.size() - 1;
  }

  Outcome run(Writer& out, const Options& options = {}) {
    entry.main = incnsem::FunctionId(functions.size() - 1);
    if (const auto fault = incnsem::verify(*this)) FAIL(*fault);
    return vm::run(*this, out, out, options);
  }

  /// What the program prints, then its failure's message. Nothing may leak.
  std::string output() {
    Capture out;
    const Outcome outcome = run(out);
    CHECK(outcome.leaked_values == 0);
    return out.text + (outcome.failure ? outcome.failure->message : "");
  }
};

}  // namespace incan::vm::testing
