#include "cli/commands/execution_flags.hpp"
#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/legacy.hpp"
#include "cli/driver/profile.hpp"
#include "receipts/support/files.hpp"

namespace incan::cli {
namespace {

constexpr Flag kRunFlags[] = {
    {"command,c", "CODE", "run CODE in place of a file; statements need no `main` around them"},
    {"backend", "legacy|replacement", "the backend (default: replacement, the VM)"},
    {"profile", "", "print the time taken by each function and line to stderr"},
    {"profile-output", "PATH", "profile, and also write folded stacks for a flame graph"},
};

/// The process ends sooner than a large program is freed node by node.
template <class T>
void leave_to_exit(T value) {
  [[maybe_unused]] static T* volatile kept = new T(std::move(value));
}

int run(const Arguments& arguments, const driver::Console& console) {
  const bool is_profiled = arguments.has("profile") || arguments.has("profile-output");
  if (is_profiled && backend_of(arguments) == receipts::Backend::Legacy) {
    throw driver::CommandError("only a run on the VM can be profiled", "leave out `--backend legacy`");
  }
  driver::Input input = input_of(arguments);
  input.code = arguments.value("command");
  if (input.code && !arguments.operands.empty()) throw driver::CommandError("give either FILE or `-c CODE`, not both");
  const bool natively = backend_of(arguments) == receipts::Backend::Legacy;
  driver::ExecutionFlags flags = execution_flags_of(arguments, embed::Authority::Mode::Permissive, natively);
  flags.options.describe_result = false;
  if (natively) {
    const std::string_view profile = arguments.has("release") ? driver::kRelease : driver::kDebug;
    driver::run_natively(input, profile, arguments.program_arguments, console);
    return 1;
  }

  driver::Session session;
  auto analysis = session.analyse_runnable(input);
  if (!analysis) return refuse(session, console);
  const driver::CodegenOptions options = codegen_options_of(arguments);
  auto linked = session.link(analysis->program, options);
  if (!linked) return refuse(session, console);
  console.complain(session.stale_packages());
  std::optional<driver::Profile> profile;
  if (is_profiled) flags.options.watcher = &profile.emplace().watcher();
  const vm::Outcome outcome = driver::run_unwitnessed(linked->module, flags, console);
  if (options.validate_ir && outcome.leaked_values > 0) {
    throw std::logic_error("values left alive after the run: " + std::to_string(outcome.leaked_values));
  }
  const int status = conclude(outcome, session.sources(), console);
  if (profile) console.complain(profile->report(session.sources()));
  if (const auto path = arguments.value("profile-output"); path && profile) {
    write_file_atomically(*path, profile->folded_stacks());
  }
  leave_to_exit(std::pair(std::move(analysis), std::move(linked)));
  return status;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = "[FILE] [-- ARGS]",
      .summary = "Run a file, a piece of code, or the project's `main` script",
      .examples =
          "  incan run hello.incn\n"
          "  incan run -c 'println(6 * 7)'\n"
          "  incan run --features tracing\n",
      .flags = {kRunFlags, kAuthorityFlags, kFeatureFlags, kCodegenFlags, kIgnoredBuildFlags},
      .takes_program_arguments = true,
      .perform = run,
  };
}

}  // namespace incan::cli
