#include <algorithm>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/optimize/splice.hpp"

namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::Op;

// Sizes, in statements.
constexpr size_t kWrapper = 3;  ///< No larger than the call that it replaces.
constexpr size_t kSmall = 16;
constexpr size_t kSmallInLoop = 48;
constexpr size_t kLargeCaller = 300;
constexpr size_t kLargeCallerInLoop = 1500;
/// Bodies that fold to nothing still leave their frames behind.
constexpr size_t kMostFrames = 48;

bool writes_static(const ir::Body& body) {
  bool found = false;
  ir::for_each_statement(
      body.statements, [&](const ir::Statement& statement) { found |= statement.target && statement.target->global; });
  return found;
}

class Inliner {
 public:
  Inliner(const ir::Program& program, const Sizes& sizes, ir::Body& body)
      : program_(program), sizes_(sizes), body_(body), size_(size_of(body.statements)) {}

  bool run() {
    visit(body_.statements, false);
    return changed_;
  }

 private:
  void visit(ir::Block& block, bool in_loop) {
    for (ir::Statement& statement : block) {
      if (statement.op == Op::Call && pays(statement, in_loop) && keeps_meaning(statement)) {
        expand(statement);
        continue;
      }
      for (ir::Block& nested : statement.blocks) visit(nested, in_loop || ir::is_loop(statement.op));
    }
  }

  const ir::Body& callee_of(const ir::Statement& call) const {
    return program_.functions[ir::FunctionId(call.index)].body;
  }
  TypeKind kind_of(const ir::Body& callee, size_t parameter) const {
    return program_.types[callee.locals[parameter].type].kind;
  }

  bool pays(const ir::Statement& call, bool in_loop) const {
    const ir::Body& callee = callee_of(call);
    std::optional<size_t> size = sizes_[call.index];
    if (!size || *size > kSmallInLoop || callee.kind != ir::BodyKind::Function || callee.inlined.size() > kMostFrames) {
      return false;
    }
    // What is given a closure or a generator has the loop inside, and gains from knowing which it is given.
    for (size_t i = 0; i < callee.parameter_count; ++i) in_loop |= kind_of(callee, i) >= TypeKind::Function;
    bool fits = in_loop ? size_ < kLargeCallerInLoop : *size <= kSmall && size_ < kLargeCaller;
    if (*size > kWrapper && !fits) return false;
    // Every suspended task would carry the scheduler's locals in its frame.
    if (body_.kind == ir::BodyKind::Generator && callee.hidden && writes_static(callee)) return false;
    bool recurses = false;
    ir::for_each_statement(callee.statements, [&](const ir::Statement& statement) {
      recurses |= statement.op == Op::Call && statement.index == call.index;
    });
    return !recurses;
  }

  /// A lent place is walked once by a call, but at each mention by inlined statements. Only the methods of builtin
  /// collections start by touching theirs, and do not run into a static that is lent.
  bool keeps_meaning(const ir::Statement& call) const {
    const ir::Body& callee = callee_of(call);
    for (size_t i = 0; i < call.operands.size(); ++i) {
      if (!ir::is_lent(call.operands[i])) continue;
      const ir::Place& place = std::get<ir::Read>(call.operands[i]).place;
      TypeKind kind = kind_of(callee, i);
      if (callee.hidden && (kind == TypeKind::List || kind == TypeKind::Dict)) continue;
      // An `int` could be a position, which has to be a whole local.
      if (place.global || !has_only_fields(place) || (kind == TypeKind::I64 && !place.is_local())) return false;
    }
    return true;
  }

  void expand(ir::Statement& call) {
    const ir::Body& callee = callee_of(call);
    uint32_t done = body_.label_count++;
    ir::Block expansion;
    std::vector<ir::Place> arguments = bind_arguments(body_, callee, call, expansion);
    ir::Block statements = copy_statements(body_, callee, arguments, call);
    ir::LocalId result = call.target ? call.target->local : add_local(body_, callee.result);
    ir::for_each_statement(statements, [&](ir::Statement& statement) {
      if (statement.op != Op::Return) return;
      statement = make_block(statement, body_.label_count++,
                             {make_copy(statement, result, statement.operands[0]), make(statement, Op::Break, done)});
    });
    append(expansion, std::move(statements));
    size_ += *sizes_[call.index];
    changed_ = true;
    call = make_block(call, done, std::move(expansion));
  }

  const ir::Program& program_;
  const Sizes& sizes_;
  ir::Body& body_;
  size_t size_;
  bool changed_ = false;
};

}  // namespace

bool inline_calls(const ir::Program& program, const Sizes& sizes, ir::Body& body) {
  return Inliner(program, sizes, body).run();
}

}  // namespace incan::optimize
