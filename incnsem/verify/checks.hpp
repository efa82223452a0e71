#pragma once

#include <optional>
#include <string_view>

#include "incnsem/bytecode.hpp"

// The verifier's stages, in the order they run. Each relies on those before it, and throws a Fault.
namespace incan::incnsem::checks {

struct Fault {
  std::string reason;
  std::optional<uint32_t> position;  ///< Of the instruction at fault.
};

inline void require(bool condition, std::string_view reason) {
  if (!condition) throw Fault{std::string(reason)};
}

bool fits_its_type(const TypeTable& types, const Constant& constant);
/// Types, constants, statics and the entry.
void check_tables(const Module& module);
/// Registers, parameters, result and inlined frames.
void check_header(const Module& module, const Function& function);
void check_origin(const Module& module, const Location& location, InlinedId frame, size_t frame_count);
/// All that can be said of one instruction alone: form, indices, types, modes and overlap.
void check_instruction(const Module& module, const Function& function, const Instruction& instruction);
/// Reachability, and which registers are full where.
void check_flow(const Module& module, const Function& function);

inline Passing passing_of(const Function& function, Register id) {
  return id.index < function.parameters.size() ? function.parameters[id.index] : Passing::Owned;
}

inline bool is_owning(const Module& module, const Function& function, Register id) {
  return module.types.is_managed(function.registers[id.index]) && passing_of(function, id) == Passing::Owned;
}

}  // namespace incan::incnsem::checks
