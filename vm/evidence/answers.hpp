#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vm/providers/port.hpp"

namespace incan::vm {

/// What a recording keeps of one provider operation.
struct RecordedAnswer {
  std::string operation;
  std::string arguments;  ///< Their digest.
  std::string receipt;    ///< Its JSON; empty if it left none.
  Value answer;
};

/// In a recording, each encoded answer follows its length, which takes this many bytes, the lowest first.
constexpr size_t kAnswerLengthBytes = 8;

std::string digest_of_arguments(const Value::List& arguments);
std::string encode(const RecordedAnswer& recorded);
/// Throws incnsem::DecodeError.
RecordedAnswer decode_answer(std::string_view bytes);

}  // namespace incan::vm
