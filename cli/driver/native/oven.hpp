#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/driver/native/store.hpp"
#include "receipts/oven_receipt.hpp"

// Oven compiles generated Rust by calling rustc directly, as an immutable plan says and a receipt authorises. Whatever
// stands in the way is thrown as CommandError or FileError.
namespace incan::driver {

constexpr std::string_view kDebug = "debug";
constexpr std::string_view kRelease = "release";
constexpr std::string_view kOvenReceiptPath = ".incan/oven/receipt.json";
constexpr std::string_view kRootFile = "src/main.rs";
constexpr std::string_view kBinaryFile = "binary";

struct Rustc {
  std::string version;  ///< "rustc 1.63.0"
  std::string host;
};

/// `$RUSTC`, or else `rustc`.
std::string rustc_command();
/// Asks rustc what it is.
Rustc find_rustc();

/// The project that a receipt is made out to.
struct OvenProject {
  std::string name;
  std::string version;
  std::vector<std::string> features;
};

/// The digests of all that this toolchain puts into a plan.
receipts::Digests build_unit_inputs();
receipts::BuildUnit build_unit(const Rustc& rustc, std::string_view profile, const OvenProject& project);
/// A receipt for exactly this root file, or for no source at all.
receipts::OvenReceipt authorise(const OvenProject& project, receipts::BuildUnit unit,
                                std::optional<std::string_view> root);

/// How to call rustc for one build unit, with the runtime compiled for it.
struct Plan {
  std::string identity;
  std::string build_unit_identity;
  std::string profile;
  std::string folder;
};

/// Nothing unless the store has the plan, and it is intact.
std::optional<Plan> find_plan(const Store& store, const receipts::BuildUnit& unit);
/// Compiles the runtime and publishes the plan, in place of a damaged one.
Plan publish_plan(const Store& store, const receipts::BuildUnit& unit);

/// Gives a folder that holds `kBinaryFile`. Refuses any bytes but those that the receipt authorises, and any plan but
/// that of its build unit.
Scratch compile(const Store& store, const Plan& plan, const receipts::OvenReceipt& receipt, std::string_view root);

/// One profile of `oven bake`.
struct BakedPlan {
  std::string profile;
  std::string target;
  std::string receipt_path;
  std::string receipt_json;  ///< For the caller to write there.
  std::string receipt_identity;
  std::string build_unit_identity;
  std::string plan_identity;
  bool reused = false;
};

/// Publishes the debug and release plans in the store. Gives nothing if there is no usable rustc, and then `why_not`
/// says so.
std::vector<BakedPlan> bake_plans(const std::string& project_root, const OvenProject& project, std::string& why_not);

}  // namespace incan::driver
