#include "cli/driver/native/shadow.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/driver/native/legacy.hpp"
#include "cli/driver/native/shadow_values.hpp"
#include "cli/driver/version.hpp"
#include "compiler/rust/emitter.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"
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
  explicit CapturingWriter(std::string& bytes) : bytes_(bytes) {}

  std::optional<std::string> write(std::string_view bytes) override {
    bytes_ += bytes;
    return std::nullopt;
  }

 private:
  std::string& bytes_;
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

void note_outcome(ShadowRoute& route, const ShadowCall& call, const vm::Outcome& outcome) {
  Observation& seen = route.observation;
  if (!outcome.failure) {
    seen.outcome = completed_with(call.result, outcome.result);
    return;
  }
  // As a native program does, so that equal failures match.
  seen.stderr_bytes += outcome.failure->message + '\n';
  note_failure(seen, outcome.failure->message);
  route.output_identity = joined_identity({"incan.shadow_comparison.replacement_failure.v0", outcome.failure->message,
                                           identity_of(seen.stdout_bytes), identity_of(seen.stderr_bytes)});
}

/// A replacement build in all but its streams and where its receipt goes.
ShadowRoute run_replacement(const ShadowCall& call) {
  ShadowRoute route;
  std::string complaints;
  CapturingWriter out(route.observation.stdout_bytes);
  CapturingWriter err(route.observation.stderr_bytes);
  CapturingWriter own(complaints);
  const Console program_console{out, err};
  BuildRequest request{.input = call.input, .backend = Backend::Replacement, .program_console = &program_console};
  bool ran = false;
  request.execution.on_outcome = [&](const vm::Outcome& outcome) {
    ran = true;
    note_outcome(route, call, outcome);
  };
  request.execution.take_receipt = [&](const receipts::Receipt& made) { route.output_identity = made.output_identity; };
  try {
    build(request, {own, own});
  } catch (const FileError& error) {
    route.observation.obstacle = complaints = error.what();
  }
  if (!ran) throw ShadowObstacle("the replacement route did not run: " + complaints.substr(0, complaints.find('\n')));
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
    const receipts::Selection selection = receipts::identified({.backend = backend,
                                                                .source_identity = call.source_identity,
                                                                .reason = receipts::Reason::ExplicitRequest,
                                                                .shadow_requested = true});
    receipts::Receipt receipt = receipts::issue_receipt(kVersion, selection, outcome, route->output_identity);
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
  Observation seen;
  try {
    bind(call, context);
    seen = report.replacement.emplace(run_replacement(call)).observation;
  } catch (const ShadowObstacle& obstacle) {
    return {receipts::ShadowUnavailable{obstacle.what()}};
  }
  try {
    run_legacy(call, context, report);
  } catch (const std::runtime_error& obstacle) {
    report.outcome = receipts::ShadowUnavailable{fmt::format("the legacy route did not run: {}", obstacle.what())};
  }
  if (report.legacy) report.outcome = receipts::judge(seen, report.legacy->observation, call.profile_identity);
  store_receipts(report, call, fs::absolute(call.project_root).lexically_normal() / ".incan/shadow");
  return report;
}

}  // namespace incan::driver
