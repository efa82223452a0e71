#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "incnsem/encoding.hpp"
#include "incnsem/package/linker.hpp"
#include "incnsem/verifier.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"
#include "vm/embed/entry.hpp"
#include "vm/evidence/package_facts.hpp"
#include "vm/evidence/witness.hpp"
#include "vm/values/marshal.hpp"

namespace incan::embed {
namespace {

/// One function of a package, linked and ready to run.
struct Callable {
  incnsem::Linked linked;
  std::vector<incnsem::TypeId> parameters;
  std::string bytecode;
};

class LentWriter final : public vm::Writer {
 public:
  LentWriter(const embed::Writer& target, std::string_view name) : target_(target), name_(name) {}

  std::optional<std::string> write(std::string_view bytes) override {
    const size_t accepted = target_ ? target_(bytes) : bytes.size();
    if (accepted >= bytes.size()) return std::nullopt;
    partial = bytes.substr(0, accepted);
    return fmt::format("the {} writer accepted {} of {} bytes", name_, accepted, bytes.size());
  }

  std::string partial;  ///< What was accepted of the write that failed.

 private:
  const embed::Writer& target_;
  std::string_view name_;
};

std::optional<std::string> unfit(const Callable& callable, const Value::List& arguments) {
  if (arguments.size() != callable.parameters.size()) {
    return fmt::format("it takes {} argument(s), not {}", callable.parameters.size(), arguments.size());
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (const auto fault = vm::misfit(callable.linked.module.types, callable.parameters[index], arguments[index])) {
      return fmt::format("argument {}: {}", index + 1, *fault);
    }
  }
  return std::nullopt;
}

Failure::Kind kind_of(vm::Failure::Kind kind) {
  switch (kind) {
    case vm::Failure::Kind::Program: return Failure::Kind::Program;
    case vm::Failure::Kind::Stream: return Failure::Kind::Stream;
    case vm::Failure::Kind::MissingHost: return Failure::Kind::Refused;
    case vm::Failure::Kind::Denied: return Failure::Kind::Denied;
    case vm::Failure::Kind::Provider: return Failure::Kind::Provider;
    default: return Failure::Kind::Limit;
  }
}

Failure failure_of(const vm::Failure& failed) {
  Failure failure{kind_of(failed.kind), failed.message};
  for (const vm::TraceFrame& frame : failed.traceback) {
    failure.traceback.push_back({frame.function, frame.file, frame.location.line, frame.location.column});
  }
  return failure;
}

receipts::Receipt make_receipt(const std::string& source_identity, const std::string& output_identity) {
  const receipts::Selection selection = receipts::identified({.backend = receipts::Backend::Replacement,
                                                              .source_identity = source_identity,
                                                              .reason = receipts::Reason::ExplicitRequest});
  return receipts::issue_receipt(INCAN_VERSION, selection, receipts::ShadowNotRequested{}, output_identity);
}

receipts::RunSummary summarize(const Callable& callable, const Value::List& arguments, const Environment& environment,
                               const vm::Outcome& ran) {
  receipts::RunSummary summary;
  summary.bytecode_identity = identity_of(callable.bytecode);
  summary.package_identities = vm::package_identities(callable.linked);
  summary.arguments = environment.arguments;
  if (!arguments.empty())
    summary.arguments.push_back(std::string(kIdentityPrefix) + vm::digest_of_arguments(arguments));
  summary.result = ran.result;
  summary.result_type = callable.linked.module.entry.result_type;
  vm::add_package_facts(callable.linked, ran.executed, summary.ownership_reads, summary.runtime_requirements);
  return summary;
}

Outcome run(const Callable& callable, const Value::List& arguments, const Environment& environment,
            const std::string& source_identity) {
  receipts::StagedRecords staged(environment.evidence_folder);
  receipts::RecordSink discarded;
  receipts::EvidenceLog log(environment.evidence_folder.empty() ? discarded : staged);
  LentWriter out(environment.out, "stdout");
  LentWriter err(environment.err, "stderr");
  vm::Transcript transcript;
  vm::Witness witness(log, out, err, environment.keep_transcript ? &transcript : nullptr);
  vm::Providers providers(
      {environment.authority, environment.arguments, environment.hosts, environment.system, &witness});
  vm::EntryPort entry(arguments, providers, witness);
  vm::Options options;
  options.task_observer = &witness;
  options.providers = &entry;
  options.limits = {environment.limits.steps, environment.limits.memory_bytes, environment.limits.time};

  Outcome outcome;
  try {
    if (environment.record) log.start_recording(callable.bytecode);
    const vm::Outcome ran = vm::run(callable.linked.module, witness.out(), witness.err(), options);
    if (ran.failure) {
      outcome.failure = failure_of(*ran.failure);
    } else {
      receipts::RunSummary summary = summarize(callable, arguments, environment, ran);
      const std::string root = witness.finish(summary);
      if (!environment.evidence_folder.empty()) staged.publish([] {});
      outcome.result = std::move(entry.result);
      outcome.result_type = callable.linked.module.entry.result_type;
      outcome.output_identity = root;
      outcome.receipt = to_json(make_receipt(source_identity, root));
    }
  } catch (const FileError& error) {
    outcome.failure = Failure{Failure::Kind::Evidence, error.what()};
  }
  if (!environment.keep_transcript) return outcome;
  outcome.stdout_bytes = std::move(transcript.stdout_bytes) + out.partial;
  outcome.stderr_bytes = std::move(transcript.stderr_bytes) + err.partial;
  outcome.printed_lines = std::move(transcript.printed_lines);
  outcome.operation_receipts = std::move(transcript.operation_receipts);
  for (const incnsem::TaskEvent& event : transcript.task_events) {
    outcome.task_events.push_back({event.task, std::string(name_of(event.kind)), event.span_start, event.span_end});
  }
  return outcome;
}

Outcome refusal(const std::string& function, std::string_view reason) {
  Outcome outcome;
  outcome.failure = Failure{Failure::Kind::Refused, fmt::format("cannot call `{}`: {}", function, reason)};
  return outcome;
}

}  // namespace

struct Package::State {
  /// One for each overload. Throws incnsem::PackageError.
  const std::vector<Callable>& callables(const std::string& function) {
    const std::scoped_lock lock(mutex);
    if (const auto known = linked.find(function); known != linked.end()) return known->second;
    const incnsem::Linked base = function == "main" ? link_main(catalog, name) : link_export(catalog, name, function);
    std::vector<incnsem::Entry> entries;
    if (function == "main") entries.push_back(base.module.entry);
    for (const incnsem::Export& exported : base.module.exports) entries.push_back(exported.entry);

    std::vector<Callable> overloads;
    for (const incnsem::Entry& entry : entries) {
      Callable& callable = overloads.emplace_back(Callable{base});
      const incnsem::Function& callee = base.module.functions[entry.main.index];
      std::copy_n(callee.registers.begin(), callee.parameters.size(), std::back_inserter(callable.parameters));
      vm::make_entry(callable.linked.module, entry);
      if (const auto fault = incnsem::verify(callable.linked.module))
        throw catalog.find(name)->error("is inconsistent: " + *fault);
      callable.bytecode = encode(callable.linked.module);
    }
    return linked[function] = std::move(overloads);
  }

  std::mutex mutex;
  incnsem::Catalog catalog;
  std::string name;
  std::string identity;
  std::map<std::string, std::vector<Callable>> linked;
};

Package::Package(const std::string& path) : state_(std::make_shared<State>()) {
  const auto manifest = incnsem::find_manifest(path);
  if (!manifest) throw std::runtime_error(fmt::format("'{}' holds no baked package; run `incan oven bake`", path));
  const incnsem::Package& package = state_->catalog.add(*manifest);
  state_->catalog.semantic(package);
  state_->name = package.manifest.name;
  state_->identity = identity_of(package.manifest_text);
}

Outcome Package::call(const std::string& function, const Value::List& arguments, const Environment& environment) const {
  const std::vector<Callable>* overloads = nullptr;
  try {
    overloads = &state_->callables(function);
  } catch (const incnsem::PackageError& error) {
    return refusal(function, error.what());
  }
  std::string reason;
  for (const Callable& callable : *overloads) {
    const auto fault = unfit(callable, arguments);
    if (!fault) return run(callable, arguments, environment, state_->identity);
    reason += (reason.empty() ? "" : "; or ") + *fault;
  }
  return refusal(function, reason);
}

}  // namespace incan::embed
