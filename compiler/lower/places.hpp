#pragma once

#include "compiler/lower/frame.hpp"

// The indices of a place are evaluated when it is located, and the place is walked by the statement that uses it.
namespace incan::lower {

/// Where the expression's value lives: a temporary, unless it is a place.
ir::Place locate(Frame& frame, sem::ExprId id);
/// Builds the item if it is a pair.
ir::Place locate(Frame& frame, const Item& item);

/// Whether `locate` finds the expression's value without copying it.
bool is_place(const sem::Expr& expr);

/// Keeps `place` meaning the same place while an expression with these effects is evaluated.
void pin_positions(Frame& frame, ir::Place& place, Effects later = {true, true, true});
/// The same, and fails now if the place does not exist and the later effects could be seen.
void secure_place(Frame& frame, ir::Place& place, TypeId type, Effects later);

/// A dict's entry is located as a number, which means another key once the dict is replaced. This keeps the keys on the
/// way to a place, if an expression with these effects could do that.
class SavedKeys {
 public:
  /// `place` is where `id` was located.
  SavedKeys(Frame& frame, sem::ExprId id, const ir::Place& place, Effects later);
  /// Makes the place's positions those of its keys again.
  void look_up(Frame& frame) const;

 private:
  struct Entry {
    ir::Place dict;
    TypeId dict_type;
    ir::LocalId key;
    ir::LocalId position;
  };
  std::vector<Entry> entries_;  ///< The one nearest to the root first.
};

ir::Place member_of(ir::Place base, TypeId member);

/// An Assign or an Update.
void lower_assignment(Frame& frame, const sem::Expr& expr);

}  // namespace incan::lower
