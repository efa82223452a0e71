#include "compiler/lower/moves.hpp"

#include <optional>

#include "compiler/ir/walk.hpp"
#include "incnsem/index_set.hpp"

namespace incan::lower {
namespace {

using incnsem::IndexSet;
using ir::Op;

/// One walk in program order. A use inside a loop of a variable from outside it is never the last, so a loop that ends
/// at its head leaves things as it found them.
class MoveFinder {
 public:
  MoveFinder(const Declaration& declaration, ir::Body& body) : declaration_(declaration), at_break_(body.label_count) {
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      if (statement.op == Op::Drop) dropped_.insert(ir::local_of(statement.operands[0]).index);
    });
    if (!dropped_.empty()) run(body.statements, IndexSet());
  }

 private:
  /// The locals that may have been given away, or nothing where control cannot be.
  using Moved = std::optional<IndexSet>;

  static void join(Moved& into, const Moved& other) {
    if (!into) {
      into = other;
    } else if (other) {
      into->unite(*other);
    }
  }

  Moved run(ir::Block& block, Moved moved) {
    for (ir::Statement& statement : std::exchange(block, {})) {
      if (statement.op == Op::Drop) {
        if (moved && moved->contains(ir::local_of(statement.operands[0]).index)) continue;
      } else if (moved) {
        moved = run(statement, std::move(*moved));
      }
      block.push_back(std::move(statement));
    }
    return moved;
  }

  Moved run(ir::Statement& statement, IndexSet moved) {
    ir::for_each_place(statement, [&](const ir::Place& place) {
      if (place.local) moved.erase(place.local.index);
    });
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      ir::LocalId local = ir::local_of(statement.operands[i]);
      bool is_rewritten = statement.target && statement.target->local == local;
      if (local && dropped_.contains(local.index) && !is_rewritten && gives_away(statement, i)) {
        moved.insert(local.index);
      }
    }
    if (statement.op == Op::Break) join(at_break_[statement.index], moved);
    if (ir::is_jump(statement.op)) return std::nullopt;
    Moved after;
    for (ir::Block& block : statement.blocks) join(after, run(block, moved));
    switch (statement.op) {
      case Op::Block: join(after, at_break_[statement.index]); return after;
      case Op::Loop: return at_break_[statement.index];
      case Op::If:
      case Op::Switch: return after;
      default: return moved;
    }
  }

  /// A method only borrows its receiver.
  bool gives_away(const ir::Statement& statement, size_t operand) const {
    if (statement.op == Op::CallCatching || ir::is_lent(statement.operands[operand])) return false;
    if (statement.op != Op::Call) return ir::consumes(statement, operand);
    const auto* callee = std::get_if<sem::Callee>(&declaration_.output.callees[statement.index]);
    return !callee || declaration_.program.functions[callee->function].parameters[operand].name != "self";
  }

  const Declaration& declaration_;
  IndexSet dropped_;
  std::vector<Moved> at_break_;
};

}  // namespace

void remove_drops_of_moved(const Declaration& declaration, ir::Body& body) { MoveFinder(declaration, body); }

}  // namespace incan::lower
