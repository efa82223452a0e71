#include "compiler/emit/liveness.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "compiler/ir/holders.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::emit {
namespace {

using incnsem::TypeId;
using incnsem::TypeKind;
using ir::Op;

using Statements = std::unordered_set<const ir::Statement*>;

/// Finds the Drops of scoped locals that were written on every path. Any other Drop cannot keep its local waiting,
/// since a register's state is static; that value goes at its last use.
class DropFinder {
 public:
  DropFinder(const ir::Body& body, const IndexSet& scoped) : scoped_(scoped), at_break_(body.label_count) {
    IndexSet parameters;
    for (uint32_t i = 0; i < body.parameter_count; ++i) parameters.insert(i);
    run(body.statements, parameters);
  }

  Statements drops;

 private:
  /// The scoped locals written so far, or nothing where control cannot be.
  using Written = std::optional<IndexSet>;

  static void join(Written& into, const Written& other) {
    if (!into) {
      into = other;
    } else if (other) {
      into->intersect(*other);
    }
  }

  Written run(const ir::Block& block, Written written) {
    for (const ir::Statement& statement : block) {
      if (written) written = run(statement, std::move(*written));
    }
    return written;
  }

  Written run(const ir::Statement& statement, IndexSet written) {
    if (statement.op == Op::Break) join(at_break_[statement.index], written);
    if (ir::is_jump(statement.op)) return std::nullopt;
    Written after;
    for (const ir::Block& block : statement.blocks) join(after, run(block, written));
    switch (statement.op) {
      case Op::Block: join(after, at_break_[statement.index]); return after;
      case Op::Loop: return at_break_[statement.index];
      case Op::If:
      case Op::Switch: return after;
      case Op::Drop: {
        const uint32_t local = ir::local_of(statement.operands[0]).index;
        if (scoped_.contains(local) && written.contains(local)) drops.insert(&statement);
        return written;
      }
      default:
        if (statement.target && statement.target->is_local() && scoped_.contains(statement.target->local.index)) {
          written.insert(statement.target->local.index);
        }
        return written;
    }
  }

  const IndexSet& scoped_;
  std::vector<Written> at_break_;
};

}  // namespace

std::vector<bool> find_scoped_types(const incnsem::TypeTable& types) {
  std::vector<TypeId> generators;
  for (TypeId id(0); id.index < types.size(); ++id.index) {
    if (types[id].kind == TypeKind::Generator) generators.push_back(id);
  }
  return ir::with_holders(ir::holders_of(types), std::move(generators));
}

/// Walks the body backwards until the heads of its loops settle, which takes one walk for each level of nesting.
class Liveness::Solver {
 public:
  Solver(Liveness& result, const ir::Body& body, Statements drops)
      : result_(result), drops_(std::move(drops)), at_break_(body.label_count), at_continue_(body.label_count) {
    do {
      changed_ = false;
      before(body.statements, {});
    } while (changed_);
  }

 private:
  IndexSet before(const ir::Block& block, IndexSet live) {
    for (auto statement = block.rbegin(); statement != block.rend(); ++statement) {
      if (!live.empty()) result_.after_[&*statement] = live;
      live = before(*statement, std::move(live));
    }
    if (!live.empty()) result_.before_[&block] = live;
    return live;
  }

  IndexSet before(const ir::Statement& statement, IndexSet live) {
    if (statement.op == Op::Drop && !drops_.contains(&statement)) return live;
    live = once_operands_are_read(statement, std::move(live));
    ir::for_each_read(statement, [&](const ir::Read& read) { use(read.place, live); });
    return live;
  }

  IndexSet once_operands_are_read(const ir::Statement& statement, IndexSet live) {
    if (ir::has_label(statement.op)) at_break_[statement.index] = live;
    switch (statement.op) {
      case Op::Return:
      case Op::Fail: return {};
      case Op::Break: return at_break_[statement.index];
      case Op::Continue: return at_continue_[statement.index];
      case Op::Block: return before(statement.blocks[0], std::move(live));
      case Op::Loop: return at_loop_head(statement, {});
      case Op::ForRange: return at_loop_head(statement, std::move(live));
      case Op::If:
      case Op::Switch: {
        IndexSet either;
        for (const ir::Block& block : statement.blocks) either.unite(before(block, live));
        return either;
      }
      default: break;
    }
    if (statement.target && statement.target->is_local()) {
      live.erase(statement.target->local.index);
    } else if (statement.target) {
      use(*statement.target, live);
    }
    if (statement.op == Op::Next) live.unite(before(statement.blocks[0], {}));
    return live;
  }

  /// `live` is what is live if the loop ends at its head.
  IndexSet at_loop_head(const ir::Statement& loop, IndexSet live) {
    IndexSet& assumed = at_continue_[loop.index];
    assumed.unite(live);
    live.unite(before(loop.blocks[0], assumed));
    changed_ |= !live.without(assumed).empty();
    assumed = live;
    return live;
  }

  void use(const ir::Place& place, IndexSet& live) const {
    if (result_.is_owning(place.local)) live.insert(place.local.index);
  }

  Liveness& result_;
  Statements drops_;
  std::vector<IndexSet> at_break_;
  std::vector<IndexSet> at_continue_;
  bool changed_ = false;
};

Liveness::Liveness(const ir::Program& program, const ir::Body& body, const std::vector<bool>& scoped_types) {
  IndexSet scoped;
  for (uint32_t i = 0; i < body.locals.size(); ++i) {
    const ir::Local& local = body.locals[i];
    const bool callers = i < body.parameter_count && local.passing != ir::Passing::Owned;
    owning_.push_back(!callers && program.types.is_managed(local.type));
    if (owning_.back() && scoped_types[local.type.index]) scoped.insert(i);
  }
  if (std::find(owning_.begin(), owning_.end(), true) == owning_.end()) return;
  after_.reserve(2 * body.locals.size());
  const Solver solver(*this, body, scoped.empty() ? Statements() : DropFinder(body, scoped).drops);
}

}  // namespace incan::emit
