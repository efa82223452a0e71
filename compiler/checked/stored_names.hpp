#pragma once

#include <span>
#include <string>

#include "compiler/checked/program.hpp"

// Spellings that packages hold, or that decide a layout. Unlike `Program::display`, they must never change.
namespace incan::sem {

/// It depends on no id, and so not on the order of checking. Each of `params` is spelled by its position.
std::string stored_name(const Program& program, TypeId type, std::span<const ParamId> params = {});

/// The types that a function takes and gives.
std::string stored_signature(const Program& program, FunctionId function);

/// The names and types of the fields or variants, in order.
std::string stored_layout(const Program& program, DeclId decl);

/// A short digest of the layouts of a standard type and of all that it holds. It is part of the type's name at run
/// time, so packages baked with different standard libraries can each keep their own form of the type.
std::string edition_of(const Program& program, DeclId decl);

}  // namespace incan::sem
