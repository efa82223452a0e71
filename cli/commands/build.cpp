#include "cli/driver/build.hpp"

#include "cli/commands/execution_flags.hpp"
#include "cli/commands/package_flags.hpp"
#include "cli/driver/native/legacy.hpp"
#include "cli/driver/packages/library_build.hpp"
#include "receipts/receipt_writer.hpp"

namespace incan::cli {
namespace {

constexpr Flag kBuildFlags[] = {
    {"backend", "legacy|replacement", "the backend (default: legacy, which makes an executable with rustc)"},
    {"backend-fallback", "refuse", "what to do if the backend cannot run the program"},
    {"shadow", "", "ask for a comparison with the other backend, and record its outcome"},
    {"lib", "", "publish the project as a package, as `incan oven bake` does"},
};

int build_library(const Arguments& arguments, const driver::Console& console) {
  const auto started = std::chrono::steady_clock::now();
  for (const std::string flag : {"shadow", "record", "allow", "authority"}) {
    if (arguments.has(flag)) throw driver::CommandError("`--lib` runs nothing, and so takes no `--" + flag + '`');
  }
  if (backend_of(arguments) == receipts::Backend::Replacement) {
    throw driver::CommandError("`--backend replacement` runs a program, and `--lib` runs nothing",
                               "leave `--backend` out: a package serves both backends");
  }
  if (arguments.operands.size() > 1) throw driver::CommandError("`--lib` always writes to the project's target/lib");
  const auto report_path = execution_flags_of(arguments, embed::Authority::Mode::Observe, true).report_path;
  std::string report;
  const auto baked = bake_project(input_of(arguments).path, arguments, console, [&](const driver::Baked& package) {
    const receipts::Receipt receipt = driver::library_receipt(
        package, arguments.has("backend") ? receipts::Reason::ExplicitRequest : receipts::Reason::Default);
    report = driver::library_report(package, receipt, std::chrono::steady_clock::now() - started);
    std::vector<StagedFile> files;
    files.emplace_back(package.project_root + '/' + std::string(driver::kReceiptPath), receipts::to_json(receipt));
    if (report_path) files.emplace_back(*report_path, report);
    return files;
  });
  if (!baked) return 1;
  const bool prints_report = arguments.has("report") && !report_path;
  if (prints_report) console.complain(driver::describe(*baked));
  console.print(prints_report ? report : driver::describe(*baked));
  return 0;
}

int build(const Arguments& arguments, const driver::Console& console) {
  if (arguments.has("lib")) return build_library(arguments, console);
  if (arguments.has("embed-private")) throw driver::CommandError("`--embed-private` needs `--lib`");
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
      .flags = {kBuildFlags, kEmbedFlags, kEvidenceFlags, kAuthorityFlags, kFeatureFlags, kCodegenFlags,
                kIgnoredBuildFlags},
      .max_operands = 2,
      .takes_program_arguments = true,
      .perform = build,
  };
}

}  // namespace incan::cli
