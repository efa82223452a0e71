#include "compiler/emit/ownership.hpp"

#include <algorithm>

#include "compiler/emit/liveness.hpp"
#include "compiler/emit/operands.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::emit {
namespace {

using ir::Op;
using ir::Ownership;
using ir::Passing;

/// The first string of a Concat grows in place if it is moved, and is otherwise only read.
bool gains_from_move(const ir::Statement& statement, size_t operand) {
  return ir::consumes(statement, operand) || (statement.op == Op::Concat && operand == 0);
}

/// Marks as Move each read that could be one if every parameter were owned, and as Clone the others that are not lent.
void mark_last_uses(ir::Body& body, const Liveness& liveness) {
  std::vector<uint32_t> mentions(body.locals.size());
  ir::for_each_statement(body.statements, [&](ir::Statement& statement) {
    ir::for_each_read(statement, [&](const ir::Read& read) {
      if (read.place.local) ++mentions[read.place.local.index];
    });
    const auto is_last_use = [&](ir::LocalId local) {
      if (!liveness.is_owning(local) || mentions[local.index] > 1) return false;
      if (statement.target && statement.target->local == local) return statement.target->is_local();
      return statement.op == Op::Return || !liveness.after(statement).contains(local.index);
    };
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      auto* read = std::get_if<ir::Read>(&statement.operands[i]);
      if (!read || read->ownership == Ownership::MutBorrow) continue;
      const bool moves = gains_from_move(statement, i) && is_last_use(ir::local_of(statement.operands[i]));
      read->ownership = moves ? Ownership::Move : Ownership::Clone;
    }
    ir::for_each_read(statement, [&](const ir::Read& read) {
      if (read.place.local) mentions[read.place.local.index] = 0;
    });
  });
}

/// Every managed parameter is borrowed unless something needs it owned. That need spreads from a callee to each caller
/// that could move a parameter of its own into the call.
class ParameterSolver {
 public:
  explicit ParameterSolver(ir::Program& program) : program_(program) {
    for (ir::Function& function : program.functions) {
      first_.push_back(parameters_.size());
      for (size_t i = 0; i < function.body.parameter_count; ++i) parameters_.push_back({&function.body.locals[i]});
    }
  }

  /// The function's last uses must be marked.
  void study(ir::FunctionId id) {
    const ir::Function& function = program_.functions[id];
    if (function.body.kind == ir::BodyKind::Generator || function.imported) own_from(id.index, 0);
    ir::for_each_statement(function.body.statements,
                           [&](const ir::Statement& statement) { study(id.index, statement); });
  }

  void solve() {
    // A package and its consumers are compiled apart, so what passes between them cannot depend on a body.
    for (const ir::Export& offer : program_.exports) own_from(offer.entry.main.index, 0);
    while (!pending_.empty()) {
      Parameter& parameter = parameters_[pending_.back()];
      pending_.pop_back();
      if (std::exchange(parameter.owned, true)) continue;
      pending_.insert(pending_.end(), parameter.fed_by.begin(), parameter.fed_by.end());
    }
    for (const Parameter& parameter : parameters_) {
      ir::Local& local = *parameter.local;
      if (!parameter.owned && local.passing == Passing::Owned && program_.types.is_managed(local.type)) {
        local.passing = Passing::Borrowed;
      }
    }
  }

 private:
  struct Parameter {
    ir::Local* local = nullptr;
    bool owned = false;
    std::vector<size_t> fed_by;
  };

  const ir::Body& body_of(uint32_t function) const { return program_.functions[ir::FunctionId(function)].body; }

  void own_from(uint32_t function, size_t first) {
    for (size_t i = first; i < body_of(function).parameter_count; ++i) pending_.push_back(first_[function] + i);
  }

  void study(uint32_t function, const ir::Statement& statement) {
    const ir::Body& body = body_of(function);
    if (statement.op == Op::Drop) return;
    if (statement.op == Op::MakeClosure) own_from(statement.index, body_of(statement.index).capture_count);
    if (statement.target && statement.target->local.index < body.parameter_count) {
      pending_.push_back(first_[function] + statement.target->local.index);
    }
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const auto* read = std::get_if<ir::Read>(&statement.operands[i]);
      if (!read || read->place.local.index >= body.parameter_count) continue;
      const size_t parameter = first_[function] + read->place.local.index;
      if (passing_of(program_, statement, i) == Passing::Lent) pending_.push_back(parameter);
      // A closure keeps its captures for the next call, so owning one would only move the clone to every call.
      if (read->ownership != Ownership::Move || read->place.local.index < body.capture_count) continue;
      if (statement.op == Op::Call || statement.op == Op::CallCatching) {
        parameters_[first_[statement.index] + i].fed_by.push_back(parameter);
      } else {
        pending_.push_back(parameter);
      }
    }
  }

  ir::Program& program_;
  std::vector<size_t> first_;  ///< For each function, where its parameters start.
  std::vector<Parameter> parameters_;
  std::vector<size_t> pending_;
};

/// Whether nothing can change the place while the statement runs. `lent` is what the statement lends.
bool stays_intact(const ir::Program& program, Op op, const ir::Place& place,
                  const std::vector<const ir::Place*>& lent) {
  const bool runs_other_code = op == Op::Call || op == Op::CallValue || op == Op::CallCatching || op == Op::Next;
  if (runs_other_code && place.global && !program.statics[place.global].constant) return false;
  return std::none_of(lent.begin(), lent.end(), [&](const ir::Place* other) { return ir::may_overlap(place, *other); });
}

void settle_reads(const ir::Program& program, const ir::Body& body, ir::Statement& statement) {
  std::vector<const ir::Place*> lent;
  ir::for_each_read(statement, [&](const ir::Read& read) {
    if (read.ownership == Ownership::MutBorrow) lent.push_back(&read.place);
  });
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    auto* read = std::get_if<ir::Read>(&statement.operands[i]);
    if (!read || read->ownership == Ownership::MutBorrow) continue;
    const ir::LocalId root = read->place.local;
    const bool borrowed_root = root.index < body.parameter_count && body[root].passing != Passing::Owned;
    const bool may_move = read->ownership == Ownership::Move && !borrowed_root;
    if (!program.types.is_managed(ir::type_of(program, body, read->place))) {
      read->ownership = Ownership::Copy;
    } else if (statement.op == Op::Drop) {
      read->ownership = borrowed_root ? Ownership::Borrow : Ownership::Move;
    } else if (passing_of(program, statement, i) == Passing::Owned) {
      read->ownership = may_move ? Ownership::Move : Ownership::Clone;
    } else if (statement.op != Op::Concat || !may_move) {
      read->ownership = stays_intact(program, statement.op, read->place, lent) ? Ownership::Borrow : Ownership::Clone;
    }
  }
}

}  // namespace

void infer_ownership(ir::Program& program) {
  const std::vector<bool> scoped_types = find_scoped_types(program.types);
  ParameterSolver parameters(program);
  for (ir::FunctionId id(0); id.index < program.functions.size(); ++id.index) {
    ir::Function& function = program.functions[id];
    for (ir::Local& local : function.body.locals) {
      if (local.passing == Passing::Borrowed) local.passing = Passing::Owned;
    }
    if (!function.imported) mark_last_uses(function.body, Liveness(program, function.body, scoped_types));
    parameters.study(id);
  }
  parameters.solve();
  for (ir::Function& function : program.functions) {
    ir::for_each_statement(function.body.statements,
                           [&](ir::Statement& statement) { settle_reads(program, function.body, statement); });
  }
}

}  // namespace incan::emit
