#pragma once

#include <utility>

#include "compiler/ir/body.hpp"

namespace incan::ir {

// The scalar types have the same ids in generic and in monomorphic bodies.
constexpr TypeId kUnitType = incnsem::TypeTable::scalar(incnsem::TypeKind::Unit);
constexpr TypeId kBoolType = incnsem::TypeTable::scalar(incnsem::TypeKind::Bool);
constexpr TypeId kIntType = incnsem::TypeTable::scalar(incnsem::TypeKind::I64);
constexpr TypeId kStrType = incnsem::TypeTable::scalar(incnsem::TypeKind::Str);

inline Operand unit_constant() { return Constant{kUnitType, {}}; }
inline Operand bool_constant(bool value) { return Constant{kBoolType, Int128{value}}; }
inline Operand int_constant(int64_t value) { return Constant{kIntType, Int128{value}}; }
inline Operand str_constant(std::string value) { return Constant{kStrType, std::move(value)}; }

inline Place place_of(LocalId local) { return {.local = local}; }
inline Place place_of(StaticId global) { return {.global = global}; }
inline Place extended(Place base, Step step) {
  base.path.push_back(step);
  return base;
}
inline Place field_of(Place base, uint32_t index) { return extended(std::move(base), {Step::Kind::Field, index}); }
inline Place payload_of(Place base, uint32_t variant, uint32_t index = 0) {
  return extended(std::move(base), {Step::Kind::Payload, index, variant});
}
inline Place element_of(Place base, LocalId at) { return extended(std::move(base), {Step::Kind::Element, 0, 0, at}); }
inline Place key_of(Place base, LocalId entry) { return extended(std::move(base), {Step::Kind::Key, 0, 0, entry}); }
inline Place value_of(Place base, LocalId entry) { return extended(std::move(base), {Step::Kind::Value, 0, 0, entry}); }

/// The builder makes this a Borrow where the statement only looks at it, and fills in a missing span.
inline Operand read(Place place, Span span = {}) { return Read{std::move(place), Ownership::Clone, span}; }
inline Operand read(LocalId local, Span span = {}) { return read(place_of(local), span); }
inline Operand lend(Place place, Span span = {}) { return Read{std::move(place), Ownership::MutBorrow, span}; }

/// Appends statements to a body, generic or monomorphic. Statements that cannot be reached are left out.
class Builder {
 public:
  explicit Builder(Body& body) : span(body.span), body_(body), block_(&body.statements) {}

  Span span;  ///< Of the statements that follow.

  Body& body() { return body_; }
  /// Whether control can arrive at the next statement.
  bool reachable() const { return reachable_; }

  /// Parameters come before any other local.
  LocalId parameter(TypeId type, std::string name = {}, Passing passing = Passing::Owned);
  LocalId local(TypeId type, std::string name = {});

  void emit(Op op, std::optional<Place> target, std::vector<Operand> operands, uint32_t index = 0);
  /// A statement whose target is a new temporary.
  LocalId compute(Op op, TypeId type, std::vector<Operand> operands, uint32_t index = 0);
  LocalId compute(incnsem::Intrinsic intrinsic, TypeId type, std::vector<Operand> operands);
  /// A statement without a target.
  void perform(Op op, std::vector<Operand> operands, uint32_t index = 0);
  void perform(incnsem::Intrinsic intrinsic, std::vector<Operand> operands);
  void assign(Place target, Operand value);
  LocalId copy(TypeId type, Operand value) { return compute(Op::Use, type, {std::move(value)}); }

  void return_value(Operand value) { perform(Op::Return, {std::move(value)}); }
  void fail(Operand message) { perform(Op::Fail, {std::move(message)}); }
  void break_out(uint32_t label) { perform(Op::Break, {}, label); }
  void continue_loop(uint32_t label) { perform(Op::Continue, {}, label); }

  // Each callback below emits the statements of one nested block.

  template <class Then, class Else>
  void if_else(Operand condition, Then&& then, Else&& otherwise) {
    Statement statement = open(Op::If, {std::move(condition)});
    bool ends = fill(statement, then);
    ends |= fill(statement, otherwise);
    close(std::move(statement), ends);
  }
  template <class Then>
  void if_then(Operand condition, Then&& then) {
    if_else(std::move(condition), then, [] {});
  }
  /// Calls `arm(variant)` for each variant.
  template <class Arm>
  void switch_on(Operand subject, size_t variant_count, Arm&& arm) {
    Statement statement = open(Op::Switch, {std::move(subject)});
    bool ends = false;
    for (uint32_t variant = 0; variant < variant_count; ++variant) ends |= fill(statement, [&] { arm(variant); });
    close(std::move(statement), ends);
  }
  /// Calls `inside(label)`.
  template <class Inside>
  void block(Inside&& inside) {
    Statement statement = open(Op::Block, {});
    bool ends = fill(statement, [&] { inside(statement.index); });
    close(std::move(statement), ends);
  }
  /// Calls `turn(label)`.
  template <class Turn>
  void loop(Turn&& turn) {
    Statement statement = open(Op::Loop, {});
    fill(statement, [&] { turn(statement.index); });
    close(std::move(statement), false);
  }
  /// Calls `turn(counter, label)`.
  template <class Turn>
  void for_range(Operand start, Operand stop, Operand step, Turn&& turn) {
    Statement statement = open(Op::ForRange, {std::move(start), std::move(stop), std::move(step)});
    LocalId counter = local(kIntType);
    statement.target = place_of(counter);
    fill(statement, [&] { turn(counter, statement.index); });
    close(std::move(statement), true);
  }
  /// The next item of a generator. `exhausted` must jump away.
  template <class Exhausted>
  LocalId next(Operand generator, TypeId item_type, Exhausted&& exhausted) {
    Statement statement = open(Op::Next, {std::move(generator)});
    LocalId item = local(item_type);
    statement.target = place_of(item);
    fill(statement, exhausted);
    close(std::move(statement), true);
    return item;
  }

 private:
  Statement open(Op op, std::vector<Operand> operands, uint32_t index = 0);
  /// Adds a block to `statement`, and tells whether control can reach that block's end.
  template <class Inside>
  bool fill(Statement& statement, Inside&& inside) {
    Block nested;
    Block* outer = std::exchange(block_, &nested);
    bool was_reachable = reachable_;
    inside();
    block_ = outer;
    span = statement.span;
    statement.blocks.push_back(std::move(nested));
    return std::exchange(reachable_, was_reachable);
  }
  void close(Statement statement, bool ends);

  Body& body_;
  Block* block_;
  bool reachable_ = true;
  std::vector<bool> broken_;  ///< For each label, whether a Break names it.
};

}  // namespace incan::ir
