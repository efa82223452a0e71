#include "cli/driver/build.hpp"

#include "cli/commands/execution_flags.hpp"
#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/legacy.hpp"

namespace incan::cli {
namespace {

constexpr Flag kBuildFlags[] = {
    {"backend", "legacy|replacement", "the backend (default: legacy, which makes an executable with rustc)"},
    {"backend-fallback", "refuse", "what to do if the backend cannot run the program"},
    {"shadow", "", "ask for a comparison with the other backend, and record its outcome"},
    {"lib"},
};

int build(const Arguments& arguments, const driver::Console& console) {
  if (arguments.has("lib")) throw driver::CommandError("this toolchain cannot build libraries");
  const bool natively = backend_of(arguments) != receipts::Backend::Replacement;
  if (natively && !arguments.program_arguments.empty()) {
    throw driver::CommandError("a legacy build does not run the program, so it takes no arguments for it");
  }
  const driver::BuildRequest request{
      .input = input_of(arguments),
      .codegen = codegen_options_of(arguments),
      .backend = backend_of(arguments),
      .shadow = arguments.has("shadow"),
      .execution = execution_flags_of(arguments, embed::Authority::Mode::Observe, natively),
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
      .operands = "[FILE] [OUTPUT_DIR] [-- ARGS]",
      .summary = "Build a native executable, or run the program on the VM, and write a receipt",
      .examples =
          "  incan build hello.incn\n"
          "  incan build hello.incn --backend replacement\n"
          "  incan build --backend replacement --report json --report-output report.json\n",
      .flags = {kBuildFlags, kEvidenceFlags, kAuthorityFlags, kFeatureFlags, kCodegenFlags, kIgnoredBuildFlags},
      .max_operands = 2,
      .takes_program_arguments = true,
      .perform = build,
  };
}

}  // namespace incan::cli
