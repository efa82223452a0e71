#include "cli/commands/shared_flags.hpp"
#include "cli/driver/evidence.hpp"
#include "receipts/receipt_writer.hpp"

namespace incan::cli {
namespace {

constexpr Flag kReceiptFlags[] = {{"receipt", "PATH", "the receipt to verify"}};

int inspect_backend_selection(const Arguments& arguments, const driver::Console& console) {
  const auto path = arguments.value("receipt");
  if (!path) {
    throw driver::CommandError("`--receipt PATH` is required", "a build leaves one at .incan/backend/receipt.json");
  }
  const receipts::Receipt receipt = driver::load_receipt(*path);
  console.print(wants_json(arguments) ? receipts::to_json(receipt) : receipts::to_text(receipt));
  return 0;
}

}  // namespace

Command inspect_backend_selection_command() {
  return {
      .name = "inspect backend-selection",
      .operands = "--receipt PATH",
      .summary = "Verify a build's receipt, and show it",
      .examples = "  incan inspect backend-selection --receipt .incan/backend/receipt.json\n",
      .flags = {kReceiptFlags, kFormatFlags},
      .max_operands = 0,
      .perform = inspect_backend_selection,
  };
}

}  // namespace incan::cli
