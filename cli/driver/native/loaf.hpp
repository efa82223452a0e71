#pragma once

#include <optional>
#include <string>

#include "cli/driver/native/oven.hpp"
#include "receipts/receipt.hpp"

namespace incan::driver {

/// A finished native build. Sealed in the store, it stands in for a later build of the same thing.
struct Loaf {
  receipts::Receipt receipt;
  receipts::OvenReceipt oven_receipt;
  std::string plan_identity;
  std::string binary;  ///< A path.
};

/// Covers all that goes into the build, without asking rustc anything.
std::string loaf_key(const OvenProject& project, const receipts::Selection& selection, std::string_view root);

/// Nothing unless the loaf is whole and its receipt verifies, with this selection and for this root file. One that
/// falls short is discarded.
std::optional<Loaf> find_loaf(const Store& store, const std::string& key, const receipts::Selection& selection,
                              std::string_view root);
/// Moves `built`, the folder of the loaf's binary, into the store.
void seal_loaf(const Store& store, const std::string& key, const Loaf& loaf, const Scratch& built);

}  // namespace incan::driver
