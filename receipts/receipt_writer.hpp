#pragma once

#include <string>

#include "receipts/receipt.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::receipts {

void write_json(JsonWriter& json, const SemanticModule& module);
void write_json(JsonWriter& json, const Receipt& receipt);
/// The content of a receipt's file.
std::string to_json(const Receipt& receipt);
/// A summary for people.
std::string to_text(const Receipt& receipt);

}  // namespace incan::receipts
