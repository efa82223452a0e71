#include "compiler/rust/text.hpp"

#include <fmt/core.h>

#include "receipts/support/unicode.hpp"

namespace incan::rust {
namespace {

constexpr size_t kLongestHint = 40;
constexpr size_t kIndent = 4;

bool is_alphanumeric(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

void append_ascii(std::string& out, unsigned code) {
  if (code == '"' || code == '\\') out += '\\';
  if (code == '\n') {
    out += "\\n";
  } else if (code >= ' ' && code <= '~') {
    out += static_cast<char>(code);
  } else {
    out += fmt::format("\\x{:02x}", code);
  }
}

}  // namespace

std::string identifier(std::string_view prefix, uint32_t number, std::string_view hint) {
  std::string name = fmt::format("{}{}_", prefix, number);
  for (const char c : hint.substr(0, kLongestHint)) {
    if (is_alphanumeric(c)) {
      name += c;
    } else if (name.back() != '_') {
      name += '_';
    }
  }
  if (name.back() == '_') name.pop_back();
  return name;
}

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const DecodedScalar scalar = decode_utf8(text);
    text.remove_prefix(scalar.length);
    if (scalar.value < 0x80) {
      append_ascii(out, scalar.value);
    } else {
      out += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(scalar.value));
    }
  }
  return out + '"';
}

std::string byte_string_literal(std::string_view bytes) {
  std::string out = "b\"";
  for (const char byte : bytes) append_ascii(out, static_cast<unsigned char>(byte));
  return out + '"';
}

std::string comma_separated(const std::vector<std::string>& items) {
  std::string out;
  for (const std::string& item : items) out.append(out.empty() ? "" : ", ").append(item);
  return out;
}

void Lines::add(std::string_view line) {
  constexpr size_t kDeepestIndent = 40;
  if (!line.empty()) text_.append(std::min<size_t>(depth_, kDeepestIndent) * kIndent, ' ').append(line);
  text_ += '\n';
}

void Lines::open(std::string_view head) {
  add(fmt::format("{} {{", head));
  ++depth_;
}

void Lines::close(std::string_view tail) {
  --depth_;
  add(fmt::format("}}{}", tail));
}

void Lines::reopen(std::string_view head) {
  --depth_;
  open(fmt::format("}} {}", head));
}

}  // namespace incan::rust
