#include <algorithm>

#include "compiler/ir/scalars.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

using ir::Literal;
using ir::Op;

constexpr size_t kLongestFoldedText = 1024;

std::optional<Literal> join(const std::vector<ir::Operand>& pieces) {
  std::string text;
  for (const ir::Operand& piece : pieces) text += std::get<std::string>(std::get<ir::Constant>(piece).value);
  if (text.size() > kLongestFoldedText) return std::nullopt;
  return text;
}

}  // namespace

std::optional<Literal> fold_constants(const ir::Program& program, const ir::Statement& statement, ir::TypeId result) {
  auto is_constant = [](const ir::Operand& operand) { return std::holds_alternative<ir::Constant>(operand); };
  if (statement.operands.empty() || !std::ranges::all_of(statement.operands, is_constant)) return std::nullopt;
  const auto& a = std::get<ir::Constant>(statement.operands.front());
  const auto& b = std::get<ir::Constant>(statement.operands.back());
  if (statement.op == Op::Concat) return join(statement.operands);
  if (statement.op > Op::Cast) return std::nullopt;
  return ir::fold(statement.op, program.types[a.type].kind, program.types[result].kind, a.value, b.value).value;
}

}  // namespace incan::optimize
