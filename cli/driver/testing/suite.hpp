#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/driver/console.hpp"
#include "compiler/modules/manifest.hpp"

// `incan test`: collects the tests of each file from its syntax, appends a function for each to the file, compiles
// that once, and runs the functions on one machine.
namespace incan::driver::testing {

using Duration = std::chrono::milliseconds;

/// What a test's decorators say.
struct Marks {
  std::optional<std::string> skip;  ///< The reason.
  std::optional<std::string> xfail;
  std::set<std::string> names;
  std::set<std::string> resources;
  bool serial = false;
  std::optional<Duration> timeout;
};

struct TestCase {
  std::string name;      ///< `test_add`, or `test_add[1-2]` for one of several cases.
  std::string function;  ///< In the harness.
  Marks marks;
  bool has_workdir = false;  ///< It uses `tmp_workdir`, so the runner moves the process to a new folder for it.
};

struct TestFile {
  std::string path;
  std::vector<TestCase> cases;
  /// The code to append to the file and to its `conftest.incn`s.
  std::map<std::string, std::string> harnesses;

  std::string id_of(const TestCase& test) const { return path + "::" + test.name; }
};

/// Every harness function that the runner calls has a name that starts so. These two run teardowns.
constexpr std::string_view kEntryPrefix = "__test_";
constexpr std::string_view kLeaveTest = "__test_leave_function";
constexpr std::string_view kLeaveFile = "__test_leave_module";

struct CollectOptions {
  modules::FeatureFlags features;
  std::set<std::string> test_features;  ///< What `feature(...)` finds in a `skipif`.
  bool strict_markers = false;
};

/// The test files at or below `path`, in order.
std::vector<std::string> discover(const std::string& path);

/// Shows the errors, and gives nothing, if the tests cannot be told.
std::optional<TestFile> collect(const std::string& path, const CollectOptions& options, const Console& console);

/// "250ms", "5s", "2m"; a bare number is seconds.
std::optional<Duration> parse_duration(std::string_view text);

/// Whether the names satisfy an expression such as `smoke and not (slow or db)`. Throws CommandError.
bool satisfies(std::string_view expression, const std::set<std::string>& names);

enum class Status : uint8_t { Passed, Failed, Skipped, XFailed, XPassed };

struct Result {
  std::string file;
  std::string name;
  std::set<std::string> markers;
  Status status = Status::Passed;
  Duration duration{};
  std::string message;  ///< Of a failure, with its traceback.
  std::string reason;   ///< Of a skip or an expected failure.
  std::string output;   ///< What it printed, if that was captured.

  std::string id() const { return file + "::" + name; }
  bool fails_run() const { return status == Status::Failed || status == Status::XPassed; }
};

}  // namespace incan::driver::testing
