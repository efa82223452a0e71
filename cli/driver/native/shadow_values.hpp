#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "incnsem/types.hpp"

// The scalars that a shadow comparison passes to a function and gets back. A type here has a kind up to `Str`.
namespace incan::driver {

struct ShadowArgument {
  std::string expression;  ///< In Incan.
  std::string spelling;    ///< As the comparison's identity has it.
};

/// Nothing unless `text` is a value of the type.
std::optional<ShadowArgument> parse_argument(const incnsem::Type& type, std::string_view text);

/// As Incan source spells it: `decimal[6, 4]`.
std::string source_name(const incnsem::Type& type);
/// As the result file spells it: `decimal[6,4]`.
std::string result_kind(const incnsem::Type& type);
/// The outcome of a call that gave the value with this Display text.
std::string completed_with(const incnsem::Type& type, std::string_view text);

/// The payload of a result file, if it has our version, exactly this type, and a value of it in canonical text.
/// Otherwise `fault` says what is wrong.
std::optional<std::string_view> decode_result(const incnsem::Type& type, std::string_view file, std::string& fault);

}  // namespace incan::driver
