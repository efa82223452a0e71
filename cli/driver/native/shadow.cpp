#include "cli/driver/native/shadow.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/driver/executed_bodies.hpp"
#include "cli/driver/native/legacy.hpp"
#include "cli/driver/native/shadow_values.hpp"
#include "compiler/rust/emitter.hpp"
#include "incnsem/encoding.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using receipts::Backend;
using receipts::joined_identity;
using receipts::Observation;

constexpr int kFailureStatus = 101;
constexpr int kResultNotWritten = 86;
constexpr int kResultNotRenamed = 87;
constexpr size_t kLongestQuote = 400;

class CapturingWriter final : public vm::Writer {
 public:
  CapturingWriter(std::string& bytes, receipts::Stream stream, receipts::EvidenceLog& log)
      : bytes_(bytes), stream_(stream), log_(log) {}

  std::optional<std::string> write(std::string_view bytes) override {
    bytes_ += bytes;
    log_.output(stream_, bytes);
    if (stream_ == receipts::Stream::Stdout) log_.printed_line(bytes.substr(0, bytes.size() - 1));
    return std::nullopt;
  }

 private:
  std::string& bytes_;
  receipts::Stream stream_;
  receipts::EvidenceLog& log_;
};

void bind(const ShadowCall& call, const ShadowContext& context) {
  if (context.source_identity != call.source_identity) {
    throw ShadowObstacle("the build context was prepared for another source");
  }
  if (!context.build_unit_inputs.contains("provider-plan"))
    throw ShadowObstacle("the build context has no provider plan");
  if (context.staged && context.staged->unit.inputs != context.build_unit_inputs) {
    throw ShadowObstacle("the staged Oven receipt has other build-unit inputs than this toolchain; bake again");
  }
}

void note_failure(Observation& seen, std::string_view message) {
  seen.outcome = receipts::failed(message);
  if (!seen.outcome)
    seen.obstacle = "failed in a way that has no class: " + debug_quote(message.substr(0, kLongestQuote));
}

ShadowRoute run_replacement(const ShadowCall& call, const Analysis& analysis, const SourceMap& sources) {
  ShadowRoute route;
  Observation& seen = route.observation;
  ir::Program optimised = analysis.program;
  incnsem::Module module = generate_bytecode(optimised, sources, {});
  receipts::StagedRecords records(fs::absolute(analysis.project_root) / ".incan/evidence");
  receipts::EvidenceLog log(records);
  CapturingWriter out(seen.stdout_bytes, receipts::Stream::Stdout, log);
  CapturingWriter err(seen.stderr_bytes, receipts::Stream::Stderr, log);
  const vm::Outcome outcome = vm::run(module, out, err);
  if (outcome.failure) {
    // As a native program does, so that equal failures match.
    seen.stderr_bytes += outcome.failure->message + '\n';
    note_failure(seen, outcome.failure->message);
    route.output_identity = joined_identity({"incan.shadow_comparison.replacement_failure.v0", outcome.failure->message,
                                             identity_of(seen.stdout_bytes), identity_of(seen.stderr_bytes)});
    return route;
  }
  seen.outcome = completed_with(call.result, outcome.result);
  const auto bodies = executed_bodies(analysis.program, optimised, outcome.executed);
  try {
    route.output_identity = log.finish({.bytecode_identity = identity_of(incnsem::encode(module)),
                                        .result = outcome.result,
                                        .result_type = module.entry.result_type,
                                        .ownership_reads = ownership_reads(analysis.program, bodies),
                                        .runtime_requirements = runtime_requirements(analysis.program, bodies)});
    records.publish([] {});
  } catch (const FileError& error) {
    seen.obstacle = error.what();
  }
  return route;
}

/// The result file's content, if the process succeeded and left one.
std::optional<std::string> read_result(const Finished& process, const std::string& path) {
  std::error_code ignored;
  if (process.status != 0 || !fs::is_regular_file(path, ignored)) return std::nullopt;
  return read_file(path);
}

Observation observe(const ShadowCall& call, const Finished& process, const std::optional<std::string>& result) {
  Observation seen{.stdout_bytes = process.stdout_bytes, .stderr_bytes = process.stderr_bytes};
  if (result) {
    std::string fault;
    const auto payload = decode_result(call.result, *result, fault);
    if (payload) seen.outcome = completed_with(call.result, *payload);
    if (!payload) seen.obstacle = "left a result file that " + fault;
  } else if (process.status == kFailureStatus) {
    const std::string_view message = seen.stderr_bytes;
    note_failure(seen, message.substr(0, message.size() - (message.ends_with('\n') ? 1 : 0)));
  } else if (process.status == 0) {
    seen.obstacle = "exited with status 0 but left no result file";
  } else if (process.status == kResultNotWritten) {
    seen.obstacle = "could not write its result file";
  } else if (process.status == kResultNotRenamed) {
    seen.obstacle = "could not rename its result file into place";
  } else {
    seen.obstacle = process.ending();
  }
  return seen;
}

std::pair<receipts::BuildUnit, Plan> baked_plan(const Store& store, const ShadowContext& context,
                                                const OvenProject& project) {
  const Rustc rustc = find_rustc();
  std::vector<receipts::BuildUnit> units{build_unit(rustc, kDebug, project), build_unit(rustc, kRelease, project)};
  if (context.staged) units = {context.staged->unit};
  for (const receipts::BuildUnit& unit : units) {
    if (unit.intent.toolchain != rustc.version) throw ShadowObstacle("the staged Oven receipt is for another rustc");
    if (auto plan = find_plan(store, unit)) return {unit, *plan};
  }
  throw ShadowObstacle("the Oven store has no plan for this build unit; `incan oven bake` publishes one");
}

void run_legacy(const ShadowCall& call, const ShadowContext& context, ShadowReport& report) {
  Input input = call.input;
  input.native = true;
  Session session;
  auto analysis = session.analyse(input);
  std::optional<std::string> root;
  if (analysis) {
    root =
        rust::emit(std::move(analysis->program), session.sources(), session.diagnostics(), {result_kind(call.result)});
  }
  if (!analysis || !root) throw ShadowObstacle(first_error(session));

  const OvenProject project = oven_project(*analysis, session.sources());
  const Store store;
  const auto [unit, plan] = baked_plan(store, context, project);
  const receipts::OvenReceipt receipt = authorise(project, unit, *root);
  const Scratch built = compile(store, plan, receipt, *root);
  const ShadowBuild build{receipt.identity, receipt.build_unit_identity, plan.identity,
                          identity_of(read_file(built / kBinaryFile))};

  const Scratch transport = store.stage();
  const Finished process = run_process({built / kBinaryFile}, {"INCAN_SHADOW_RESULT=" + transport / "result"});
  const auto result = read_result(process, transport / "result");
  ShadowRoute route{observe(call, process, result)};
  route.output_identity = joined_identity(
      {"incan.shadow_comparison.legacy_process_observation.v0", build.receipt_identity, build.build_unit_identity,
       build.plan_identity, build.binary_digest, process.status ? fmt::format("Some({})", *process.status) : "None",
       identity_of(process.stdout_bytes), identity_of(process.stderr_bytes), result ? identity_of(*result) : "none",
       route.observation.outcome.value_or("unclassified")});
  report.legacy = std::move(route);
  report.build = build;
}

/// Gives why the receipt could not be finalized, if so. None is left from an earlier comparison.
std::optional<std::string> store_receipt(std::optional<ShadowRoute>& route, Backend backend, const ShadowCall& call,
                                         const receipts::ShadowOutcome& outcome, const fs::path& folder) {
  const fs::path path = folder / fmt::format("{}-receipt.json", receipts::spelling(backend).json);
  try {
    require_replaceable(path);
    std::error_code ignored;
    fs::remove(path, ignored);
    if (!route) return std::nullopt;
    route->receipt.reset();
    if (route->output_identity.empty()) return route->observation.obstacle;
    receipts::Selection selection{.backend = backend,
                                  .source_identity = call.source_identity,
                                  .reason = receipts::Reason::ExplicitRequest,
                                  .shadow_requested = true};
    selection.identity = receipts::compute_identity(selection);
    receipts::Receipt receipt = issue_receipt(selection, outcome, route->output_identity);
    write_file_atomically(path, receipts::to_json(receipt));
    route->receipt = std::move(receipt);
    route->receipt_path = path;
    return std::nullopt;
  } catch (const FileError& error) {
    if (route) return error.what();
    return std::nullopt;
  }
}

void store_receipts(ShadowReport& report, const ShadowCall& call, const fs::path& folder) {
  const auto store_both = [&] {
    std::string faults;
    for (const Backend backend : {Backend::Replacement, Backend::Legacy}) {
      auto& route = backend == Backend::Legacy ? report.legacy : report.replacement;
      if (const auto fault = store_receipt(route, backend, call, report.outcome, folder)) {
        faults += fmt::format("{}the {} route's receipt could not be finalized: {}", faults.empty() ? "" : "; ",
                              receipts::spelling(backend).json, *fault);
      }
    }
    return faults;
  };
  if (const std::string faults = store_both(); !faults.empty()) {
    report.outcome = receipts::ShadowUnavailable{faults};
    store_both();  // The other receipt must not go on claiming a verdict.
  }
}

}  // namespace

ShadowReport compare(const ShadowCall& call, const ShadowContext& context) {
  ShadowReport report;
  Session session;
  std::optional<Analysis> analysis;
  try {
    bind(call, context);
    analysis = session.analyse(call.input);
    if (!analysis) throw ShadowObstacle("the call is refused: " + first_error(session));
  } catch (const ShadowObstacle& obstacle) {
    return {receipts::ShadowUnavailable{obstacle.what()}};
  }
  const Observation& seen = report.replacement.emplace(run_replacement(call, *analysis, session.sources())).observation;
  try {
    run_legacy(call, context, report);
  } catch (const std::runtime_error& obstacle) {
    report.outcome = receipts::ShadowUnavailable{fmt::format("the legacy route did not run: {}", obstacle.what())};
  }
  if (report.legacy) report.outcome = receipts::judge(seen, report.legacy->observation, call.profile_identity);
  store_receipts(report, call, fs::absolute(analysis->project_root).lexically_normal() / ".incan/shadow");
  return report;
}

}  // namespace incan::driver
