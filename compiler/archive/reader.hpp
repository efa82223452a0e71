#pragma once

#include "compiler/check/context.hpp"

namespace incan::archive {

/// Adds one of the project's packages to the checked program, once, and gives its root namespace. Reports at
/// `asked_at`, and gives no id, if its archive cannot be read.
sem::ModuleId import_package(check::Context& context, std::string_view name, Span asked_at);

}  // namespace incan::archive
