#include "cli/commands/shared_flags.hpp"
#include "compiler/ir/printer.hpp"

namespace incan::cli {
namespace {

int inspect_ir(const Arguments& arguments, const driver::Console& console) {
  driver::Session session;
  auto analysis = session.analyse(input_of(arguments));
  if (!analysis) return refuse(session, console);
  driver::run_passes(analysis->program, codegen_options_of(arguments));
  console.print(ir::print(analysis->program));
  return 0;
}

}  // namespace

Command inspect_ir_command() {
  return {
      .name = "inspect ir",
      .operands = "[FILE]",
      .summary = "Print a program's Body IR",
      .examples =
          "  incan inspect ir hello.incn\n"
          "  incan inspect ir hello.incn --no-optimize\n",
      .flags = {kFeatureFlags, kCodegenFlags},
      .perform = inspect_ir,
  };
}

}  // namespace incan::cli
