#pragma once

#include <map>
#include <vector>

#include "incnsem/bytecode.hpp"
#include "vm/interpreter/op.hpp"
#include "vm/values/layout.hpp"

namespace incan::vm {

using incnsem::Passing;

class Store;

struct Parameter {
  const Layout* layout;
  Passing passing;
  Offset offset = 0;
  bool by_address = false;  ///< The frame holds where the value is.

  Offset size() const { return by_address ? kWord : layout->size; }
};

/// Where a caller leaves the arguments, which is where the callee's frame starts. Captures follow the other
/// parameters, since the caller of a closure does not know their size.
struct Signature {
  std::vector<Parameter> parameters;
  Offset argument_bytes = 0;
  Offset capture_bytes = 0;

  static Signature of_function(const Store& store, const incnsem::Function& function);
  static Signature of_function_type(const Store& store, const incnsem::Type& type);
};

/// What an op was made from.
struct Site {
  uint32_t position = 0;  ///< Of the instruction.
  /// The copies that the instruction has taken so far, as a range of `Routine::staged`.
  uint32_t staged_begin = 0;
  uint32_t staged_end = 0;
  bool transfers = false;  ///< The op enters a callee or yields, handing over the instruction's operands.
};

/// A function as one machine runs it. Its code is threaded at the first call.
struct Routine {
  Routine(const Store& store, const incnsem::Module& module, incnsem::FunctionId id);

  const Site& site_of(const Op* op) const { return sites[op - code.data()]; }
  const incnsem::Instruction& instruction_of(const Op* op) const { return function.code[site_of(op).position]; }
  /// What the frame's registers own before an instruction, or after it has handed over its operands.
  const Shape& held(uint32_t position, bool transferred);
  const Shape& held_while_suspended(const Op* resume);

  // A call to a closure reads these, so they come first.
  const Op* closure_entry = nullptr;  ///< Retains the captures that the function owns, then goes on to `entry`.
  Offset frame_bytes = kUnlinkedFrame;
  Signature signature;
  Shape captures;

  const incnsem::Module& module;
  const incnsem::Function& function;
  incnsem::FunctionId id;

  const Op* entry = nullptr;
  std::vector<Op> code;
  std::vector<Site> sites;  ///< One for each op.
  std::vector<Member> staged;
  std::vector<Member> registers;
  std::vector<std::vector<const Op*>> jump_tables;

  // A generator's `entry` only makes the generator, whose own frame runs from `body` to `finish`.
  const Op* body = nullptr;
  const Op* finish = nullptr;
  Offset generator_bytes = 0;
  Shape kept;  ///< The generator's copies of Borrowed and Lent arguments.

 private:
  std::map<std::pair<uint32_t, bool>, Shape> held_;
  Shape nothing_;
};

}  // namespace incan::vm
