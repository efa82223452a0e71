#pragma once

#include "receipts/support/id.hpp"

namespace incan {

using FileId = Id<struct FileTag>;

/// A half-open byte range in a source file.
struct Span {
  FileId file;
  uint32_t start = 0;
  uint32_t end = 0;

  constexpr Span to(Span last) const { return {file, start, last.end}; }
  constexpr auto operator<=>(const Span&) const = default;
};

}  // namespace incan
