#pragma once

#include "compiler/check/body_context.hpp"

// Decides which argument goes to which parameter.
namespace incan::check {

/// An argument, and the position of the formal that takes it.
struct BoundArgument {
  Argument argument;
  uint32_t formal = 0;
  size_t setup_before = 0;  ///< How many statements of the setup are written before it.
};

Arguments arguments_of(const ast::Expr& call);
/// In written order. Spreads into fixed parameters are taken apart, with what that needs appended to `setup`. Reports,
/// and gives nothing, if the arguments do not fit.
std::optional<std::vector<BoundArgument>> bind_arguments(BodyContext& cx, const Target& target,
                                                         const Arguments& arguments, Span span, Exprs& setup);
/// Checks arguments that have nowhere to go, for the mistakes inside them.
ExprId abandon(BodyContext& cx, const Arguments& arguments, Span span);

}  // namespace incan::check
