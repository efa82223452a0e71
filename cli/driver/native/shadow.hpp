#pragma once

#include <optional>
#include <string>

#include "cli/driver/native/shadow_call.hpp"
#include "receipts/oven_receipt.hpp"
#include "receipts/shadow.hpp"

// A shadow comparison: one call, made on the VM and in a native process.
namespace incan::driver {

/// What the legacy route may be built with. The caller prepares it before either route runs.
struct ShadowContext {
  std::string source_identity;  ///< Of the module that it was prepared for.
  receipts::Digests build_unit_inputs;
  /// The receipt of the bake whose plan is to be used. Without one, any plan that fits the installed rustc will do.
  std::optional<receipts::OvenReceipt> staged;
};

/// A route that ran.
struct ShadowRoute {
  receipts::Observation observation;
  std::string output_identity;
  std::optional<receipts::Receipt> receipt;  ///< None if it could not be stored.
  std::string receipt_path;
};

/// What Oven built the legacy route's process from.
struct ShadowBuild {
  std::string receipt_identity;
  std::string build_unit_identity;
  std::string plan_identity;
  std::string binary_digest;
};

struct ShadowReport {
  receipts::ShadowOutcome outcome;
  std::optional<ShadowRoute> replacement;
  std::optional<ShadowRoute> legacy;
  std::optional<ShadowBuild> build;
};

/// Runs both routes, and stores their receipts under the project's `.incan/shadow`. It publishes no plan, and nothing
/// that either route prints reaches our streams.
ShadowReport compare(const ShadowCall& call, const ShadowContext& context);

}  // namespace incan::driver
