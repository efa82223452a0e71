#include "cli/commands/shared_flags.hpp"

namespace incan::cli {
namespace {

int explain(const Arguments& arguments, const driver::Console& console) {
  if (arguments.operands.empty()) throw driver::CommandError("which code?", "for example, `incan explain INCAN-T0001`");
  const CatalogEntry* found = find_catalog_entry(arguments.operands.front());
  const CatalogEntry& entry = found ? *found : unknown_code_entry();
  console.print(wants_json(arguments) ? render_json(entry) : render_text(entry));
  return found ? 0 : 1;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .operands = "CODE",
      .summary = "Explain a diagnostic code",
      .examples = "  incan explain INCAN-T0117\n",
      .flags = {kFormatFlags},
      .perform = explain,
  };
}

}  // namespace incan::cli
