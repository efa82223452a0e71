#include "cli/driver/build.hpp"

#include "cli/commands/shared_flags.hpp"

namespace incan::cli {
namespace {

constexpr Flag kBuildFlags[] = {
    {"backend", "legacy|replacement", "the backend (default: legacy, which this toolchain lacks)"},
    {"backend-fallback", "refuse", "what to do if the backend cannot run the program"},
    {"shadow", "", "ask for a comparison with the other backend, and record its outcome"},
    {"report", "json", "write a report of the run, its output included"},
    {"report-output", "PATH", "where the report goes"},
    {"lib"},
};

int build(const Arguments& arguments, const driver::Console& console) {
  if (arguments.has("lib")) throw driver::CommandError("this toolchain cannot build libraries");
  if (arguments.has("report") && !arguments.has("report-output")) {
    throw driver::CommandError("`--report json` needs `--report-output PATH`", "stdout belongs to the program");
  }
  if (arguments.has("report-output") && !arguments.has("report")) {
    throw driver::CommandError("`--report-output` needs `--report json`");
  }
  const driver::BuildRequest request{
      .input = input_of(arguments),
      .codegen = codegen_options_of(arguments),
      .backend = backend_of(arguments),
      .shadow = arguments.has("shadow"),
      .report_path = arguments.value("report-output"),
  };
  return driver::build(request, console) ? 0 : 1;
}

}  // namespace

Command build_command() {
  return {
      .name = "build",
      .operands = "[FILE] [OUTPUT_DIR]",
      .summary = "Run a program on a declared backend, and write a receipt of what it did",
      .examples =
          "  incan build hello.incn --backend replacement\n"
          "  incan build --backend replacement --report json --report-output report.json\n",
      .flags = {kBuildFlags, kFeatureFlags, kCodegenFlags, kIgnoredBuildFlags},
      .max_operands = 2,
      .perform = build,
  };
}

}  // namespace incan::cli
