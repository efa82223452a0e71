#pragma once

#include "compiler/rules/body_map.hpp"

namespace incan::rules {

enum class WriteKind : uint8_t {
  Assignment,
  Receiver,  ///< Of a `mut self` method or a builtin mutator.
  Argument,  ///< For any other marked parameter, which the callee may or may not change.
};

/// A place that a node assigns to, or lends to a call.
struct Write {
  WriteKind kind = WriteKind::Assignment;
  sem::ExprId site;
  sem::ExprId place;
  size_t parameter = 0;  ///< In a call.
};

std::vector<Write> writes_of(const BodyMap& map);

/// The Local or Global node that the write gives a whole new value; no id if it changes a part of one.
sem::ExprId rebound_by(const BodyMap& map, const Write& write);

/// The locals that a change to the place reaches: its root, and whatever that root is a view of.
std::vector<sem::LocalId> locals_behind(const BodyMap& map, sem::ExprId place);

/// The `__getitem__` or property whose result the expression is a part of, where that looks like a place: it is read
/// from one.
const sem::Function* getter_behind(const BodyMap& map, sem::ExprId expr);

}  // namespace incan::rules
