#pragma once

#include <functional>

namespace incan::driver {

/// Calls `work` on a stack of 512 MiB, on which the compiler can recurse over any program that the parser accepts.
/// Only the pages that it touches cost memory. What `work` throws is thrown here.
int on_large_stack(const std::function<int()>& work);

}  // namespace incan::driver
