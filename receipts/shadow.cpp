#include "receipts/shadow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "receipts/support/sha256.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::receipts {
namespace {

/// A message is of the class if one of its lines starts with `start`, and it ends with `end`.
struct FailureClass {
  std::string_view label;
  std::string_view start;
  std::string_view end;
};

/// The first that fits wins.
constexpr FailureClass kFailureClasses[] = {
    {"non-finite-exact-f32", "ValueError: non-finite float cannot initialize exact f32", ""},
    {"non-finite-exact-f64", "ValueError: non-finite float cannot initialize exact f64", ""},
    {"conversion-int", "ValueError: cannot convert '", "' to int"},
    {"conversion-float", "ValueError: cannot convert '", "' to float"},
    {"assertion-failed", "AssertionError", ""},
    {"arithmetic-overflow", "attempt to ", " with overflow"},
    {"arithmetic-overflow", "ValueError: integer overflow in builtin `", ""},
    {"arithmetic-overflow", "ValueError: integer floor division result overflows ", ""},
    {"division-by-zero", "ZeroDivisionError", ""},
};

std::string summary_of(const Observation& seen) {
  return fmt::format("{}; stdout={} bytes ({}); stderr={} bytes ({})", seen.outcome.value_or(""),
                     seen.stdout_bytes.size(), identity_of(seen.stdout_bytes), seen.stderr_bytes.size(),
                     identity_of(seen.stderr_bytes));
}

std::string first_difference(const Observation& replacement, const Observation& legacy) {
  if (replacement.outcome != legacy.outcome) return "the outcomes differ";
  const bool in_stdout = replacement.stdout_bytes != legacy.stdout_bytes;
  const auto stream = in_stdout ? &Observation::stdout_bytes : &Observation::stderr_bytes;
  const auto offset = std::ranges::mismatch(replacement.*stream, legacy.*stream).in1 - (replacement.*stream).begin();
  return fmt::format("{} differs from byte {}", in_stdout ? "stdout" : "stderr", offset);
}

}  // namespace

std::string joined_identity(std::span<const std::string> parts) {
  Sha256 digest;
  for (const std::string& part : parts) {
    if (&part != parts.data()) digest.update("\x01");
    digest.update(part);
  }
  return digest.identity();
}

std::string completed(std::string_view type_name, std::string_view value) {
  return fmt::format("completed({}, {})", type_name, debug_quote(value));
}

std::optional<std::string> failed(std::string_view message) {
  for (const auto& [label, start, end] : kFailureClasses) {
    const bool starts = message.starts_with(start) || message.find(fmt::format("\n{}", start)) != std::string::npos;
    if (starts && message.ends_with(end)) return fmt::format("failed({})", label);
  }
  return std::nullopt;
}

ShadowOutcome judge(const Observation& replacement, const Observation& legacy, const std::string& profile_identity) {
  if (!replacement.outcome) return ShadowUnavailable{"the replacement route " + replacement.obstacle};
  if (!legacy.outcome) return ShadowUnavailable{"the legacy route " + legacy.obstacle};
  ShadowCompared compared{.profile_kind = std::string(kShadowProfileKind), .profile_identity = profile_identity};
  compared.matched = replacement.outcome == legacy.outcome && replacement.stdout_bytes == legacy.stdout_bytes &&
                     replacement.stderr_bytes == legacy.stderr_bytes;
  compared.finding = summary_of(replacement);
  if (!compared.matched) {
    compared.finding = fmt::format("{}. replacement: {}. legacy: {}", first_difference(replacement, legacy),
                                   compared.finding, summary_of(legacy));
  }
  return compared;
}

}  // namespace incan::receipts
