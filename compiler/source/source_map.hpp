#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "receipts/support/span.hpp"

namespace incan {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Both count from 1; the column counts Unicode scalars.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
};

struct SourceFile {
  std::string path;       ///< As shown to the user.
  std::string text;       ///< The bytes as saved. Names in later stages are views into it.
  bool standard = false;  ///< Part of the embedded standard library.
};

/// Owns the text of every file of one compilation.
class SourceMap {
 public:
  FileId add(SourceFile file);
  const SourceFile& operator[](FileId id) const { return entries_[id].file; }
  size_t size() const { return entries_.size(); }

  std::string_view text(Span span) const;
  Position position(FileId file, uint32_t offset) const;
  /// The text of a line, without its terminator.
  std::string_view line(FileId file, uint32_t number) const;

 private:
  struct Entry {
    SourceFile file;
    std::vector<uint32_t> line_starts;
    std::vector<uint32_t> scalars_before;  ///< At regular steps, so that a column on a long line is quick to find.
  };
  Arena<FileId, Entry> entries_;
};

}  // namespace incan
