#pragma once

#include <functional>

#include "cli/driver/testing/suite.hpp"

namespace incan::driver::testing {

struct RunOptions {
  modules::FeatureFlags features;
  size_t jobs = 1;  ///< How many files run at once.
  bool stop_at_failure = false;
  bool run_xfail = false;
  std::optional<Duration> timeout;
  const Console* uncaptured = nullptr;  ///< Where the tests print; if null, their output goes into their results.
  std::function<void(std::string_view)> warn;  ///< Hears of bakes that are out of date, once for all files.
};

/// Calls `on_result` as each test ends, from any thread but for one result at a time.
void run_tests(const std::vector<TestFile>& files, const RunOptions& options,
               const std::function<void(Result)>& on_result);

}  // namespace incan::driver::testing
