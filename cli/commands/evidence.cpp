// The commands that read the evidence log.
#include "cli/driver/evidence.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/commands/execution_flags.hpp"
#include "cli/commands/shared_flags.hpp"
#include "cli/driver/execution.hpp"
#include "vm/evidence/replay.hpp"

namespace incan::cli {
namespace {

using driver::CommandError;

constexpr Flag kReceiptFlags[] = {
    {"receipt", "PATH", "the receipt of the run"},
    {"evidence", "FOLDER", "where its records are (default: the nearest .incan/evidence)"},
};

constexpr Flag kPruneFlags[] = {{"keep", "RECEIPT", "also keep the records that this receipt reaches", true}};

template <int (*kPerform)(const Arguments&, const driver::Console&)>
int reporting_invalid_evidence(const Arguments& arguments, const driver::Console& console) {
  try {
    return kPerform(arguments, console);
  } catch (const receipts::InvalidEvidence& fault) {
    throw CommandError(fault.what());
  }
}

driver::Evidence evidence_of(const Arguments& arguments) {
  const auto path = arguments.value("receipt");
  if (!path)
    throw CommandError("`--receipt PATH` is required", fmt::format("a build leaves one at {}", driver::kReceiptPath));
  return driver::open_evidence(*path, arguments.value("evidence"));
}

int inspect(const Arguments& arguments, const driver::Console& console) {
  (wants_json(arguments) ? driver::print_json : driver::print_text)(evidence_of(arguments), console);
  return 0;
}

int replay(const Arguments& arguments, const driver::Console& console) {
  const driver::Evidence evidence = evidence_of(arguments);
  if (!evidence.root.recording)
    throw CommandError("the run was not recorded, so it cannot be replayed", "run it again with `--record`");
  if (const auto difference =
          vm::replay(evidence.reader, evidence.root, console.out, console.err, {.limits = limits_of(arguments)})) {
    throw CommandError("the replay differs: " + *difference);
  }
  return 0;
}

int prune(const Arguments& arguments, const driver::Console& console) {
  const std::filesystem::path project = driver::find_evidence_root(".").value_or(".");
  const receipts::Pruned pruned = receipts::prune(project / driver::kEvidencePath, [&] {
    std::vector<std::string> paths = arguments.values("keep");
    if (std::error_code ignored; exists(project / driver::kReceiptPath, ignored))
      paths.push_back(project / driver::kReceiptPath);
    std::vector<std::string> roots;
    for (const std::string& path : paths) {
      const receipts::Receipt receipt = driver::load_receipt(path);
      if (receipt.executed_backend == receipts::Backend::Replacement) roots.push_back(receipt.output_identity);
    }
    return roots;
  });
  console.print(fmt::format("removed {} record{} ({} bytes), kept {}\n", pruned.removed, pruned.removed == 1 ? "" : "s",
                            pruned.removed_bytes, pruned.kept));
  return 0;
}

}  // namespace

Command inspect_evidence_command() {
  return {
      .name = "inspect evidence",
      .operands = "--receipt PATH",
      .summary = "Verify every record behind a receipt, and show what the run did",
      .examples = "  incan inspect evidence --receipt .incan/backend/receipt.json\n",
      .flags = {kReceiptFlags, kFormatFlags},
      .max_operands = 0,
      .perform = reporting_invalid_evidence<inspect>,
  };
}

Command vm_replay_command() {
  return {
      .name = "vm replay",
      .operands = "--receipt PATH",
      .summary = "Run a recorded program again from its evidence alone, and compare",
      .examples = "  incan vm replay --receipt .incan/backend/receipt.json\n",
      .flags = {kReceiptFlags, kLimitFlags},
      .max_operands = 0,
      .perform = reporting_invalid_evidence<replay>,
  };
}

Command vm_prune_command() {
  return {
      .name = "vm prune",
      .operands = "[--keep RECEIPT]...",
      .summary = "Remove the evidence that neither the current receipt nor a kept one reaches",
      .examples = "  incan vm prune --keep release-receipt.json\n",
      .flags = {kPruneFlags},
      .max_operands = 0,
      .perform = reporting_invalid_evidence<prune>,
  };
}

}  // namespace incan::cli
