#pragma once

#include <optional>
#include <string>

#include "cli/driver/console.hpp"
#include "receipts/evidence_reader.hpp"
#include "receipts/receipt.hpp"

namespace incan::driver {

/// Reads and verifies a receipt. Throws CommandError or FileError.
receipts::Receipt load_receipt(const std::string& path);

/// A receipt whose every record has been verified.
struct Evidence {
  receipts::Receipt receipt;
  receipts::EvidenceReader reader;
  receipts::EvidenceRoot root;
  uint64_t record_count = 0;
};

/// Without a `store`, takes the nearest one above the receipt, or else above the current folder. Throws CommandError,
/// FileError or receipts::InvalidEvidence.
Evidence open_evidence(const std::string& receipt_path, const std::optional<std::string>& store);

/// The nearest folder, from `start` upwards, that has an evidence store.
std::optional<std::string> find_evidence_root(const std::string& start);

// These print as they read, so a log of any length fits.
void print_text(const Evidence& evidence, const Console& console);
void print_json(const Evidence& evidence, const Console& console);

}  // namespace incan::driver
