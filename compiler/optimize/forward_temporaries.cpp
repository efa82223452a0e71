#include <algorithm>
#include <span>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

using ir::Op;

/// How far back a copy looks for the statement that made its source.
constexpr size_t kWindow = 16;

class Forwarder {
 public:
  Forwarder(const ir::Program& program, const Releases& releases, ir::Body& body)
      : program_(program), releases_(releases), body_(body), usage_(count_usage(body)) {}

  void run(ir::Block& block) {
    size_t kept = 0;
    for (ir::Statement& statement : block) {
      for (ir::Block& nested : statement.blocks) run(nested);
      if (kept > 0 && forward_source(block[kept - 1], statement)) --kept;
      if (forward_target({block.data(), kept}, statement)) continue;
      if (&block[kept] != &statement) block[kept] = std::move(statement);
      ++kept;
    }
    block.resize(kept);
  }

 private:
  bool is_temporary(ir::LocalId local) const {
    return local && usage_[local.index].writes == 1 && usage_[local.index].uses == 1;
  }

  /// `t = a + b; x = t` becomes `x = a + b`.
  bool forward_target(std::span<ir::Statement> earlier, const ir::Statement& copy) const {
    ir::LocalId target = defined_by(copy);
    if (copy.op != Op::Use || !target || is_lent_parameter(body_, target)) return false;
    ir::LocalId temporary = ir::local_of(copy.operands[0]);
    if (!is_temporary(temporary)) return false;
    for (size_t distance = 1; distance <= std::min(kWindow, earlier.size()); ++distance) {
      ir::Statement& candidate = earlier[earlier.size() - distance];
      if (!candidate.blocks.empty()) return false;
      if (defined_by(candidate) != temporary) {
        if (ir::mentions(candidate, target)) return false;
        continue;
      }
      bool lends_target = false;
      for_each_changed(candidate, [&](ir::LocalId local) { lends_target |= local == target; });
      if (!lends_target) candidate.target = ir::place_of(target);
      return !lends_target;
    }
    return false;
  }

  /// `t = a.b; f(t)` becomes `f(a.b)`, which takes no copy where the user only reads.
  bool forward_source(const ir::Statement& copy, ir::Statement& user) const {
    ir::LocalId temporary = defined_by(copy);
    const auto* source = copy.op == Op::Use ? std::get_if<ir::Read>(copy.operands.data()) : nullptr;
    if (!source || !is_temporary(temporary) || releases_.matters(body_, source->place.local)) return false;
    if (program_.types[body_[temporary].type].kind < incnsem::TypeKind::Str) return false;
    if (ir::can_fail(source->place)) return false;  // The failure would move to the user's span.
    if (std::ranges::any_of(user.operands, ir::is_lent) || (user.target && !user.target->is_local())) return false;
    // A callee may change what it is given, which is a copy for as long as the root still holds it.
    bool runs_code =
        user.op == Op::Call || user.op == Op::CallValue || user.op == Op::CallCatching || user.op == Op::Next;
    if (runs_code && source->place.local.index >= body_.parameter_count) return false;
    for (ir::Operand& operand : user.operands) {
      auto* read = std::get_if<ir::Read>(&operand);
      if (!read || read->place.local != temporary) continue;
      std::vector<ir::Step> rest = std::move(read->place.path);
      *read = *source;
      read->place.path.insert(read->place.path.end(), rest.begin(), rest.end());
      return true;
    }
    return false;
  }

  const ir::Program& program_;
  const Releases& releases_;
  ir::Body& body_;
  std::vector<Usage> usage_;
};

}  // namespace

void forward_temporaries(const ir::Program& program, const Releases& releases, ir::Body& body) {
  Forwarder(program, releases, body).run(body.statements);
}

}  // namespace incan::optimize
