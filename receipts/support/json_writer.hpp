#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace incan {

/// Appends `text` as a JSON string, escaped as serde_json does. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);

/// Writes one JSON value, with keys in the order given. The pretty style indents by two spaces.
///
///     json.begin_object().field("ok", true).key("notes").array(notes).end_object();
class JsonWriter {
 public:
  enum class Style : uint8_t { Compact, Pretty };

  explicit JsonWriter(Style style = Style::Pretty) : style_(style) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(std::string_view text);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }
  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  /// An array of numbers on one line: a line for each would make it ten times the size of the bytes.
  JsonWriter& bytes(std::string_view content);

  template <class Range>
  JsonWriter& array(const Range& items) {
    begin_array();
    for (const auto& item : items) value(item);
    return end_array();
  }
  template <class Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

  /// What has been written, without a final line feed.
  const std::string& text() const { return text_; }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();
  void break_line();

  Style style_;
  std::string text_;
  size_t depth_ = 0;
  bool container_empty_ = true;
  bool after_key_ = false;
};

}  // namespace incan
