#include "vm/interpreter/meter.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "vm/values/objects.hpp"

namespace incan::vm {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

/// Few, since one step may sort or copy a large list.
constexpr uint64_t kStepsPerClockReading = 64;

}  // namespace

void Meter::charge(uint64_t steps) {
  if (limits_.steps && steps > steps_left_) {
    raise("the program reached its limit of " + std::to_string(*limits_.steps) + " steps", Raised::Kind::StepLimit);
  }
  steps_left_ -= steps;
  steps_since_clock_ += steps;
  if (steps_since_clock_ < kStepsPerClockReading) return;
  steps_since_clock_ = 0;
  time_left();
}

void Meter::sleep(microseconds duration, const std::function<bool()>& gives_up) {
  duration = std::clamp(duration, microseconds::zero(), time_left());
  const auto seconds = duration_cast<std::chrono::seconds>(duration);
  timespec left{seconds.count(), std::chrono::nanoseconds(duration - seconds).count()};
  while (nanosleep(&left, &left) != 0 && errno == EINTR && !gives_up()) {
  }
  time_left();
}

microseconds Meter::time_left() const {
  if (!limits_.time) return microseconds::max();
  const microseconds allowed = std::min(*limits_.time, duration_cast<milliseconds>(microseconds::max()));
  const auto used = duration_cast<microseconds>(std::chrono::steady_clock::now() - start_);
  if (used >= allowed) {
    raise("the program reached its time limit of " + std::to_string(limits_.time->count()) + " ms",
          Raised::Kind::TimeLimit);
  }
  return allowed - used;
}

}  // namespace incan::vm
