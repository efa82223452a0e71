#include "cli/driver/native/shadow_values.hpp"

#include <fmt/core.h>

#include <bit>

#include "incnsem/number_rules.hpp"
#include "incnsem/package/arguments.hpp"
#include "receipts/shadow.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver {
namespace {

using incnsem::Type;
using incnsem::TypeKind;

constexpr std::string_view kResultPrefix = "incan-shadow-result-v2:";

/// A value that has been read from text.
struct Scalar {
  std::string display;
  ShadowArgument argument;
};

Scalar spell_integer(TypeKind kind, Int128 value) {
  const std::string digits = incnsem::display_integer(value, kind);
  const std::string spelling =
      fmt::format("{}:{}:{}", incnsem::scalar_name(kind), incnsem::is_signed(kind) ? "signed" : "unsigned", digits);
  return {digits, {digits, kind == TypeKind::I64 ? digits : spelling}};
}

Scalar spell_float(TypeKind kind, double value) {
  const std::string display = incnsem::display_float(value, kind);
  Scalar scalar{display, {incnsem::debug_float(value, kind), display}};
  if (!std::isfinite(value)) scalar.argument.expression = fmt::format("std.builtins.float(\"{}\")", display);
  if (kind == TypeKind::F32) {
    scalar.argument.spelling = fmt::format("f32:bits:{:08x}", std::bit_cast<uint32_t>(static_cast<float>(value)));
  }
  if (kind == TypeKind::F64) scalar.argument.spelling = fmt::format("f64:bits:{:016x}", std::bit_cast<uint64_t>(value));
  return scalar;
}

Scalar spell_decimal(const Type& type, Int128 coefficient, unsigned scale) {
  const std::string display = incnsem::display_decimal(coefficient, scale);
  return {display,
          {display + 'd', fmt::format("{}:coefficient={}:literal_scale={}", result_kind(type), coefficient, scale)}};
}

std::string incan_string_literal(std::string_view text) {
  constexpr std::string_view kSpecial = "\n\r\t\\\"";
  constexpr std::string_view kEscapes = "nrt\\\"";
  std::string literal = "\"";
  for (const char c : text) {
    const size_t special = kSpecial.find(c);
    literal += special == std::string_view::npos ? std::string{c} : std::string{'\\', kEscapes[special]};
  }
  return literal + '"';
}

std::optional<Scalar> read_scalar(const Type& type, std::string_view text) {
  // A result file holds no text for `None`.
  const auto value = incnsem::parse_scalar(type, type.kind == TypeKind::Unit && text.empty() ? "None" : text);
  if (!value) return std::nullopt;
  if (const auto* integer = std::get_if<Int128>(&*value)) {
    if (type.kind != TypeKind::Bool) return spell_integer(type.kind, *integer);
    const std::string word(incnsem::display_bool(*integer != 0));
    return Scalar{word, {word, word}};
  }
  if (const auto* number = std::get_if<double>(&*value)) return spell_float(type.kind, *number);
  if (const auto* decimal = std::get_if<incnsem::DecimalValue>(&*value)) {
    return spell_decimal(type, decimal->coefficient, decimal->written_scale);
  }
  if (const auto* plain = std::get_if<std::string>(&*value)) {
    return Scalar{*plain, {incan_string_literal(*plain), *plain}};
  }
  return Scalar{"", {"None", "None"}};
}

std::string summary_name(const Type& type) {
  switch (type.kind) {
    case TypeKind::Unit: return "Unit";
    case TypeKind::Bool: return "Bool";
    case TypeKind::I64: return "Int";
    case TypeKind::Float: return "Float";
    case TypeKind::Str: return "Str";
    case TypeKind::ISize: return "Numeric(ISize)";
    case TypeKind::USize: return "Numeric(USize)";
    case TypeKind::Decimal: return fmt::format("Decimal {{ precision: {}, scale: {} }}", type.precision, type.scale);
    default: return fmt::format("Numeric({})", to_upper(incnsem::scalar_name(type.kind)));
  }
}

}  // namespace

std::optional<ShadowArgument> parse_argument(const Type& type, std::string_view text) {
  if (auto scalar = read_scalar(type, text)) return std::move(scalar->argument);
  return std::nullopt;
}

std::string source_name(const Type& type) {
  if (type.kind == TypeKind::Decimal) return fmt::format("decimal[{}, {}]", type.precision, type.scale);
  return std::string(incnsem::scalar_name(type.kind));
}

std::string result_kind(const Type& type) {
  std::string kind = type.kind == TypeKind::Unit ? "none" : source_name(type);
  std::erase(kind, ' ');
  return kind;
}

std::string completed_with(const Type& type, std::string_view text) {
  return receipts::completed(summary_name(type), type.kind == TypeKind::Unit ? "None" : text);
}

std::optional<std::string_view> decode_result(const Type& type, std::string_view file, std::string& fault) {
  const std::string head = fmt::format("{}{}:", kResultPrefix, result_kind(type));
  if (!file.starts_with(kResultPrefix)) {
    fault = fmt::format("does not start with `{}`", kResultPrefix);
  } else if (!file.starts_with(head)) {
    fault = fmt::format("is not of the kind `{}`", result_kind(type));
  } else if (const auto scalar = read_scalar(type, file.substr(head.size()));
             scalar && scalar->display == file.substr(head.size())) {
    return file.substr(head.size());
  } else {
    fault = fmt::format("does not hold the canonical text of a `{}`", source_name(type));
  }
  return std::nullopt;
}

}  // namespace incan::driver
