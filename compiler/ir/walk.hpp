#pragma once

#include "compiler/ir/program.hpp"

// Visiting Body IR, and the facts about it that several stages need. Each visitor takes const or mutable IR.
namespace incan::ir {

constexpr bool is_jump(Op op) { return op == Op::Return || op == Op::Fail || op == Op::Break || op == Op::Continue; }
constexpr bool is_loop(Op op) { return op == Op::Loop || op == Op::ForRange; }
/// Whether the statement's `index` is a label that it defines.
constexpr bool has_label(Op op) { return op == Op::Block || is_loop(op); }
/// Whether the statement's `index` is a function.
constexpr bool names_function(Op op) { return op == Op::Call || op == Op::CallCatching || op == Op::MakeClosure; }

/// Outer statements before those nested in them.
template <class BlockType, class Visit>
void for_each_statement(BlockType& block, Visit&& visit) {
  for (auto& statement : block) {
    visit(statement);
    for (auto& nested : statement.blocks) for_each_statement(nested, visit);
  }
}

/// The operands that are not constants. Like the two visitors below, it does not enter nested blocks.
template <class StatementType, class Visit>
void for_each_read(StatementType& statement, Visit&& visit) {
  for (auto& operand : statement.operands) {
    if (auto* source = std::get_if<Read>(&operand)) visit(*source);
  }
}

/// The places of the operands, then the target.
template <class StatementType, class Visit>
void for_each_place(StatementType& statement, Visit&& visit) {
  for_each_read(statement, [&](auto& source) { visit(source.place); });
  if (statement.target) visit(*statement.target);
}

/// Every mention of a local: roots and positions, read or written.
template <class StatementType, class Visit>
void for_each_local(StatementType& statement, Visit&& visit) {
  for_each_place(statement, [&](auto& place) {
    if (place.local) visit(place.local);
    for (auto& step : place.path) {
      if (step.position) visit(step.position);
    }
  });
}

/// The local that the operand reads whole, if it does.
inline LocalId local_of(const Operand& operand) {
  const auto* source = std::get_if<Read>(&operand);
  return source && source->place.is_local() ? source->place.local : LocalId();
}

inline bool is_lent(const Operand& operand) {
  const auto* source = std::get_if<Read>(&operand);
  return source && source->ownership == Ownership::MutBorrow;
}

inline bool same_root(const Place& a, const Place& b) { return a.local == b.local && a.global == b.global; }

/// False only where the places have different roots, or part at different fields before any other kind of step.
bool may_overlap(const Place& a, const Place& b);

/// Whether reaching the place can be an IndexError.
bool can_fail(const Place& place);

/// Whether the statement itself, without its blocks, names the local.
bool mentions(const Statement& statement, LocalId local);
/// Whether the block runs straight to a Fail.
bool only_fails(const Block& block);

/// Whether the statement takes a value of its own from that operand, unless it is lent.
bool consumes(const Statement& statement, size_t operand);

/// Marks each read that is not lent as lowering does: Clone where it is consumed, and otherwise Borrow.
void reset_ownership(Statement& statement);

/// In a monomorphic body.
TypeId type_after(const incnsem::TypeTable& types, TypeId base, const Step& step);
TypeId type_of(const Program& program, const Body& body, const Place& place);
TypeId type_of(const Program& program, const Body& body, const Operand& operand);

}  // namespace incan::ir
