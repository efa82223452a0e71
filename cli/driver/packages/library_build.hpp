#pragma once

#include <chrono>
#include <string>

#include "cli/driver/packages/bake.hpp"
#include "receipts/receipt.hpp"

// What `build --lib` adds to a bake.
namespace incan::driver {

/// A legacy receipt, whose output identity is that of the manifest, which pins every other file of the package.
receipts::Receipt library_receipt(const Baked& baked, receipts::Reason reason);

std::string library_report(const Baked& baked, const receipts::Receipt& receipt,
                           std::chrono::steady_clock::duration total);

}  // namespace incan::driver
