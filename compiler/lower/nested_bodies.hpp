#pragma once

#include "compiler/lower/frame.hpp"

// The expressions that become a body of their own, with the outer variables that they use as first parameters.
namespace incan::lower {

void lower_closure(Frame& frame, const sem::Expr& expr, Destination destination);
void lower_lazy_block(Frame& frame, const sem::Expr& expr, Destination destination);
void lower_catch(Frame& frame, const sem::Expr& expr, Destination destination);

}  // namespace incan::lower
