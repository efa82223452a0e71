#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "vm/vm.hpp"

namespace incan::vm {

/// Holds a run to its limits on steps and time. Only a run that has such a limit is threaded with calls to `charge`.
class Meter {
 public:
  explicit Meter(const Limits& limits) : limits_(limits), steps_left_(limits.steps.value_or(UINT64_MAX)) {}

  bool is_on() const { return limits_.steps || limits_.time; }
  /// Raises if the run may not take that many more steps.
  void charge(uint64_t steps);
  /// Sleeps, but not past the time limit. A signal ends the sleep only if `gives_up` then says so.
  void sleep(std::chrono::microseconds duration, const std::function<bool()>& gives_up);

 private:
  /// Raises if there is none.
  std::chrono::microseconds time_left() const;

  Limits limits_;
  uint64_t steps_left_;
  uint64_t steps_since_clock_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace incan::vm
