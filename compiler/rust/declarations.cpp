#include "compiler/rust/declarations.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"

namespace incan::rust {
namespace {

class Placer {
 public:
  explicit Placer(const ir::Body& body) : homes_(body.locals.size()) { visit(body.statements); }

  const ir::Statement* home(size_t local) const {
    return homes_[local].empty() ? nullptr : homes_[local].back().statement;
  }

 private:
  struct Position {
    const ir::Block* block;
    const ir::Statement* statement;
  };

  void visit(const ir::Block& block) {
    for (const ir::Statement& statement : block) {
      path_.push_back({&block, &statement});
      if (statement.op != ir::Op::Drop) ir::for_each_local(statement, [&](ir::LocalId local) { mention(local); });
      for (const ir::Block& nested : statement.blocks) visit(nested);
      path_.pop_back();
    }
  }

  void mention(ir::LocalId local) {
    std::vector<Position>& home = homes_[local.index];
    if (home.empty()) home = path_;
    home.erase(std::ranges::mismatch(home, path_, {}, &Position::block, &Position::block).in1, home.end());
  }

  std::vector<Position> path_;
  /// For each local, the way to its first mention, cut to the blocks that hold all the others too.
  std::vector<std::vector<Position>> homes_;
};

}  // namespace

Declarations place_declarations(const ir::Body& body) {
  const Placer placer(body);
  Declarations declarations;
  for (size_t local = body.parameter_count; local < body.locals.size(); ++local) {
    if (const ir::Statement* home = placer.home(local)) declarations[home].emplace_back(local);
  }
  return declarations;
}

}  // namespace incan::rust
