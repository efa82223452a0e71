#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "receipts/receipt.hpp"

namespace incan::receipts {

/// A declaration, by its dotted path and the byte range of its name.
struct Symbol {
  std::string path;
  uint32_t start = 0;
  uint32_t end = 0;
  bool in_package = false;  ///< Then the path starts with the package's name.
};

struct SourceSpan {
  std::string file;
  uint32_t start = 0;
  uint32_t end = 0;
};

struct Attribute {
  std::string key;
  std::optional<std::string> value;  ///< None if it is withheld, as a secret.
};

/// What one provider operation asked for, and what came of it.
struct OperationReceipt {
  enum class Outcome : uint8_t { Completed, Failed, Denied };

  uint64_t sequence_id = 0;
  Symbol capability;
  Symbol operation;
  std::string kind;
  Outcome outcome = Outcome::Completed;
  SourceSpan call;
  bool governed = false;
  std::string_view denial;  ///< `not_granted`, `outside_ceiling` or `out_of_scope`
  std::vector<std::pair<std::string, std::string>> requested_scope;
  std::vector<std::string> effective_grants;
  std::optional<std::vector<std::string>> ceiling;
  std::vector<Attribute> attributes;

  bool withholds() const;
  /// `observed`, `allowed`, `redacted`, `failed` or `denied`
  std::string_view status() const;
};

/// On one line.
std::string to_json(const OperationReceipt& receipt);

/// The replacement receipt that goes with an operation of the run that `run` is the receipt of. It follows from these
/// three, so the log does not store it.
Receipt paired_receipt(const Receipt& run, std::string_view status, uint64_t sequence_id);

}  // namespace incan::receipts
