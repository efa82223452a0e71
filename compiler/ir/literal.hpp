#pragma once

#include <string>
#include <variant>

#include "receipts/support/int128.hpp"

namespace incan::ir {

struct Decimal {
  Int128 coefficient = 0;
  uint8_t written_scale = 0;
  bool operator==(const Decimal&) const = default;
};

/// The value of a literal; its type is kept beside it. `monostate` is the unit. A bool is the integer 0 or 1, a `u128`
/// keeps its bits, an `f32` is already rounded, and a string is a `str` or the bytes of a `list[u8]`.
using Literal = std::variant<std::monostate, Int128, double, Decimal, std::string>;

}  // namespace incan::ir
