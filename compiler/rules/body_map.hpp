#pragma once

#include <string>

#include "compiler/checked/program.hpp"

namespace incan::rules {

/// The way from a place to what it is a part of.
struct Path {
  sem::ExprId root;           ///< A Local, a Global, or any other expression, which is then a temporary.
  bool through_item = false;  ///< Goes through a list's element or a dict's value.
  sem::ExprId frozen;         ///< A frozen collection on the way.
};

/// Where a local gets its value.
struct LocalOrigin {
  sem::ExprId closure;      ///< The innermost Closure or LazyBlock around its declaration.
  sem::ExprId initializer;  ///< Of a Let that binds it alone.
  /// The places that a loop or pattern variable names a part of; two for a whole item of a `zip`.
  std::vector<sem::ExprId> viewed;
  bool is_key = false;  ///< Runs over a set, or over the keys of a dict.
};

/// A function's body, with the links that its tree lacks: from a node to its parent, and from a local to its origin.
class BodyMap {
 public:
  BodyMap(sem::Program& whole, sem::FunctionId function_id);

  sem::Program& program;
  const sem::FunctionId id;
  const sem::Function& function;
  sem::Body& body;

  const sem::Expr& operator[](sem::ExprId expr) const { return body.exprs[expr]; }
  /// Every node of the tree, each before its operands.
  const std::vector<sem::ExprId>& nodes() const { return nodes_; }
  sem::ExprId parent(sem::ExprId expr) const { return parents_[expr.index]; }
  /// The innermost Closure or LazyBlock around the node.
  sem::ExprId closure_around(sem::ExprId expr) const { return closures_[expr.index]; }
  const LocalOrigin& origin(sem::LocalId local) const { return origins_[local.index]; }

  /// The nodes that may write a place: assignments and calls.
  const std::vector<sem::ExprId>& writers() const { return writers_; }
  /// Whether that kind occurs in the type of any node. Most rules can pass over a body without the kind they are about.
  bool mentions(sem::TypeKind kind) const { return (type_kinds_ & sem::bit_of(kind)) != 0; }

  /// The local that the node names; no id for any other node.
  sem::LocalId local_of(sem::ExprId expr) const {
    const sem::Expr& node = body.exprs[expr];
    return node.kind == sem::ExprKind::Local ? sem::LocalId(node.index) : sem::LocalId();
  }
  /// Whether a Local node reads a closure's copy of an outer local.
  bool is_captured(sem::ExprId read) const { return closure_around(read) != origin(local_of(read)).closure; }
  Path path_of(sem::ExprId place) const;
  /// Whether it is a part of a local or a global.
  bool is_place(sem::ExprId expr) const;
  /// Whether the operand gives its value to the Block that holds it.
  bool is_block_value(sem::ExprId operand) const;
  const sem::Callee& callee_of(sem::ExprId call) const { return body.callees[(*this)[call].index]; }
  /// The locals that a pattern binds.
  std::vector<sem::LocalId> locals_of(sem::PatternId pattern) const;

 private:
  void add(sem::ExprId expr, sem::ExprId parent, sem::ExprId closure);
  void view(sem::PatternId pattern, sem::ExprId place);
  void view_items(sem::PatternId pattern, sem::ExprId source);

  std::vector<sem::ExprId> nodes_;
  std::vector<sem::ExprId> writers_;
  std::vector<sem::ExprId> parents_;
  std::vector<sem::ExprId> closures_;
  std::vector<LocalOrigin> origins_;
  uint32_t type_kinds_ = 0;
};

}  // namespace incan::rules
