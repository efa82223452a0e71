#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "receipts/receipt.hpp"

// The verdict of a shadow comparison, from what its two routes were seen to do. Only behaviour is compared.
namespace incan::receipts {

constexpr std::string_view kShadowProfileKind = "incan.shadow_comparison.direct_scalar_free_function.v2";

/// The identity of the parts, with the byte 1 between them.
std::string joined_identity(std::span<const std::string> parts);
inline std::string joined_identity(std::initializer_list<std::string> parts) {
  return joined_identity({parts.begin(), parts.size()});
}

/// What one route did.
struct Observation {
  /// From `completed` or `failed`. None if the evidence is incomplete, and then `obstacle` says how.
  std::optional<std::string> outcome;
  std::string obstacle;
  std::string stdout_bytes;
  std::string stderr_bytes;
};

/// `completed(Int, "42")`
std::string completed(std::string_view type_name, std::string_view value);
/// `failed(division-by-zero)`, or nothing for a failure of no known class.
std::optional<std::string> failed(std::string_view message);

ShadowOutcome judge(const Observation& replacement, const Observation& legacy, const std::string& profile_identity);

}  // namespace incan::receipts
