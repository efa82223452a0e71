#pragma once

#include "compiler/lower/frame.hpp"

// An operand names a place that its statement will read. It is copied early only where evaluating a later operand could
// change what it reads, or the order of failures.
namespace incan::lower {

/// Copies `value` to a temporary if it cannot wait for an expression with these effects.
void keep_value(Frame& frame, ir::Operand& value, TypeId type, Effects later);

/// The operands of an expression in their positions, evaluated in its order. Those for marked parameters are lent.
std::vector<ir::Operand> evaluate_operands(Frame& frame, const sem::Expr& expr);

bool is_concat(const sem::Expr& expr);
/// The strings that a Concat joins, with those of the Concats among them.
std::vector<ir::Operand> evaluate_pieces(Frame& frame, const sem::Expr& concat);

/// Copies each argument that could overlap a lent one.
void separate_from_lent(Frame& frame, std::vector<ir::Operand>& arguments, const std::vector<TypeId>& types);

/// Whether changes through the variable are meant to last.
bool is_changeable(const sem::Local& variable);

}  // namespace incan::lower
