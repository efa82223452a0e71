#include <algorithm>
#include <map>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/optimize/splice.hpp"

// g = call numbers n                          count = n
// loop                                        (the statements of `numbers`, with
//   x = next g else EXHAUSTED        =>          each `yield v` as `x = v; TURN`)
//   TURN                                      EXHAUSTED
namespace incan::optimize {
namespace {

using ir::Op;

constexpr size_t kLargestGenerator = 80;
/// How many statements may be added by giving each Yield but the first a copy of the turn.
constexpr size_t kMostRepeated = 24;

size_t count_of(const ir::Block& block, Op op, uint32_t index = 0) {
  size_t count = 0;
  ir::for_each_statement(block, [&](const ir::Statement& each) { count += each.op == op && each.index == index; });
  return count;
}

class Fusion {
 public:
  Fusion(const ir::Program& program, const Sizes& sizes, ir::Body& body)
      : program_(program), sizes_(sizes), body_(body) {}

  bool run() {
    Makers makers;
    visit(body_.statements, makers);
    return changed_;
  }

 private:
  /// The calls that made generators, in the innermost loop only: each such generator meets its loop at most once.
  using Makers = std::map<ir::LocalId, ir::Statement*>;

  void visit(ir::Block& block, Makers& makers) {
    for (ir::Statement& statement : block) {
      if (makes_private_generator(statement)) makers[statement.target->local] = &statement;
      Makers inner;
      for (ir::Block& nested : statement.blocks) visit(nested, ir::is_loop(statement.op) ? inner : makers);
      if (statement.op != Op::Loop || statement.blocks[0].empty() || statement.blocks[0][0].op != Op::Next) continue;
      auto maker = makers.find(ir::local_of(statement.blocks[0][0].operands[0]));
      if (maker != makers.end() && can_fuse(*maker->second, statement)) fuse(*maker->second, statement);
    }
  }

  const ir::Body& callee_of(const ir::Statement& call) const {
    return program_.functions[ir::FunctionId(call.index)].body;
  }

  bool makes_private_generator(const ir::Statement& call) {
    if (call.op != Op::Call || !call.target || callee_of(call).kind != ir::BodyKind::Generator) return false;
    if (!sizes_[call.index] || *sizes_[call.index] > kLargestGenerator) return false;
    if (usage_.empty()) usage_ = count_usage(body_);
    Usage usage = usage_[call.target->local.index];
    return usage.writes == 1 && usage.uses == 1 && std::ranges::none_of(call.operands, ir::is_lent);
  }

  bool can_fuse(const ir::Statement& call, const ir::Statement& loop) const {
    if (count_of(loop.blocks[0][0].blocks[0], Op::Continue, loop.index) > 0) return false;
    size_t yields = count_of(callee_of(call).statements, Op::Yield);
    return yields <= 1 || (yields - 1) * size_of(loop.blocks[0]) <= kMostRepeated;
  }

  void fuse(ir::Statement& call, ir::Statement& loop) {
    const ir::Body& generator = callee_of(call);
    ir::Block before;
    std::vector<ir::Place> arguments = bind_arguments(body_, generator, call, before);
    call = make_block(call, body_.label_count++, std::move(before));

    ir::Block turn = std::move(loop.blocks[0]);
    ir::Statement next = std::move(turn.front());
    turn.erase(turn.begin());
    uint32_t exhausted = body_.label_count++;
    ir::Block statements = copy_statements(body_, generator, arguments, next);
    std::vector<ir::Statement*> yields;
    ir::for_each_statement(statements, [&](ir::Statement& statement) {
      if (statement.op == Op::Return) statement = make(statement, Op::Break, exhausted);
      if (statement.op == Op::Yield) yields.push_back(&statement);
    });
    for (ir::Statement* yield : yields) *yield = take_turn(*yield, next.target->local, turn, loop.index);

    ir::Block fused;
    fused.push_back(make_block(next, exhausted, std::move(statements)));
    append(fused, std::move(next.blocks[0]));
    loop = make_block(loop, loop.index, std::move(fused));
    changed_ = true;
  }

  /// A copy of the loop's turn, with labels of its own, after which the generator goes on.
  ir::Statement take_turn(const ir::Statement& yield, ir::LocalId item, ir::Block turn, uint32_t loop) {
    uint32_t resume = body_.label_count++;
    std::map<uint32_t, uint32_t> labels;
    ir::for_each_statement(turn, [&](ir::Statement& statement) {
      if (ir::has_label(statement.op))
        labels[statement.index] = body_.label_count++;
      else if (statement.op != Op::Break && statement.op != Op::Continue)
        return;
      if (statement.op == Op::Continue && statement.index == loop)
        statement = make(statement, Op::Break, resume);
      else if (labels.contains(statement.index))
        statement.index = labels[statement.index];
    });
    turn.insert(turn.begin(), make_copy(yield, item, yield.operands[0]));
    return make_block(yield, resume, std::move(turn));
  }

  const ir::Program& program_;
  const Sizes& sizes_;
  ir::Body& body_;
  std::vector<Usage> usage_;
  bool changed_ = false;
};

}  // namespace

bool fuse_generators(const ir::Program& program, const Sizes& sizes, ir::Body& body) {
  return Fusion(program, sizes, body).run();
}

}  // namespace incan::optimize
