#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/driver/console.hpp"
#include "cli/driver/testing/harness.hpp"
#include "compiler/modules/manifest.hpp"

// `incan test`: collects the tests of each file from its syntax, appends a function for each to the file, compiles
// that once, and runs the functions on one machine.
namespace incan::driver::testing {

using Duration = std::chrono::milliseconds;

/// How long a fixture lasts. `core/fixtures.incn` knows each by its number.
enum class Scope : uint8_t { Function, Module, Session };
constexpr std::string_view kScopeNames[] = {"function", "module", "session"};

/// The source text of the values that `@parametrize` gives a test, with the name of each parameter.
using Parameters = std::vector<std::pair<std::string, std::string>>;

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
  Parameters parameters;
  bool has_session = false;  ///< It uses a session fixture, so its file runs on the machine that holds those.
  bool has_workdir = false;  ///< It uses `tmp_workdir`, so the runner moves the process to a new folder for it.
};

struct TestFile {
  std::string path;
  std::string project;  ///< The canonical path of its manifest, if it has one.
  std::vector<TestCase> cases;
  std::set<std::string> known_markers;  ///< The built-in ones, and those that `TEST_MARKERS` lists.
  Harnesses harnesses;                  ///< Of the file and of its `conftest.incn`s.

  std::string id_of(const TestCase& test) const { return path + "::" + test.name; }
};

/// How the names of a harness's functions start: those that the runner calls, and the others.
constexpr std::string_view kEntryPrefix = "__test_";
constexpr std::string_view kHelperPrefix = "__fixture_";

inline std::string teardown_entry(Scope scope) {
  return std::string(kEntryPrefix).append(kScopeNames[static_cast<size_t>(scope)]);
}

struct CollectOptions {
  modules::FeatureFlags features;
  std::set<std::string> test_features;  ///< What `feature(...)` finds in a `skipif`.
  bool strict_markers = false;
};

/// Whether it is `test_*.incn` or `*_test.incn`. The tests of any other file are in its `module tests:`.
bool is_named_as_tests(const std::string& path);

/// The test files at or below `path`, in order.
std::vector<std::string> discover(const std::string& path);

/// Shows the errors, and gives nothing, if the tests cannot be told.
std::optional<TestFile> collect(const std::string& path, const CollectOptions& options, const Console& console);

/// "250ms", "5s", "2m"; a bare number is seconds.
std::optional<Duration> parse_duration(std::string_view text);

/// Whether the names satisfy an expression such as `smoke and not (slow or db)`. Throws CommandError.
bool satisfies(std::string_view expression, const std::set<std::string>& names);
/// The names in such an expression. Throws CommandError.
std::set<std::string> markers_in(std::string_view expression);

enum class Status : uint8_t { Passed, Failed, Skipped, XFailed, XPassed };

struct Result {
  std::string file;
  std::string name;
  std::set<std::string> markers;
  Parameters parameters;
  Status status = Status::Passed;
  Duration duration{};
  std::string message;  ///< Of a failure, with its traceback.
  std::string reason;   ///< Of a skip or an expected failure.
  std::string output;   ///< What it printed, if that was captured.

  std::string id() const { return file + "::" + name; }
  bool fails_run() const { return status == Status::Failed || status == Status::XPassed; }
};

}  // namespace incan::driver::testing
