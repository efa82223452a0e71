#pragma once

#include <map>

#include "cli/driver/watching.hpp"
#include "compiler/source/source_map.hpp"

namespace incan::driver {

/// Samples a run's stack, and charges the time since the last sample to it. Time in the standard library counts for
/// the line that called it.
class Profile {
 public:
  Profile();

  vm::Watcher& watcher() { return watcher_; }
  /// Tables of the functions and the lines that took the most time.
  std::string report(const SourceMap& sources) const;
  /// A line for each stack, as flame-graph tools read it: `main;parse 1500`, in microseconds.
  std::string folded_stacks() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct FunctionTime {
    int64_t own = 0;
    int64_t with_callees = 0;
  };

  void sample(const std::vector<vm::TraceFrame>& stack);

  // All times are in microseconds.
  int64_t total_ = 0;
  size_t samples_ = 0;
  std::map<std::pair<std::string, std::string>, FunctionTime> functions_;  ///< By name and file.
  std::map<std::pair<std::string, uint32_t>, int64_t> lines_;
  std::map<std::string, int64_t> stacks_;
  Clock::time_point last_ = Clock::now();
  PeriodicWatcher watcher_;
};

}  // namespace incan::driver
