#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "receipts/receipt.hpp"
#include "receipts/support/json_writer.hpp"

// An Oven receipt says how generated Rust is to be compiled. It has no say in which backend is chosen.
namespace incan::receipts {

constexpr uint64_t kOvenSchemaVersion = 3;
constexpr std::string_view kOvenCompatibilityKind = "generated_incan_project";
constexpr std::string_view kGeneratedRoot = "generated-root";
constexpr std::string_view kGeneratedTree = "generated-source-tree";

using Digests = std::map<std::string, std::string, std::less<>>;

struct BuildIntent {
  std::string target;
  std::string toolchain;  ///< As `rustc --version` prints it.
  std::string profile;
  std::vector<std::string> features;
};

/// All that decides whether a plan can be used again. No generated source is part of it.
struct BuildUnit {
  BuildIntent intent;
  Digests inputs;
};

struct OvenReceipt {
  std::string identity;
  std::string build_unit_identity;
  std::string project_name;
  std::string project_version;
  Digests supplemental_digests;
  BuildUnit unit;
};

std::string compute_identity(const BuildUnit& unit);
std::string compute_identity(const OvenReceipt& receipt);
/// Checks both identities. Throws InvalidReceipt.
void verify(const OvenReceipt& receipt);

void write_json(JsonWriter& json, const OvenReceipt& receipt);
/// The content of a receipt's file.
std::string to_json(const OvenReceipt& receipt);

}  // namespace incan::receipts
