#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// Declares the names that the pattern binds in the current scope.
PatternId check_pattern(BodyContext& cx, ast::PatternId written, TypeId type);

}  // namespace incan::check
