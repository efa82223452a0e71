#include "compiler/emit/operands.hpp"

#include "compiler/ir/walk.hpp"

namespace incan::emit {

ir::Passing passing_of(const ir::Program& program, const ir::Statement& statement, size_t operand) {
  // Copies of a generator share one frame, so advancing it needs no more than a look.
  if (statement.op == ir::Op::Next) return ir::Passing::Borrowed;
  if (ir::is_lent(statement.operands[operand])) return ir::Passing::Lent;
  if (statement.op == ir::Op::Call || statement.op == ir::Op::CallCatching) {
    return program.functions[ir::FunctionId(statement.index)].body.locals[operand].passing;
  }
  return ir::consumes(statement, operand) ? ir::Passing::Owned : ir::Passing::Borrowed;
}

}  // namespace incan::emit
