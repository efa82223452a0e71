#include "cli/driver/native/shadow_values.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>

#include "incnsem/number_rules.hpp"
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

std::optional<Int128> parse_integer(std::string_view text, TypeKind kind) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  UInt128 magnitude = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || __builtin_mul_overflow(magnitude, 10, &magnitude) ||
        __builtin_add_overflow(magnitude, digit - '0', &magnitude)) {
      return std::nullopt;
    }
  }
  if (text.empty() || !incnsem::integer_fits(negative, magnitude, kind)) return std::nullopt;
  return static_cast<Int128>(negative ? -magnitude : magnitude);
}

std::optional<Scalar> read_integer(TypeKind kind, std::string_view text) {
  const auto value = parse_integer(text, kind);
  if (!value) return std::nullopt;
  const std::string digits = incnsem::display_integer(*value, kind);
  const std::string spelling =
      fmt::format("{}:{}:{}", incnsem::scalar_name(kind), incnsem::is_signed(kind) ? "signed" : "unsigned", digits);
  return Scalar{digits, {digits, kind == TypeKind::I64 ? digits : spelling}};
}

std::optional<Scalar> read_float(TypeKind kind, std::string_view text) {
  const auto parsed = incnsem::parse_float(text);
  if (!parsed) return std::nullopt;
  auto single = static_cast<float>(*parsed);
  // Read directly where possible, since going by way of a double rounds twice.
  if (text.find('_') == std::string_view::npos) std::from_chars(text.data(), text.data() + text.size(), single);
  const double value = kind == TypeKind::F32 ? single : *parsed;
  if (!incnsem::float_fits(value, kind)) return std::nullopt;
  const std::string display = incnsem::display_float(value, kind);
  Scalar scalar{display, {incnsem::debug_float(value, kind), display}};
  if (!std::isfinite(value)) scalar.argument.expression = fmt::format("std.builtins.float(\"{}\")", display);
  if (kind == TypeKind::F32) scalar.argument.spelling = fmt::format("f32:bits:{:08x}", std::bit_cast<uint32_t>(single));
  if (kind == TypeKind::F64) scalar.argument.spelling = fmt::format("f64:bits:{:016x}", std::bit_cast<uint64_t>(value));
  return scalar;
}

std::optional<Scalar> read_decimal(const Type& type, std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  const auto coefficient = parse_integer(fmt::format("{}{}", text.substr(0, point), fraction), TypeKind::I128);
  const auto scale = static_cast<unsigned>(fraction.size());
  if (!coefficient || fraction.starts_with('-') || !incnsem::decimal_fits(*coefficient, scale, type))
    return std::nullopt;
  const std::string display = incnsem::display_decimal(*coefficient, scale);
  return Scalar{
      display,
      {display + 'd', fmt::format("{}:coefficient={}:literal_scale={}", result_kind(type), *coefficient, scale)}};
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
  if (incnsem::is_integer(type.kind)) return read_integer(type.kind, text);
  if (incnsem::is_float(type.kind)) return read_float(type.kind, text);
  if (type.kind == TypeKind::Decimal) return read_decimal(type, text);
  const std::string plain(text);
  if (type.kind == TypeKind::Str && is_valid_utf8(text)) return Scalar{plain, {incan_string_literal(text), plain}};
  if (type.kind == TypeKind::Bool && (text == "true" || text == "false")) return Scalar{plain, {plain, plain}};
  if (type.kind == TypeKind::Unit && (text == "None" || text.empty())) return Scalar{"", {"None", "None"}};
  return std::nullopt;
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
