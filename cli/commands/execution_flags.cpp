#include "cli/commands/execution_flags.hpp"

#include <fmt/format.h>

#include <charconv>

#include "cli/driver/traceback.hpp"
#include "incnsem/provider_operation.hpp"

namespace incan::cli {
namespace {

using driver::CommandError;
using Mode = embed::Authority::Mode;

constexpr int kFailureStatus = 101;

embed::Grant parse_grant(const std::string& text) {
  const size_t colon = text.find(':');
  embed::Grant grant{text.substr(0, colon)};
  const incnsem::BuiltinCapability* capability = incnsem::find_builtin_capability(grant.capability);
  if (capability == nullptr) {
    std::vector<std::string_view> names;
    for (const auto& known : incnsem::kBuiltinCapabilities) names.push_back(known.name);
    throw CommandError(fmt::format("there is no capability `{}` to allow", grant.capability),
                       fmt::format("there are `{}`", fmt::join(names, "`, `")));
  }
  if (colon == std::string::npos) return grant;
  if (capability->dimension.empty()) throw CommandError(fmt::format("`{}` takes no scope", capability->name));
  const std::string lead = fmt::format("{}:{}=", capability->name, capability->dimension);
  if (!text.starts_with(lead) || text == lead) {
    throw CommandError(fmt::format("`{}` is not a scope of `{}`", text.substr(colon + 1), capability->name),
                       fmt::format("write `--allow {}VALUE`", lead));
  }
  grant.scope.emplace_back(capability->dimension, text.substr(lead.size()));
  return grant;
}

embed::Authority authority_of(const Arguments& arguments, Mode mode) {
  embed::Authority authority{arguments.has("allow") ? Mode::Governed : mode};
  for (const std::string& text : arguments.values("allow")) authority.grants.push_back(parse_grant(text));
  if (const auto chosen = arguments.value("authority")) {
    authority.mode = *chosen == "governed" ? Mode::Governed : *chosen == "observe" ? Mode::Observe : Mode::Permissive;
    if (authority.mode != Mode::Governed && !authority.grants.empty()) {
      throw CommandError(
          fmt::format("`--allow` means nothing with `--authority {}`, which allows everything", *chosen));
    }
  }
  return authority;
}

struct Unit {
  std::string_view suffix;
  uint64_t factor = 1;
};

constexpr Unit kCounts[] = {{""}};
constexpr Unit kBytes[] = {{""}, {"K", 1 << 10}, {"M", 1 << 20}, {"G", 1 << 30}};
constexpr Unit kMilliseconds[] = {{"ms"}, {"", 1000}, {"s", 1000}, {"m", 60'000}};
constexpr uint64_t kLongestTimeout = uint64_t{1} << 40;  ///< Over thirty years, yet within the range of a clock.

std::optional<uint64_t> quantity(const Arguments& arguments, std::string_view flag, std::span<const Unit> units,
                                 std::string_view example, uint64_t most = INT64_MAX) {
  const auto text = arguments.value(flag);
  if (!text) return std::nullopt;
  uint64_t number = 0;
  const char* end = text->data() + text->size();
  const auto [rest, error] = std::from_chars(text->data(), end, number);
  for (const auto& [suffix, factor] : units) {
    if (error == std::errc() && std::string_view(rest, end) == suffix && number <= most / factor)
      return number * factor;
  }
  throw CommandError(fmt::format("`--{}` cannot be `{}`", flag, *text), fmt::format("write `--{} {}`", flag, example));
}

}  // namespace

vm::Limits limits_of(const Arguments& arguments) {
  vm::Limits limits{quantity(arguments, "max-steps", kCounts, "1000000"),
                    quantity(arguments, "max-memory", kBytes, "64M")};
  if (const auto time = quantity(arguments, "timeout", kMilliseconds, "500ms", kLongestTimeout))
    limits.time.emplace(*time);
  return limits;
}

driver::ExecutionFlags execution_flags_of(const Arguments& arguments, Mode mode, bool natively) {
  for (const std::string_view flag : {"allow", "authority", "record"}) {
    if (natively && arguments.has(flag)) {
      throw CommandError(fmt::format("the legacy backend cannot honour `--{}`", flag), "add `--backend replacement`");
    }
  }
  if (!natively && arguments.has("report") && !arguments.has("report-output")) {
    throw CommandError("`--report json` needs `--report-output PATH`", "stdout belongs to the program");
  }
  if (arguments.has("report-output") && !arguments.has("report")) {
    throw CommandError("`--report-output` needs `--report json`");
  }
  if (arguments.has("record") && arguments.has("no-receipt")) {
    throw CommandError("`--record` cannot go with `--no-receipt`", "a replay finds the recording through the receipt");
  }
  return {.authority = authority_of(arguments, mode),
          .arguments = arguments.program_arguments,
          .record = arguments.has("record"),
          .receipt = !arguments.has("no-receipt"),
          .report_path = arguments.value("report-output"),
          .stops_at_ctrl_c = true};
}

int conclude(const vm::Outcome& outcome, const SourceMap& sources, const driver::Console& console) {
  if (const auto& failure = outcome.failure) {
    if (failure->kind == vm::Failure::Kind::Stream) throw CommandError(failure->message);
    const bool is_refusal = failure->kind == vm::Failure::Kind::MissingHost;
    console.complain((is_refusal ? "error: " : "") + failure->message + '\n' +
                     driver::render_traceback(failure->traceback, sources));
    return is_refusal ? 1 : kFailureStatus;
  }
  if (!outcome.error) return 0;
  console.complain("Error: " + *outcome.error + '\n');
  return 1;
}

}  // namespace incan::cli
