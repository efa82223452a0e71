#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <random>

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/testing/reports.hpp"
#include "cli/driver/testing/runner.hpp"
#include "receipts/support/files.hpp"

namespace incan::cli {
namespace {

using namespace driver::testing;
using driver::CommandError;

constexpr Flag kTestFlags[] = {
    {"keyword,k", "TEXT", "run only the tests whose id contains TEXT"},
    {"markers,m", "EXPR", "run only the tests whose markers satisfy EXPR, such as 'smoke and not db'"},
    {"slow", "", "also run the tests marked `@slow`"},
    {"strict-markers", "", "refuse a marker that `TEST_MARKERS` does not list"},
    {"feature", "NAME", "make `feature(\"NAME\")` true in `@skipif` and `@xfailif`", true},
    {"list", "", "print the ids of the tests, and run none"},
    {"exitfirst,x", "", "stop at the first failure"},
    {"jobs,j", "N", "run N files at once (default: 1)"},
    {"timeout", "TIME", "fail a test that takes longer than TIME, such as 500ms, 5s or 2m"},
    {"run-xfail", "", "run the tests marked `@xfail` as ordinary ones"},
    {"shuffle", "", "run the files, and the tests of each, in random order"},
    {"seed", "N", "the seed for --shuffle"},
    {"fail-on-empty", "", "exit with 1 if no test is selected"},
    {"nocapture", "", "let the tests print; otherwise only a failed test's output is shown"},
    {"verbose,v", "", "show how long each test took"},
    {"durations", "N", "list the N slowest tests"},
    {"format", "console|json", "the form of the output (default: console)"},
    {"junit", "PATH", "also write a JUnit XML report"},
};

std::optional<uint64_t> number_of(const Arguments& arguments, std::string_view flag, uint64_t least = 0) {
  const std::optional<std::string> text = arguments.value(flag);
  if (!text) return std::nullopt;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), number);
  if (error == std::errc() && end == text->data() + text->size() && number >= least) return number;
  throw CommandError(fmt::format("`--{}` takes a whole number from {} up, not `{}`", flag, least, *text));
}

RunOptions run_options_of(const Arguments& arguments) {
  RunOptions options{input_of(arguments).features, number_of(arguments, "jobs", 1).value_or(1),
                     arguments.has("exitfirst"), arguments.has("run-xfail")};
  if (const auto text = arguments.value("timeout"); text && !(options.timeout = parse_duration(*text))) {
    throw CommandError(fmt::format("`{}` is not a duration", *text), "write 500ms, 5s or 2m");
  }
  return options;
}

bool is_selected(const Arguments& arguments, const TestFile& file, const TestCase& test) {
  const auto markers = arguments.value("markers");
  return file.id_of(test).find(arguments.value("keyword").value_or("")) != std::string::npos &&
         (!markers || satisfies(*markers, test.marks.names)) &&
         (arguments.has("slow") || !test.marks.names.contains("slow"));
}

/// Nothing if a file's tests could not be collected.
std::optional<std::vector<TestFile>> select_tests(const Arguments& arguments, const driver::Console& console) {
  const driver::Input input = input_of(arguments);
  const std::vector<std::string> paths = discover(input.path);
  if (paths.empty()) {
    throw CommandError(fmt::format("there are no test files in '{}'", input.path),
                       "tests are in `test_*.incn` or `*_test.incn`, or in a `module tests:` block");
  }
  const std::vector<std::string> features = arguments.values("feature");
  const CollectOptions options{input.features, {features.begin(), features.end()}, arguments.has("strict-markers")};
  const std::optional<std::string> expression = arguments.value("markers");
  std::set<std::string> unknown_markers = expression ? markers_in(*expression) : std::set<std::string>();
  std::vector<TestFile> files;
  bool all_collected = true;
  for (const std::string& path : paths) {
    std::optional<TestFile> file = collect(path, options, console);
    all_collected = all_collected && file;
    if (!file) continue;
    for (const std::string& marker : file->known_markers) unknown_markers.erase(marker);
    std::erase_if(file->cases, [&](const TestCase& test) { return !is_selected(arguments, *file, test); });
    if (!file->cases.empty()) files.push_back(std::move(*file));
  }
  if (!all_collected) return std::nullopt;
  if (options.strict_markers && !unknown_markers.empty()) {
    throw CommandError(fmt::format("the marker `{}` is not registered", *unknown_markers.begin()),
                       "list it in `const TEST_MARKERS = [...]`");
  }
  return files;
}

void shuffle(std::vector<TestFile>& files, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::ranges::shuffle(files, random);
  for (TestFile& file : files) std::ranges::shuffle(file.cases, random);
}

int test(const Arguments& arguments, const driver::Console& console) {
  RunOptions options = run_options_of(arguments);
  const size_t slowest = number_of(arguments, "durations").value_or(0);
  Summary summary;
  const std::optional<uint64_t> seed = number_of(arguments, "seed");
  if (arguments.has("shuffle")) summary.shuffle_seed = seed.value_or(std::random_device()());

  const auto start = std::chrono::steady_clock::now();
  std::optional<std::vector<TestFile>> files = select_tests(arguments, console);
  if (!files) return 1;
  const bool fails_as_empty = files->empty() && arguments.has("fail-on-empty");
  if (summary.shuffle_seed) shuffle(*files, *summary.shuffle_seed);
  if (arguments.has("list")) {
    for (const TestFile& file : *files) {
      for (const TestCase& listed : file.cases) console.print(file.id_of(listed) + '\n');
    }
    return fails_as_empty ? 1 : 0;
  }

  const bool json = wants_json(arguments);
  // Nothing but JSON goes to its stream.
  const driver::Console uncaptured{json ? console.err : console.out, console.err};
  if (arguments.has("nocapture")) options.uncaptured = &uncaptured;
  options.warn = [&](std::string_view text) { console.complain(text); };
  run_tests(*files, options, [&](Result result) {
    console.print(json ? json_line(result) : console_line(result, arguments.has("verbose")));
    summary.results.push_back(std::move(result));
  });
  summary.duration = std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start);
  console.print(json ? json_ending(summary) : console_ending(summary, slowest));
  if (const auto path = arguments.value("junit")) write_file_atomically(*path, junit_document(summary));
  return fails_as_empty || std::ranges::any_of(summary.results, &Result::fails_run) ? 1 : 0;
}

}  // namespace

Command test_command() {
  return {
      .name = "test",
      .operands = "[PATH]",
      .summary = "Find and run the tests in a folder or file",
      .examples =
          "  incan test\n"
          "  incan test tests/test_cart.incn -k total -x\n"
          "  incan test -j 4 --timeout 5s --junit report.xml\n",
      .flags = {kTestFlags, kFeatureFlags, kIgnoredBuildFlags},
      .perform = test,
  };
}

}  // namespace incan::cli
