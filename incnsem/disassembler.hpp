#pragma once

#include <string>

#include "incnsem/bytecode.hpp"

// Listings for people to read. They also show code that the verifier would refuse.
namespace incan::incnsem {

std::string disassemble(const Module& module);
std::string disassemble(const Module& module, const Function& function);
/// One line, without position, location or line feed.
std::string disassemble(const Module& module, const Instruction& instruction);

}  // namespace incan::incnsem
