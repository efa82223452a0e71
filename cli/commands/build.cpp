#include "cli/driver/build.hpp"

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/legacy.hpp"

namespace incan::cli {
namespace {

constexpr Flag kBuildFlags[] = {
    {"backend", "legacy|replacement", "the backend (default: legacy, which makes an executable with rustc)"},
    {"backend-fallback", "refuse", "what to do if the backend cannot run the program"},
    {"shadow", "", "ask for a comparison with the other backend, and record its outcome"},
    {"report", "json", "write a report of the build"},
    {"report-output", "PATH", "where the report goes"},
    {"lib"},
};

int build(const Arguments& arguments, const driver::Console& console) {
  if (arguments.has("lib")) throw driver::CommandError("this toolchain cannot build libraries");
  const bool natively = backend_of(arguments) != receipts::Backend::Replacement;
  if (!natively && arguments.has("report") && !arguments.has("report-output")) {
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
      .report = arguments.has("report"),
      .fallback_given = arguments.has("backend-fallback"),
      .output_dir = arguments.operands.size() > 1 ? std::optional(arguments.operands[1]) : std::nullopt,
  };
  return (natively ? driver::build_natively : driver::build)(request, console) ? 0 : 1;
}

}  // namespace

Command build_command() {
  return {
      .name = "build",
      .operands = "[FILE] [OUTPUT_DIR]",
      .summary = "Build a native executable, or run the program on the VM, and write a receipt",
      .examples =
          "  incan build hello.incn\n"
          "  incan build hello.incn --backend replacement\n"
          "  incan build --backend replacement --report json --report-output report.json\n",
      .flags = {kBuildFlags, kFeatureFlags, kCodegenFlags, kIgnoredBuildFlags},
      .max_operands = 2,
      .perform = build,
  };
}

}  // namespace incan::cli
