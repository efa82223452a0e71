#include <fmt/core.h>

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/oven.hpp"
#include "receipts/receipt_reader.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/json_writer.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::cli {
namespace {

constexpr Flag kReceiptFlags[] = {{"receipt", "PATH", "the Oven receipt to verify"}};

std::string as_json(const receipts::OvenReceipt& receipt, const std::optional<driver::Plan>& plan) {
  JsonWriter json;
  receipts::write_json(json.begin_object().key("receipt"), receipt);
  json.field("build_unit_identity", receipt.build_unit_identity).field("store", driver::Store::location());
  json.key("plan_identity");
  return (plan ? json.value(plan->identity) : json.null()).end_object().text() + '\n';
}

std::string as_text(const receipts::OvenReceipt& receipt, const std::optional<driver::Plan>& plan) {
  const receipts::BuildIntent& intent = receipt.unit.intent;
  // Anyone can make a receipt that verifies, so its text is quoted.
  return fmt::format(
      "Oven receipt  {} (verified)\nproject       {} {}\ntoolchain     {}\ntarget        {}\nprofile       {}\n"
      "build unit    {}\nplan          {}\n",
      receipt.identity, debug_quote(receipt.project_name), debug_quote(receipt.project_version),
      debug_quote(intent.toolchain), debug_quote(intent.target), debug_quote(intent.profile),
      receipt.build_unit_identity, plan ? plan->identity : "none in the store; `incan oven bake` publishes one");
}

int inspect_oven(const Arguments& arguments, const driver::Console& console) {
  const auto path = arguments.value("receipt");
  if (!path) {
    throw driver::CommandError("`--receipt PATH` is required",
                               fmt::format("a native build leaves one at {}", driver::kOvenReceiptPath));
  }
  try {
    const receipts::OvenReceipt receipt = receipts::read_oven_receipt(read_file(*path));
    std::optional<driver::Plan> plan;
    if (driver::Store::exists()) plan = driver::find_plan(driver::Store(), receipt.unit);
    console.print(wants_json(arguments) ? as_json(receipt, plan) : as_text(receipt, plan));
  } catch (const receipts::InvalidReceipt& fault) {
    throw driver::CommandError(fmt::format("'{}' is not a valid Oven receipt: {}", *path, fault.what()));
  }
  return 0;
}

}  // namespace

Command inspect_oven_command() {
  return {
      .name = "inspect oven",
      .operands = "--receipt PATH",
      .summary = "Verify an Oven receipt, and show its build unit and plan",
      .examples = "  incan inspect oven --receipt .incan/oven/receipt.json\n",
      .flags = {kReceiptFlags, kFormatFlags},
      .max_operands = 0,
      .perform = inspect_oven,
  };
}

}  // namespace incan::cli
