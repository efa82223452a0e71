#include "cli/commands/shared_flags.hpp"

namespace incan::cli {
namespace {

int check(const Arguments& arguments, const driver::Console& console) {
  driver::Session session;
  session.check(input_of(arguments));
  console.complain(session.stale_packages());
  const bool passed = session.diagnostics().error_count() == 0;
  if (wants_json(arguments)) {
    console.print(render_json(session.diagnostics(), session.sources()));
  } else {
    console.complain(render_text(session.diagnostics(), session.sources(), console.colour));
    if (passed) console.print("No errors found.\n");
  }
  return passed ? 0 : 1;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "[PATH]",
      .summary = "Report the errors and warnings of a file or project, without running it",
      .examples =
          "  incan check\n"
          "  incan check src/main.incn --format json\n",
      .flags = {kFormatFlags, kFeatureFlags},
      .perform = check,
  };
}

}  // namespace incan::cli
