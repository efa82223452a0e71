#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Rust source text. Whatever a user wrote reaches it only through `identifier` or a literal function.
namespace incan::rust {

/// `v3_total`: unique by its prefix and number, with as much of `hint` as is safe, for the reader.
std::string identifier(std::string_view prefix, uint32_t number, std::string_view hint = {});
/// In ASCII, with everything else escaped.
std::string string_literal(std::string_view text);
std::string byte_string_literal(std::string_view bytes);
std::string comma_separated(const std::vector<std::string>& items);

/// Indented lines.
class Lines {
 public:
  void add(std::string_view line);
  /// Adds `head {`, and indents what follows.
  void open(std::string_view head);
  /// Adds `}` and `tail`.
  void close(std::string_view tail = {});
  /// Adds `} head {`.
  void reopen(std::string_view head);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace incan::rust
