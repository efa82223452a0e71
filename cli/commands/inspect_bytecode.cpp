#include "cli/commands/shared_flags.hpp"
#include "incnsem/disassembler.hpp"

namespace incan::cli {
namespace {

int inspect_bytecode(const Arguments& arguments, const driver::Console& console) {
  driver::Session session;
  auto analysis = session.analyse(input_of(arguments));
  if (!analysis) return refuse(session, console);
  const auto module = driver::generate_bytecode(analysis->program, session.sources(), codegen_options_of(arguments));
  console.print(incnsem::disassemble(module));
  return 0;
}

}  // namespace

Command inspect_bytecode_command() {
  return {
      .name = "inspect bytecode",
      .operands = "[FILE]",
      .summary = "Print a program's bytecode",
      .examples = "  incan inspect bytecode hello.incn\n",
      .flags = {kFeatureFlags, kCodegenFlags},
      .perform = inspect_bytecode,
  };
}

}  // namespace incan::cli
