#pragma once

#include <stdexcept>

namespace incan::mono {

/// Code or a declaration that the checker would have refused. It is taken on trust only from a package.
struct Malformed : std::logic_error {
  using logic_error::logic_error;
};

inline void require_well_formed(bool holds, const char* otherwise) {
  if (!holds) throw Malformed(otherwise);
}

}  // namespace incan::mono
