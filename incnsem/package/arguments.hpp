#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "incnsem/bytecode.hpp"

// Calling an exported function from outside: its arguments become constants in a `main` made for the call.
namespace incan::incnsem {

/// Whether values of the type can be given as text: numbers, decimals, `bool`, `str` and `None`.
inline bool is_scalar(const TypeTable& types, TypeId type) { return types[type].kind <= TypeKind::Str; }

/// The scalar that `text` spells as a literal would, a string being the text itself. Nothing if it is out of range.
std::optional<decltype(Constant::value)> parse_scalar(const Type& type, std::string_view text);
std::optional<Constant> parse_argument(const TypeTable& types, TypeId type, std::string_view text);

/// Makes the module's `main` a call of one of its exports, and verifies the module again. Throws PackageError unless
/// the arguments are values of the parameters' types.
void bind_arguments(Module& module, std::span<const Constant> arguments, size_t export_index = 0);

}  // namespace incan::incnsem
