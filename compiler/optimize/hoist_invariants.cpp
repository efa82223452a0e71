#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

class Hoister {
 public:
  Hoister(const ir::Program& program, ir::Body& body)
      : program_(program), body_(body), usage_(count_usage(body)), written_in_(body.locals.size()) {}

  void run(ir::Block& block) {
    std::vector<ir::Block> hoisted;
    for (size_t position = 0; position < block.size(); ++position) {
      for (ir::Block& nested : block[position].blocks) run(nested);
      ir::Block before = ir::is_loop(block[position].op) ? hoist(block[position]) : ir::Block();
      if (before.empty()) continue;
      hoisted.resize(block.size());
      hoisted[position] = std::move(before);
    }
    if (hoisted.empty()) return;
    ir::Block rest = std::exchange(block, {});
    for (size_t position = 0; position < rest.size(); ++position) {
      append(block, std::move(hoisted[position]));
      block.push_back(std::move(rest[position]));
    }
  }

 private:
  /// Takes only from the loop's own block: a statement under a branch may seldom run.
  ir::Block hoist(ir::Statement& loop) {
    ++loop_;
    for_each_written(loop.blocks[0], [&](ir::LocalId local) { written_in_[local.index] = loop_; });
    if (loop.target) written_in_[loop.target->local.index] = loop_;
    ir::Block before;
    ir::Block& turn = loop.blocks[0];
    size_t kept = 0;
    for (ir::Statement& statement : turn) {
      if (is_invariant(statement)) {
        written_in_[statement.target->local.index] = 0;
        before.push_back(std::move(statement));
      } else if (ir::Statement& slot = turn[kept++]; &slot != &statement) {
        slot = std::move(statement);
      }
    }
    turn.resize(kept);
    return before;
  }

  bool is_invariant(const ir::Statement& statement) const {
    if (statement.op == ir::Op::Intrinsic || !is_pure(program_, body_, statement)) return false;
    ir::LocalId target = statement.target->local;
    // A managed value that lived through the loop would be shared with every copy of it.
    bool invariant = usage_[target.index].writes == 1 && !program_.types.is_managed(body_[target].type);
    ir::for_each_read(statement, [&](const ir::Read& read) {
      const ir::Place& place = read.place;
      invariant &= has_only_fields(place) &&
                   (place.local ? written_in_[place.local.index] != loop_ : program_.statics[place.global].constant);
    });
    return invariant;
  }

  const ir::Program& program_;
  ir::Body& body_;
  std::vector<Usage> usage_;
  std::vector<uint32_t> written_in_;  ///< The number of the latest loop that writes each local.
  uint32_t loop_ = 0;
};

}  // namespace

void hoist_invariants(const ir::Program& program, ir::Body& body) { Hoister(program, body).run(body.statements); }

}  // namespace incan::optimize
