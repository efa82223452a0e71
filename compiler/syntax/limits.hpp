#pragma once

#include <cstddef>

// Later stages recurse over the syntax tree and rely on these to bound their stack.
namespace incan::syntax {

inline constexpr size_t kMaxSourceBytes = size_t{16} << 20;
/// Blocks, brackets and prefix operators inside one another.
inline constexpr size_t kMaxNesting = 1000;
/// The height of a tree, which `a + b + …` and `a.b().c()…` add to without nesting.
inline constexpr size_t kMaxTreeHeight = 10000;
/// A file with more errors than this is not read to its end.
inline constexpr size_t kMaxErrorsPerFile = 100;

}  // namespace incan::syntax
