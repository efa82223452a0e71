#pragma once

#include <string>

#include "compiler/ir/program.hpp"

namespace incan::ir {

/// The text that `incan inspect ir` shows. Equal programs give equal text.
std::string print(const Program& program);
std::string print(const Program& program, FunctionId function);

std::string_view name_of(Op op);
/// `copy`, `move`, `clone`, `borrow` or `mut_borrow`.
std::string_view name_of(Ownership ownership);

}  // namespace incan::ir
