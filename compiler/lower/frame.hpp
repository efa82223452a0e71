#pragma once

#include <map>

#include "compiler/checked/library.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/generic.hpp"
#include "compiler/lower/aliases.hpp"
#include "compiler/lower/effects.hpp"

namespace incan::lower {

using sem::TypeId;

/// What a declaration's own body shares with those nested in it.
struct Declaration {
  sem::Library& library;
  sem::Program& program;
  const sem::Body& source;
  EffectTable effects;
  ir::GenericFunction output;

  /// The `index` for a call or closure.
  uint32_t callee(sem::Callee callee);
  uint32_t callee(ir::Body nested);
};

/// What a variable or a loop's item stands for: a place, or a pair from `enumerate` or `zip` that nobody has built.
struct Item {
  TypeId type;
  ir::Place place;
  std::vector<Item> parts;
};

/// Where the value of an expression goes. It is written last, so the expression may read the same local.
struct Destination {
  enum class Kind : uint8_t { Nowhere, Local, Caller };
  Kind kind = Kind::Nowhere;
  ir::LocalId local;

  static Destination in(ir::LocalId local) { return {Kind::Local, local}; }
  static Destination caller() { return {Kind::Caller}; }
};

/// A label, and how many variables were awaiting a Drop when its block began.
struct Exit {
  uint32_t label = 0;
  size_t depth = 0;
};

/// One body under construction: its variables, their scopes, and the ways out of them.
class Frame {
 public:
  Frame(Declaration& declaration, ir::Body& body) : declaration(declaration), build(body) {}

  Declaration& declaration;
  ir::Builder build;
  /// The innermost loop.
  struct Loop {
    Exit exit;
    Destination destination;
  } loop;
  ir::Place updated;  ///< What Current reads.
  /// In the body of an async function.
  struct Task {
    TypeId result;
    ir::LocalId number;
    ir::LocalId step;                      ///< What it yields. One serves every `await`, to keep its frame small.
    std::vector<ir::LocalId> handed_back;  ///< The marked parameters.
  };
  std::optional<Task> task;

  const sem::Expr& operator[](sem::ExprId id) const { return declaration.source.exprs[id]; }
  const sem::Pattern& operator[](sem::PatternId id) const { return declaration.source.patterns[id]; }
  const sem::Local& operator[](sem::LocalId id) const { return declaration.source.locals[id]; }
  sem::Types& types() const { return declaration.program.types; }
  Effects effects(sem::ExprId id) { return declaration.effects[id]; }
  /// The type that `return` and `?` give.
  TypeId result_type();

  ir::LocalId add_parameter(sem::LocalId variable, ir::Passing passing);
  /// Gives the variable a new local, which `keep_until_scope_ends` should get once it is written.
  ir::LocalId declare(sem::LocalId variable);
  void declare_alias(sem::LocalId variable);
  void declare_view(sem::LocalId variable, Item item);
  /// Makes a variable of `outer` stand for the same place here. The locals that the place is reached through become
  /// parameters, each once, and are added to `arguments`.
  void share(Frame& outer, sem::LocalId variable, Effects effects, std::vector<ir::Operand>& arguments);
  /// Null for a variable of another body.
  const Item* find(sem::LocalId variable) const;
  /// Null unless the place is the whole of an alias that may be reassigned.
  const LiveAlias* alias_at(const ir::Place& place) const;

  /// Whether the local could hold something else after an expression with these effects.
  bool can_change(ir::LocalId local, Effects effects) const;
  bool can_change(const ir::Place& place, Effects effects) const;

  void keep_until_scope_ends(ir::LocalId local);
  template <class Inside>
  void scope(Inside&& inside) {
    size_t depth = kept_.size();
    inside();
    drop_down_to(depth);
    kept_.resize(depth);
  }
  Exit exit_to(uint32_t label) const { return {label, kept_.size()}; }
  /// Emits a Break or Continue, after ending the scopes that it leaves.
  void jump(ir::Op op, Exit exit);
  void return_value(ir::Operand value);
  void deliver(Destination destination, ir::Operand value);
  void deliver(Destination destination, TypeId type, ir::Op op, std::vector<ir::Operand> operands, uint32_t index = 0);

  /// Closes the body after its last statement.
  void finish();

 private:
  enum class Changes : uint8_t { Never, WhenWritten, WithStatics };
  void mark(ir::LocalId local, Changes changes);
  void drop_down_to(size_t depth, ir::LocalId spared = {});

  std::map<sem::LocalId, Item> variables_;
  std::vector<Changes> changes_;
  std::vector<ir::LocalId> kept_;
  std::vector<LiveAlias> aliases_;
};

}  // namespace incan::lower
