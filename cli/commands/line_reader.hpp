#pragma once

#include <memory>
#include <optional>
#include <string>

namespace incan::cli {

/// Reads standard input line by line. On a terminal it shows prompts, lets the line be edited, keeps a history, and
/// catches Ctrl-C for as long as it lives.
class LineReader {
 public:
  LineReader();
  ~LineReader();

  bool is_terminal() const { return editor_ != nullptr; }
  /// Without its line feed; nothing at the end of the input. Ctrl-C gives an empty line.
  std::optional<std::string> read(std::string prompt);
  /// Whether Ctrl-C was pressed since the last `read` began.
  static bool was_interrupted();

 private:
  class Editor;
  std::unique_ptr<Editor> editor_;
};

}  // namespace incan::cli
