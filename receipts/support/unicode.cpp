#include "receipts/support/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace incan {
namespace {

constexpr char32_t kCapitalDottedI = 0x130;
constexpr char32_t kCapitalSigma = 0x3A3;

bool is_ascii(char32_t scalar) { return scalar < 0x80; }
bool within(char32_t scalar, char32_t first, char32_t last) { return scalar >= first && scalar <= last; }
utf8proc_int32_t code_of(char32_t scalar) { return static_cast<utf8proc_int32_t>(scalar); }

char32_t take_scalar(std::string_view& text) {
  const DecodedScalar scalar = decode_utf8(text);
  text.remove_prefix(scalar.length);
  return scalar.value;
}

char32_t take_last_scalar(std::string_view& text) {
  size_t start = text.size() - 1;
  while (start > 0 && is_continuation_byte(text[start])) --start;
  const char32_t scalar = decode_utf8(text.substr(start)).value;
  text = text.substr(0, start);
  return scalar;
}

// utf8proc has general categories only, so the next two add the rest of Unicode's derived properties.
bool is_case_ignorable(char32_t scalar) {
  constexpr std::u32string_view kInsideWords =
      U"'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A";
  switch (utf8proc_category(code_of(scalar))) {
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_SK: return true;
    default: return kInsideWords.find(scalar) != std::u32string_view::npos;
  }
}

bool is_cased(char32_t scalar) {
  switch (utf8proc_category(code_of(scalar))) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT: return true;
    default:
      return scalar == 0xAA || scalar == 0xBA || within(scalar, 0x2160, 0x217F) || within(scalar, 0x24B6, 0x24E9) ||
             within(scalar, 0x1F130, 0x1F149) || within(scalar, 0x1F150, 0x1F169) || within(scalar, 0x1F170, 0x1F189);
  }
}

bool next_letter_is_cased(std::string_view text, char32_t (*take)(std::string_view&)) {
  while (!text.empty()) {
    const char32_t scalar = take(text);
    if (!is_case_ignorable(scalar)) return is_cased(scalar);
  }
  return false;
}

/// The letters that grow when uppercased are those that grow when case-folded, capitals aside, and in the same way.
void append_upper(std::string& out, char32_t scalar) {
  std::array<utf8proc_int32_t, 4> folded{};
  const auto count = utf8proc_decompose_char(code_of(scalar), folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count < 2 || utf8proc_category(code_of(scalar)) == UTF8PROC_CATEGORY_LU) {
    append_utf8(out, utf8proc_toupper(code_of(scalar)));
    return;
  }
  for (utf8proc_ssize_t i = 0; i < count; ++i) append_utf8(out, utf8proc_toupper(folded.at(i)));
}

bool needs_escape(char32_t scalar) {
  if (is_ascii(scalar)) return scalar < ' ' || scalar == 0x7F;
  const utf8proc_property_t& property = *utf8proc_get_property(code_of(scalar));
  switch (property.category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_ZS: return true;
    // Skin tones join a grapheme cluster, but lack the Grapheme_Extend property.
    default: return property.boundclass == UTF8PROC_BOUNDCLASS_EXTEND && !within(scalar, 0x1F3FB, 0x1F3FF);
  }
}

}  // namespace

// Not utf8proc_iterate, which does not say how much of a malformed sequence to replace.
DecodedScalar decode_utf8(std::string_view text) {
  if (text.empty()) return {};
  const char32_t lead = static_cast<unsigned char>(text[0]);
  if (is_ascii(lead)) return {lead, 1, true};
  if (!within(lead, 0xC2, 0xF4)) return {.length = 1};
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
  char32_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  char32_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  char32_t value = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    if (i == text.size() || !within(static_cast<unsigned char>(text[i]), lowest, highest)) return {.length = i};
    value = value << 6 | (text[i] & 0x3F);
    lowest = 0x80;
    highest = 0xBF;
  }
  return {value, length, true};
}

void append_utf8(std::string& text, char32_t scalar) {
  if (!utf8proc_codepoint_valid(code_of(scalar))) scalar = kReplacementCharacter;
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(reinterpret_cast<const char*>(bytes.data()), utf8proc_encode_char(code_of(scalar), bytes.data()));
}

size_t valid_utf8_prefix(std::string_view bytes) {
  size_t offset = 0;
  while (offset < bytes.size()) {
    if (is_ascii(static_cast<unsigned char>(bytes[offset]))) {
      ++offset;
      continue;
    }
    const DecodedScalar scalar = decode_utf8(bytes.substr(offset));
    if (!scalar.valid) break;
    offset += scalar.length;
  }
  return offset;
}

size_t count_scalars(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), [](char byte) { return is_continuation_byte(byte); });
}

bool is_whitespace(char32_t scalar) {
  if (is_ascii(scalar)) return scalar == ' ' || within(scalar, '\t', '\r');
  const utf8proc_category_t category = utf8proc_category(code_of(scalar));
  return scalar == 0x85 || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

std::string to_upper(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const char32_t scalar = take_scalar(text);
    if (is_ascii(scalar)) {
      out += static_cast<char>(within(scalar, 'a', 'z') ? scalar - 'a' + 'A' : scalar);
    } else {
      append_upper(out, scalar);
    }
  }
  return out;
}

std::string to_lower(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = text.substr(0, text.size() - rest.size());
    const char32_t scalar = take_scalar(rest);
    if (is_ascii(scalar)) {
      out += static_cast<char>(within(scalar, 'A', 'Z') ? scalar - 'A' + 'a' : scalar);
    } else if (scalar == kCapitalSigma) {
      const bool ends_word = next_letter_is_cased(before, take_last_scalar) && !next_letter_is_cased(rest, take_scalar);
      out += ends_word ? "\u03C2" : "\u03C3";
    } else if (scalar == kCapitalDottedI) {
      out += "i\u0307";
    } else {
      append_utf8(out, utf8proc_tolower(code_of(scalar)));
    }
  }
  return out;
}

std::string debug_quote(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    switch (const char32_t scalar = take_scalar(text)) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      case '\0': out += "\\0"; break;
      default:
        if (needs_escape(scalar)) {
          out += fmt::format("\\u{{{:x}}}", code_of(scalar));
        } else {
          append_utf8(out, scalar);
        }
    }
  }
  out += '"';
  return out;
}

}  // namespace incan
