#include "incnsem/string_rules.hpp"

#include "receipts/support/unicode.hpp"

namespace incan::incnsem {
namespace {

size_t next_boundary(std::string_view text, size_t offset) {
  do ++offset;
  while (offset < text.size() && is_continuation_byte(text[offset]));
  return offset;
}

size_t previous_boundary(std::string_view text, size_t offset) {
  do --offset;
  while (offset > 0 && is_continuation_byte(text[offset]));
  return offset;
}

bool whitespace_at(std::string_view text, size_t offset) {
  const auto byte = static_cast<unsigned char>(text[offset]);
  if (byte >= ' ' && byte < 0x80) return byte == ' ';
  return is_whitespace(decode_utf8(text.substr(offset)).value);
}

size_t skip_while(std::string_view text, size_t offset, bool whitespace) {
  while (offset < text.size() && whitespace_at(text, offset) == whitespace) offset = next_boundary(text, offset);
  return offset;
}

template <class Visit>
void for_each_piece(std::string_view text, std::string_view separator, Visit visit) {
  size_t start = 0;
  if (separator.empty()) {
    visit(text.substr(0, 0));
    for (size_t end = 0; start < text.size(); start = end) {
      end = next_boundary(text, start);
      visit(text.substr(start, end - start));
    }
  } else {
    for (size_t end = 0; (end = text.find(separator, start)) != std::string_view::npos;
         start = end + separator.size()) {
      visit(text.substr(start, end - start));
    }
  }
  visit(text.substr(start));
}

}  // namespace

std::string_view strip(std::string_view text) {
  text.remove_prefix(skip_while(text, 0, true));
  while (!text.empty()) {
    const size_t last = previous_boundary(text, text.size());
    if (!whitespace_at(text, last)) break;
    text = text.substr(0, last);
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for_each_piece(text, separator, [&](std::string_view piece) { pieces.push_back(piece); });
  return pieces;
}

std::vector<std::string_view> split_whitespace(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = skip_while(text, 0, true); start < text.size();) {
    const size_t end = skip_while(text, start, false);
    words.push_back(text.substr(start, end - start));
    start = skip_while(text, end, true);
  }
  return words;
}

std::string replace(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  std::string_view glue;
  for_each_piece(text, from, [&](std::string_view piece) {
    out.append(glue).append(piece);
    glue = to;
  });
  return out;
}

std::string decode_lossy(std::string_view bytes) {
  std::string text;
  while (true) {
    const size_t valid = valid_utf8_prefix(bytes);
    text.append(bytes.substr(0, valid));
    if (valid == bytes.size()) return text;
    append_utf8(text, kReplacementCharacter);
    bytes.remove_prefix(valid + decode_utf8(bytes.substr(valid)).length);
  }
}

std::optional<std::string_view> scalar_at_byte(std::string_view text, int64_t offset) {
  const auto start = static_cast<size_t>(offset);
  if (start >= text.size() || is_continuation_byte(text[start])) return std::nullopt;
  return text.substr(start, next_boundary(text, start) - start);
}

}  // namespace incan::incnsem
