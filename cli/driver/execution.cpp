#include "cli/driver/execution.hpp"

#include <fmt/core.h>

#include "cli/driver/ctrl_c.hpp"
#include "cli/driver/report.hpp"
#include "cli/driver/version.hpp"
#include "incnsem/encoding.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

receipts::Receipt make_receipt(const Subject& subject, std::string output_identity) {
  receipts::ShadowOutcome shadow;
  if (subject.selection.shadow_requested) {
    shadow = receipts::ShadowUnavailable{
        "a legacy process does not expose the return value of `main`, so there is nothing to compare this run with"};
  }
  return receipts::issue_receipt(kVersion, subject.selection, shadow, std::move(output_identity),
                                 subject.semantic_module);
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

/// `options` stands in for those of `flags`.
vm::Outcome run_with_providers(const incnsem::Module& module, const ExecutionFlags& flags, vm::Options options,
                               const Console& console, vm::OperationObserver* observer) {
  std::optional<CtrlC> ctrl_c;
  if (flags.stops_at_ctrl_c) options.interruption = &ctrl_c.emplace().interruption();
  vm::Providers providers({.authority = flags.authority,
                           .arguments = flags.arguments,
                           .observer = observer,
                           .is_interrupted = CtrlC::was_pressed});
  options.providers = &providers;
  return vm::run(module, console.out, console.err, options);
}

}  // namespace

vm::Outcome run_unwitnessed(const incnsem::Module& module, const ExecutionFlags& flags, const Console& console) {
  return run_with_providers(module, flags, flags.options, console, nullptr);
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
  vm::Options options = flags.options;
  options.describe_result = true;
  options.task_observer = &witness;
  vm::Outcome outcome = run_with_providers(subject.module, flags, options, {witness.out(), witness.err()}, &witness);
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
  std::vector<StagedFile> files;
  if (flags.receipt && !flags.take_receipt) {
    files.emplace_back(fmt::format("{}/{}", subject.root, kReceiptPath), receipts::to_json(receipt));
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
    files.emplace_back(*flags.report_path, to_json(report));
  }
  if (flags.receipt) {
    staged.publish([&] {
      if (flags.take_receipt) flags.take_receipt(receipt);
      commit(files);
    });
  } else {
    commit(files);
  }
  return outcome;
}

}  // namespace incan::driver
