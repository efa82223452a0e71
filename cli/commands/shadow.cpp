#include "cli/driver/native/shadow.hpp"

#include <fmt/core.h>

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/oven.hpp"
#include "receipts/receipt_reader.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::cli {
namespace {

using driver::ShadowReport;
using driver::ShadowRoute;

constexpr Flag kShadowFlags[] = {
    {"function", "NAME", "the free function to call"},
    {"arg", "VALUE", "its next argument, read as the parameter's type", true},
    {"oven-receipt", "PATH", "use the plan of this receipt from `incan oven bake`"},
};

/// What the comparison came to, and the name and text of what explains it.
struct Verdict {
  std::string_view outcome;
  std::string_view finding_name;
  std::string_view finding;
};

Verdict verdict_of(const ShadowReport& report) {
  if (const auto* compared = std::get_if<receipts::ShadowCompared>(&report.outcome)) {
    return {compared->verdict().json, compared->finding_name(), compared->finding};
  }
  return {"unavailable", "reason", std::get<receipts::ShadowUnavailable>(report.outcome).reason};
}

void write_route(JsonWriter& json, const std::optional<ShadowRoute>& route) {
  if (!route) {
    json.null();
    return;
  }
  const receipts::Observation& seen = route->observation;
  json.begin_object().key("observation").begin_object().key("outcome");
  if (seen.outcome) {
    json.value(*seen.outcome);
  } else {
    json.null().field("obstacle", seen.obstacle);
  }
  json.key("stdout_bytes").bytes(seen.stdout_bytes);
  json.key("stderr_bytes").bytes(seen.stderr_bytes);
  json.end_object().key("receipt");
  if (route->receipt) {
    receipts::write_json(json, *route->receipt);
    json.field("receipt_path", route->receipt_path);
  } else {
    json.null();
  }
  json.end_object();
}

std::string as_json(const ShadowReport& report) {
  const Verdict verdict = verdict_of(report);
  JsonWriter json;
  json.begin_object().field("schema_version", "incan.shadow_comparison.v1").field("outcome", verdict.outcome);
  json.field(verdict.finding_name, verdict.finding);
  if (const auto* compared = std::get_if<receipts::ShadowCompared>(&report.outcome)) {
    json.field("profile_kind", compared->profile_kind).field("profile_identity", compared->profile_identity);
  }
  write_route(json.key("replacement"), report.replacement);
  write_route(json.key("legacy"), report.legacy);
  if (const auto& build = report.build) {
    json.key("oven").begin_object().field("receipt_identity", build->receipt_identity);
    json.field("build_unit_identity", build->build_unit_identity).field("plan_identity", build->plan_identity);
    json.field("binary_digest", build->binary_digest).end_object();
  }
  return json.end_object().text() + '\n';
}

std::string as_text(std::string_view name, const std::optional<ShadowRoute>& route) {
  constexpr size_t kShownBytes = 200;
  if (!route) return fmt::format("{}: did not run\n", name);
  const receipts::Observation& seen = route->observation;
  const auto shown = [](const std::string& bytes) {
    return debug_quote(bytes.substr(0, kShownBytes)) + (bytes.size() > kShownBytes ? "..." : "");
  };
  return fmt::format("{}: {}\n  stdout   {}\n  stderr   {}\n  receipt  {}\n", name,
                     seen.outcome.value_or(seen.obstacle), shown(seen.stdout_bytes), shown(seen.stderr_bytes),
                     route->receipt ? route->receipt_path : "none");
}

ShadowReport compare(const Arguments& arguments, const std::string& function) {
  const auto staged = arguments.value("oven-receipt");
  try {
    const driver::ShadowCall call = driver::prepare_call({input_of(arguments), function, arguments.values("arg")});
    driver::ShadowContext context{call.source_identity, driver::build_unit_inputs()};
    if (staged) context.staged = receipts::read_oven_receipt(read_file(*staged));
    return driver::compare(call, context);
  } catch (const driver::ShadowObstacle& obstacle) {
    return {receipts::ShadowUnavailable{obstacle.what()}};
  } catch (const receipts::InvalidReceipt& fault) {
    return {receipts::ShadowUnavailable{fmt::format("the staged Oven receipt is not valid: {}", fault.what())}};
  } catch (const FileError& error) {
    return {receipts::ShadowUnavailable{error.what()}};
  }
}

int shadow(const Arguments& arguments, const driver::Console& console) {
  const auto function = arguments.value("function");
  if (arguments.operands.empty() || !function) {
    throw driver::CommandError("`shadow` needs a FILE and `--function NAME`", "see `incan shadow --help`");
  }
  const ShadowReport report = compare(arguments, *function);
  const Verdict verdict = verdict_of(report);
  if (wants_json(arguments)) {
    console.print(as_json(report));
  } else {
    console.print(fmt::format("{}: {}\n{}{}", verdict.outcome, verdict.finding,
                              as_text("replacement", report.replacement), as_text("legacy", report.legacy)));
  }
  return verdict.outcome == "matched" ? 0 : 1;
}

}  // namespace

Command shadow_command() {
  return {
      .name = "shadow",
      .operands = "FILE --function NAME",
      .summary = "Call one function on both backends, and compare what they do",
      .examples =
          "  incan shadow geometry.incn --function area --arg 3 --arg 4\n"
          "  incan shadow text.incn --function shout --arg hello --format json\n",
      .flags = {kShadowFlags, kFormatFlags, kFeatureFlags},
      .perform = shadow,
  };
}

}  // namespace incan::cli
