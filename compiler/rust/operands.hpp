#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/rust/loop_views.hpp"
#include "compiler/rust/types.hpp"

namespace incan::rust {

std::string function_name(const ir::Program& program, ir::FunctionId function);
std::string static_name(const ir::Program& program, ir::StaticId global);
/// The literal that a const stands for, if it is a plain one. Such a const needs no cell.
const ir::Constant* literal_of(const ir::Program& program, ir::StaticId global);

/// Spells the places and operands of one body as Rust expressions.
class Operands {
 public:
  Operands(const ir::Program& program, const ir::Body& body, Types& types)
      : program_(program), body_(body), types_(types) {}

  std::string local(ir::LocalId id) const;
  /// A place expression. One that `writes` makes its path unique.
  std::string place(const ir::Place& place, bool writes);
  /// The slice of a list, or its `Vec` if it is lent.
  std::string items(const ir::Operand& list);
  /// A value of its own.
  std::string value(const ir::Operand& operand);
  /// Something to compare, to call a method on or to put `&` before.
  std::string view(const ir::Operand& operand);
  std::string argument(const ir::Operand& operand, ir::Passing passing);

  /// Borrows a list's items under a name that later accesses use. Does nothing if an outer loop has.
  void open_view(const ListView& view, Lines& out);
  size_t view_count() const { return views_.size(); }
  void keep_views(size_t count) { views_.resize(count); }
  /// Whether `place` reaches this static through a variable, which the caller has bound to a `&mut` of it.
  void set_lent_statics(std::vector<ir::StaticId> statics) { lent_statics_ = std::move(statics); }

 private:
  std::string constant(const ir::Constant& constant);
  std::string root(const ir::Place& place, bool writes);
  std::string items_at(const ir::Place& list, size_t steps, const std::string& spelled, bool writes) const;

  const ir::Program& program_;
  const ir::Body& body_;
  Types& types_;
  std::vector<ListView> views_;
  std::vector<ir::StaticId> lent_statics_;
};

}  // namespace incan::rust
