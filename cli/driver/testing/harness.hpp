#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/source/source_map.hpp"

namespace incan::driver::testing {

/// The code that is appended to a source file, with the user's text that each piece of it was made from.
class Harness {
 public:
  /// A place in a file. It outlasts the compilation that read the file, which a Span does not.
  struct Origin {
    std::string path;
    uint32_t start = 0;
    uint32_t end = 0;
    std::string note;  ///< Explains an error in the piece, whose code the user does not see.
  };

  void add(std::string_view code) { text_ += code; }
  /// The origin also holds for what is added next without one.
  void add(std::string_view code, Origin origin) {
    origins_[text_.size()] = std::move(origin);
    add(code);
  }

  const std::string& text() const { return text_; }
  /// Null if the offset lies before every piece that has an origin.
  const Origin* origin_at(size_t offset) const;

 private:
  std::string text_;
  std::map<size_t, Origin> origins_;
};

/// By the path of the file.
using Harnesses = std::map<std::string, Harness>;

/// The diagnostics, with those that lie in a harness moved to their origin.
Diagnostics at_origins(const Diagnostics& diagnostics, const SourceMap& sources, const Harnesses& harnesses);

}  // namespace incan::driver::testing
