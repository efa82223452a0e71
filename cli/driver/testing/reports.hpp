#pragma once

#include <span>

#include "cli/driver/testing/suite.hpp"

// The forms in which results are shown. Each text ends with a line feed.
namespace incan::driver::testing {

struct Summary {
  std::vector<Result> results;
  Duration duration{};
  std::optional<uint64_t> shuffle_seed;

  size_t count(Status status) const;
};

std::string console_line(const Result& result, bool with_duration);
/// The failures in full, the `slowest` tests, and the counts.
std::string console_ending(const Summary& summary, size_t slowest);

std::string json_line(const Result& result);
std::string json_ending(const Summary& summary);

std::string junit_document(const Summary& summary);

}  // namespace incan::driver::testing
