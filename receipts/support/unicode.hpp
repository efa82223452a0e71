#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Text is UTF-8. Malformed input is safe everywhere: it decodes as U+FFFD.
namespace incan {

constexpr char32_t kReplacementCharacter = 0xFFFD;

struct DecodedScalar {
  char32_t value = kReplacementCharacter;
  /// Bytes used. For malformed input, the longest start of a valid sequence, and at least one.
  size_t length = 0;
  bool valid = false;
};

constexpr bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The first scalar of `text`; of length 0 if `text` is empty.
DecodedScalar decode_utf8(std::string_view text);
/// Appends U+FFFD for a surrogate or a value past U+10FFFF.
void append_utf8(std::string& text, char32_t scalar);
/// The length in bytes of the longest valid prefix.
size_t valid_utf8_prefix(std::string_view bytes);
inline bool is_valid_utf8(std::string_view bytes) { return valid_utf8_prefix(bytes) == bytes.size(); }
size_t count_scalars(std::string_view text);

// These give what Rust's `char::is_whitespace`, `str::to_uppercase`, `str::to_lowercase` and `{:?}` give, for the
// version of Unicode that utf8proc has.
bool is_whitespace(char32_t scalar);
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
std::string debug_quote(std::string_view text);

}  // namespace incan
