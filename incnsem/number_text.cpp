// The half of number_rules.hpp that turns numbers into text and back.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "incnsem/number_rules.hpp"

namespace incan::incnsem {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A finite magnitude as `d.ddd` times ten to the `exponent`.
struct Digits {
  std::string digits;
  int exponent = 0;

  bool needs_exponent() const { return exponent < -4 || exponent >= 16; }
  std::string mantissa() const { return digits.size() == 1 ? digits : digits.substr(0, 1) + '.' + digits.substr(1); }

  std::string positional(std::string_view after_whole_number) const {
    if (exponent < 0) return "0." + std::string(-exponent - 1, '0') + digits;
    const size_t whole = exponent + 1;
    if (digits.size() > whole) return digits.substr(0, whole) + '.' + digits.substr(whole);
    return (digits + std::string(whole - digits.size(), '0')).append(after_whole_number);
  }
};

/// Without a precision, the fewest digits that read back as the same number.
template <class Float, class... Precision>
Digits digits_of(Float magnitude, Precision... precision) {
  std::array<char, 80> buffer{};
  char* const begin = buffer.data();
  char* const end =
      std::to_chars(begin, begin + buffer.size(), magnitude, std::chars_format::scientific, precision...).ptr;
  const char* const mark = std::find(begin, end, 'e');
  Digits result;
  std::copy_if<const char*>(begin, mark, std::back_inserter(result.digits), is_digit);
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, result.exponent);
  return result;
}

/// Where two shortest spellings are equally near, C++ and Python take the even one and Rust the larger.
Digits rust_digits_of(double magnitude, TypeKind kind) {
  constexpr int kEnoughToSeeATie = 60;
  Digits shortest = kind == TypeKind::F32 ? digits_of(static_cast<float>(magnitude)) : digits_of(magnitude);
  std::string exact = digits_of(magnitude, kEnoughToSeeATie).digits;
  exact.erase(exact.find_last_not_of('0') + 1);
  if (exact == shortest.digits + '5') ++shortest.digits.back();
  return shortest;
}

std::string with_sign(double value, const std::string& magnitude) {
  return std::signbit(value) ? '-' + magnitude : magnitude;
}

std::optional<std::string> without_separators(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_') {
      plain += text[i];
    } else if (i == 0 || i + 1 == text.size() || !is_digit(text[i - 1]) || !is_digit(text[i + 1])) {
      return std::nullopt;
    }
  }
  // from_chars takes no plus sign.
  if (plain.starts_with('+') && !plain.starts_with("+-")) plain.erase(0, 1);
  return plain;
}

/// Whether a number that no double can hold is too large rather than too small.
bool is_huge(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const size_t point = std::min(mantissa.find('.'), mantissa.size());
  const double magnitude = static_cast<double>(point) - static_cast<double>(mantissa.find_first_of("123456789"));
  const std::string_view exponent_text = text.substr(mantissa.size());
  double exponent = 0;
  for (const char c : exponent_text) {
    if (is_digit(c)) exponent = exponent * 10 + (c - '0');
  }
  return magnitude + (exponent_text.find('-') == std::string_view::npos ? exponent : -exponent) > 0;
}

}  // namespace

std::string display_integer(Int128 value, TypeKind kind) {
  if (kind == TypeKind::U128) return fmt::format("{}", static_cast<UInt128>(value));
  const auto small = static_cast<int64_t>(value);
  return small == value ? std::to_string(small) : fmt::format("{}", value);
}

std::string display_float(double value, TypeKind kind) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return with_sign(value, "inf");
  if (kind != TypeKind::Float) return with_sign(value, rust_digits_of(std::abs(value), kind).positional(""));
  const Digits digits = digits_of(std::abs(value));
  return with_sign(value, digits.needs_exponent() ? fmt::format("{}e{:+03}", digits.mantissa(), digits.exponent)
                                                  : digits.positional(".0"));
}

std::string debug_float(double value, TypeKind kind) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return with_sign(value, "inf");
  const Digits digits = rust_digits_of(std::abs(value), kind);
  return with_sign(value, digits.needs_exponent() ? fmt::format("{}e{}", digits.mantissa(), digits.exponent)
                                                  : digits.positional(".0"));
}

std::string display_decimal(Int128 coefficient, unsigned written_scale) {
  const auto bits = static_cast<UInt128>(coefficient);
  std::string text = fmt::format("{:0{}}", coefficient < 0 ? -bits : bits, written_scale + 1);
  if (written_scale > 0) text.insert(text.size() - written_scale, 1, '.');
  return coefficient < 0 ? '-' + text : text;
}

std::optional<int64_t> parse_int(std::string_view text) {
  const std::optional<std::string> plain = without_separators(text);
  if (!plain) return std::nullopt;
  const char* const end = plain->data() + plain->size();
  int64_t value = 0;
  const auto [stop, error] = std::from_chars(plain->data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<double> parse_float(std::string_view text) {
  const std::optional<std::string> plain = without_separators(text);
  // from_chars would take `nan(payload)`.
  if (!plain || plain->ends_with(')')) return std::nullopt;
  const char* const end = plain->data() + plain->size();
  double value = 0;
  const auto [stop, error] = std::from_chars(plain->data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  if (error == std::errc()) return value;
  const double limit = is_huge(*plain) ? std::numeric_limits<double>::infinity() : 0.0;
  return plain->starts_with('-') ? -limit : limit;
}

}  // namespace incan::incnsem
