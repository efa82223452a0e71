#include "cli/driver/execution.hpp"

#include <fmt/core.h>

#include "cli/driver/report.hpp"
#include "cli/driver/version.hpp"
#include "incnsem/encoding.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

receipts::Receipt make_receipt(const Subject& subject, std::string output_identity) {
  receipts::Receipt receipt;
  receipt.compiler_version = kVersion;
  receipt.selection = subject.selection;
  receipt.executed_backend = receipts::Backend::Replacement;
  if (subject.selection.shadow_requested) {
    receipt.shadow = receipts::ShadowUnavailable{
        "a legacy process does not expose the return value of `main`, so there is nothing to compare this run with"};
  }
  receipt.output_identity = std::move(output_identity);
  receipt.semantic_module = subject.semantic_module;
  receipt.identity = receipts::compute_identity(receipt);
  return receipt;
}

std::string portable_bytecode(const Subject& subject) {
  if (!subject.portable_name) return incnsem::encode(subject.module);
  incnsem::Module module = subject.module;
  for (std::string& path : module.sources) path = subject.portable_name(path);
  return incnsem::encode(module);
}

/// Gives the path of the record.
std::string store_alone(const std::string& store, const std::string& record) {
  receipts::StagedRecords records(store);
  const std::string address = records.put(record);
  records.publish([] {});
  return store + '/' + address.substr(kIdentityPrefix.size());
}

}  // namespace

vm::Outcome run_unwitnessed(const incnsem::Module& module, const ExecutionFlags& flags, const Console& console) {
  vm::Providers providers({.authority = flags.authority, .arguments = flags.arguments});
  vm::Options options = flags.options;
  options.providers = &providers;
  return vm::run(module, console.out, console.err, options);
}

vm::Outcome execute(const Subject& subject, const ExecutionFlags& flags, const Console& console) {
  if (!flags.receipt && !flags.report_path) return run_unwitnessed(subject.module, flags, console);
  if (flags.report_path) require_replaceable(*flags.report_path);

  const std::string store = fmt::format("{}/{}", subject.root, kEvidencePath);
  receipts::StagedRecords staged(store);
  receipts::RecordSink discarded;
  receipts::EvidenceLog log(flags.receipt ? staged : discarded);
  const std::string bytecode = portable_bytecode(subject);
  if (flags.record) log.start_recording(bytecode);

  vm::Transcript transcript;
  vm::Witness witness(log, console.out, console.err, flags.report_path ? &transcript : nullptr);
  witness.portable_name = subject.portable_name;
  vm::Providers providers({.authority = flags.authority, .arguments = flags.arguments, .observer = &witness});
  vm::Options options = flags.options;
  options.describe_result = true;
  options.task_observer = &witness;
  options.providers = &providers;
  vm::Outcome outcome = vm::run(subject.module, witness.out(), witness.err(), options);
  if (flags.on_outcome) flags.on_outcome(outcome);
  if (outcome.failure) {
    if (flags.receipt && !witness.fatal_receipt().empty()) {
      outcome.failure->message += "\noperation receipt: " + store_alone(store, witness.fatal_receipt() + '\n');
    }
    return outcome;
  }

  CodeFacts facts = subject.describe_code(outcome.executed);
  receipts::RunSummary run{identity_of(bytecode),
                           subject.package_identities,
                           flags.arguments,
                           outcome.result,
                           subject.module.entry.result_type,
                           std::move(facts.ownership_reads),
                           std::move(facts.runtime_requirements)};
  const receipts::Receipt receipt = make_receipt(subject, witness.finish(run));
  if (flags.take_receipt) {
    staged.publish([&] { flags.take_receipt(receipt); });
  } else if (flags.receipt) {
    staged.publish(
        [&] { write_file_atomically(fmt::format("{}/{}", subject.root, kReceiptPath), receipts::to_json(receipt)); });
  }
  if (flags.report_path) {
    const auto elapsed = std::chrono::steady_clock::now() - subject.started;
    const ExecutionReport report{subject.entrypoint,
                                 receipt,
                                 run,
                                 transcript,
                                 std::move(facts.body_snapshot),
                                 subject.counters,
                                 std::chrono::duration_cast<std::chrono::milliseconds>(elapsed)};
    write_file_atomically(*flags.report_path, to_json(report));
  }
  return outcome;
}

}  // namespace incan::driver
