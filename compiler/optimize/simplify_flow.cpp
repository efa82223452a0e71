#include <algorithm>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

using ir::Op;

struct Jump {
  Op op;
  uint32_t label;
  bool operator==(const Jump&) const = default;
};
/// The jump that would have the same effect as arriving at some point, if there is one.
using Onward = std::optional<Jump>;

class FlowSimplifier {
 public:
  explicit FlowSimplifier(const ir::Body& body) : labels_(body.label_count) {}

  /// Tells whether control can reach the end of the block.
  bool simplify(ir::Block& block, Onward onward) {
    if (block.empty()) return true;
    ir::Block input = std::exchange(block, {});
    block.reserve(input.size());
    return move_block(input, onward, block);
  }

 private:
  struct Label {
    Onward replacement;  ///< For a Break.
    bool broken = false;
    bool continued = false;
  };

  Onward jump_of(const ir::Statement& statement) const {
    if (statement.op != Op::Break && statement.op != Op::Continue) return std::nullopt;
    Onward replacement = statement.op == Op::Break ? labels_[statement.index].replacement : std::nullopt;
    return replacement.value_or(Jump{statement.op, statement.index});
  }

  bool move_block(ir::Block& input, Onward onward, ir::Block& output) {
    for (size_t i = 0; i < input.size(); ++i) {
      if (!move_statement(input[i], i + 1 == input.size() ? onward : jump_of(input[i + 1]), output)) return false;
    }
    return true;
  }

  bool move_statement(ir::Statement& statement, Onward onward, ir::Block& output) {
    if (statement.op == Op::If || statement.op == Op::Switch) return move_branch(statement, onward, output);
    if (ir::has_label(statement.op)) return move_labelled(statement, onward, output);
    if (statement.op == Op::Next) simplify(statement.blocks[0], std::nullopt);
    if (Onward jump = jump_of(statement)) {
      if (jump == onward) return true;
      statement.op = jump->op;
      statement.index = jump->label;
      (jump->op == Op::Break ? labels_[jump->label].broken : labels_[jump->label].continued) = true;
    }
    output.push_back(std::move(statement));
    return !ir::is_jump(output.back().op);
  }

  bool move_branch(ir::Statement& branch, Onward onward, ir::Block& output) {
    size_t open_arms = 0;
    ir::Block* open_arm = nullptr;
    for (ir::Block& arm : branch.blocks) {
      if (open_arms == 0 && &arm == &branch.blocks.back() && branch.blocks.size() > 1) {
        ir::Block rest = std::exchange(arm, {});
        output.push_back(std::move(branch));
        return move_block(rest, onward, output);
      }
      if (!simplify(arm, onward)) continue;
      ++open_arms;
      open_arm = &arm;
    }
    ir::Block rest = open_arms == 1 ? std::exchange(*open_arm, {}) : ir::Block();
    bool is_empty = std::ranges::all_of(branch.blocks, &ir::Block::empty);
    if (!is_empty || branch.blocks.empty() || reads_can_fail(branch)) output.push_back(std::move(branch));
    append(output, std::move(rest));
    return open_arms > 0;
  }

  bool move_labelled(ir::Statement& statement, Onward onward, ir::Block& output) {
    Label& label = labels_[statement.index];
    ir::Block& inside = statement.blocks[0];
    if (statement.op == Op::Block && onward) {
      label.replacement = onward;
      return move_block(inside, onward, output);
    }
    bool ends = simplify(inside, Jump{statement.op == Op::Block ? Op::Break : Op::Continue, statement.index});
    if (statement.op == Op::Loop && !ends && !label.continued) statement.op = Op::Block;
    bool is_left = label.broken || statement.op == Op::ForRange || (statement.op == Op::Block && ends);
    if (statement.op == Op::Block && !label.broken)
      append(output, std::move(inside));
    else
      output.push_back(std::move(statement));
    return is_left;
  }

  std::vector<Label> labels_;
};

}  // namespace

void simplify_flow(ir::Body& body) { FlowSimplifier(body).simplify(body.statements, std::nullopt); }

}  // namespace incan::optimize
