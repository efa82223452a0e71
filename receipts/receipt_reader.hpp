#pragma once

#include <string_view>

#include "receipts/oven_receipt.hpp"
#include "receipts/receipt.hpp"

namespace incan::receipts {

/// Parses a receipt and verifies it. Unknown keys are ignored. Throws InvalidReceipt.
Receipt read_receipt(std::string_view json);
/// Likewise.
OvenReceipt read_oven_receipt(std::string_view json);

}  // namespace incan::receipts
