#pragma once

#include "compiler/lower/frame.hpp"

namespace incan::lower {

/// Whether the pattern binds a variable through which the matched place is changed.
bool has_view(const Frame& frame, sem::PatternId id);

/// Declares the variables of an irrefutable pattern in the current scope.
void bind_pattern(Frame& frame, sem::PatternId id, const Item& item);

void lower_let(Frame& frame, const sem::Expr& expr);
void lower_match(Frame& frame, const sem::Expr& expr, Destination destination);

}  // namespace incan::lower
