#include <algorithm>
#include <cctype>

#include "test/fuzz/harness.hpp"

namespace incan::fuzz {
namespace {

/// Values at the edges, which a corpus of sensible files lacks.
constexpr std::string_view kOddWords[] = {
    "0",    "-1",   "255",  "4294967296", "9223372036854775807", "18446744073709551616", "1e308", "0.1",
    "null", "None", "true", "\"\"",       "\"\\u0000\"",         "\"é\U0001F600\"",      "[]",    "{}",
    "()",   "_",    "Self", "self"};

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Each gives a piece of the text, which is not empty, at or after a position.
std::string_view word_at(std::string_view text, size_t position) {
  while (position + 1 < text.size() && !is_word(text[position])) ++position;
  while (position > 0 && is_word(text[position - 1])) --position;
  size_t end = position + 1;
  while (end < text.size() && is_word(text[end])) ++end;
  return text.substr(position, end - position);
}

/// A word with its members, arguments and subscripts, or else what a bracket or a quote encloses.
std::string_view phrase_at(std::string_view text, size_t position) {
  const bool opens = std::string_view("([{\"").find(text[position]) != std::string_view::npos;
  const size_t start = opens ? position : word_at(text, position).data() - text.data();
  size_t end = start;
  for (int depth = 0; end < text.size(); ++end) {
    const char c = text[end];
    if (c == '"') {
      end = std::min(text.find('"', end + 1), text.size() - 1);
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (depth > 0) {
      depth -= c == ')' || c == ']' || c == '}' ? 1 : 0;
    } else if (!is_word(c) && c != '.') {
      break;
    }
  }
  return text.substr(start, end - start);
}

/// A line, with the more deeply indented ones after it.
std::string_view block_at(std::string_view text, size_t position) {
  const size_t start = text.substr(0, position).rfind('\n') + 1;
  const auto indent = [&](size_t line) { return std::min(text.find_first_not_of(' ', line), text.size()) - line; };
  size_t end = start;
  do {
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  } while (end < text.size() && indent(end) > indent(start));
  return text.substr(start, end - start);
}

}  // namespace

void mutate_text(std::string& text, Mutator& mutator) {
  if (text.empty() || mutator.one_in(6)) return mutator.mutate_bytes(text);
  constexpr std::string_view (*kPieces[])(std::string_view, size_t) = {word_at, phrase_at, block_at};
  const auto piece_at = mutator.pick(kPieces);
  const std::string_view donor = mutator.other.empty() || !mutator.one_in(3) ? text : mutator.other;
  const std::string_view old = piece_at(text, mutator.below(text.size()));
  std::string added(piece_at(donor, mutator.below(donor.size())));
  if (piece_at != block_at) {
    if (mutator.one_in(6)) added = mutator.pick(kOddWords);
  } else if (mutator.one_in(3)) {
    added.clear();
  } else if (mutator.one_in(2)) {
    added += old;
  }
  text.replace(old.data() - text.data(), old.size(), added);
}

void mutate_number(std::string& bytes, Mutator& mutator) {
  if (bytes.empty()) return;
  // Names and positions in source are most of the bytes, and changing them changes little.
  size_t position = mutator.below(bytes.size());
  for (int tries = 0; tries < 8 && static_cast<unsigned char>(bytes[position]) >= '@'; ++tries)
    position = mutator.below(bytes.size());
  const size_t nudged = static_cast<unsigned char>(bytes[position]) + mutator.below(5) - 2;
  bytes[position] = static_cast<char>((mutator.one_in(2) ? nudged : mutator.below(mutator.one_in(2) ? 8 : 64)) & 0x7F);
}

}  // namespace incan::fuzz
