#pragma once

#include "compiler/lower/frame.hpp"

namespace incan::lower {

void lower_loop(Frame& frame, const sem::Expr& expr, Destination destination);
void lower_for(Frame& frame, const sem::Expr& expr);

}  // namespace incan::lower
