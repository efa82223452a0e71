#pragma once

#include <string_view>

#include "receipts/receipt.hpp"

namespace incan::receipts {

/// Parses a receipt and verifies it. Unknown keys are ignored. Throws InvalidReceipt.
Receipt read_receipt(std::string_view json);

}  // namespace incan::receipts
