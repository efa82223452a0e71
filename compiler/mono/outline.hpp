#pragma once

#include "compiler/mono/operation.hpp"

// Debug text and JSON text are both the texts of a value's fields, with fixed text around them.
namespace incan::mono {

struct Outline {
  std::string opening;
  std::string separator;
  std::string closing;
  std::vector<std::string> labels;  ///< One before each field, if there are any.
};

using Outliner = Outline (*)(const Operation& operation, uint32_t variant, size_t field_count);

/// The body of `(mut out: str, value: T) -> None`, which hands each field to the helper of that name and signature.
Generated write_outlined(std::string_view module, std::string_view helper, Outliner outliner);

/// The name of a variant of an enum, Option or Result, or that of a declared record.
std::string_view variant_name(const Operation& operation, uint32_t variant);

}  // namespace incan::mono
