#include "receipts/support/json_writer.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <utility>

namespace incan {
namespace {

void append_ascii(std::string& out, char character) {
  switch (character) {
    case '"': out += "\\\""; break;
    case '\\': out += "\\\\"; break;
    case '\b': out += "\\b"; break;
    case '\f': out += "\\f"; break;
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default:
      if (character < ' ') {
        out += fmt::format("\\u{:04x}", static_cast<int>(character));
      } else {
        out += character;
      }
  }
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    utf8proc_int32_t scalar = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &scalar);
    if (length < 0) {
      out += "\xEF\xBF\xBD";
    } else if (length == 1) {
      append_ascii(out, text.front());
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length < 0 ? 1 : length);
  }
  out += '"';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += style_ == Style::Pretty ? ": " : ":";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  append_json_string(text_, text);
  return *this;
}

JsonWriter& JsonWriter::bytes(std::string_view content) {
  JsonWriter numbers(Style::Compact);
  numbers.begin_array();
  for (const char byte : content) numbers.value(static_cast<unsigned char>(byte));
  return raw(numbers.end_array().text());
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  ++depth_;
  container_empty_ = true;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (!std::exchange(container_empty_, false)) break_line();
  text_ += bracket;
  return *this;
}

void JsonWriter::separate() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  if (!std::exchange(container_empty_, false)) text_ += ',';
  break_line();
}

void JsonWriter::break_line() {
  if (style_ == Style::Compact) return;
  text_ += '\n';
  text_.append(2 * depth_, ' ');
}

}  // namespace incan
