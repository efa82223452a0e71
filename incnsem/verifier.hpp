#pragma once

#include <optional>
#include <string>
#include <vector>

#include "incnsem/bytecode.hpp"

namespace incan::incnsem {

/// A module with imports can be published or linked, but never run.
enum class Imports : uint8_t { Refused, Allowed };

/// Checks every index, type and ownership rule of bytecode.hpp, in about linear time, and gives the first fault. The
/// module may come from anywhere; one that passes cannot corrupt the VM's memory.
std::optional<std::string> verify(const Module& module, Imports imports = Imports::Refused);

/// The owning registers that are full before an instruction of a verified module, ascending. It takes one pass over
/// the function.
std::vector<Register> held_registers(const Module& module, FunctionId function, uint32_t position);

}  // namespace incan::incnsem
