#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/program.hpp"

namespace incan::optimize {

/// A statement, by its position in its block.
struct Point {
  const ir::Block* block;
  size_t index;

  const ir::Statement& statement() const { return (*block)[index]; }
};

/// Something that is done to a copy, and that is quicker if nothing else holds the value.
struct CopyUse {
  enum class Kind : uint8_t {
    Written,   ///< `part` is assigned to.
    Lent,      ///< `part` is changed in place.
    HandedOn,  ///< `part` is an argument, or the start of a longer string.
  };
  Kind kind;
  ir::Place part;  ///< In terms of the place that was copied.
};

/// The time from a read of a place until it is next written, during which nothing looks at it.
struct Vacancy {
  /// Whether on some path the place is not given a new value, but goes away with what holds it.
  bool abandoned = false;
  std::vector<CopyUse> uses;
};

/// Whether two locals that are positions in a path hold the same number.
using SamePosition = std::function<bool(ir::LocalId, ir::LocalId)>;

/// Follows every path from the statement at the end of `trail`, which lists the statements around it from the
/// outermost. Its operand number `operand` reads `place`, or a part of it. Gives nothing if anything else may look at
/// the place before it is written. Paths that fail are not followed.
std::optional<Vacancy> find_vacancy(const ir::Body& body, std::span<const Point> trail, size_t operand,
                                    const ir::Place& place, const SamePosition& same_position);

}  // namespace incan::optimize
