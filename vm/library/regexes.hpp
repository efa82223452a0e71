#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace incan::vm {

/// RE2 for `std.regex`. A pattern is named by its text, and the compiled forms are only a cache.
class Regexes {
 public:
  /// Empty if the pattern is valid. An invalid one has no groups and matches nothing.
  std::string error(std::string_view pattern);
  /// One for each group, the whole match included; empty where a group has no name.
  std::vector<std::string> group_names(std::string_view pattern);
  /// For the first match at or after the byte `from`: where each group starts and ends, or -1 twice.
  std::vector<int64_t> search(std::string_view pattern, std::string_view text, int64_t from);

 private:
  const re2::RE2& compiled(std::string_view pattern);

  std::map<std::string, std::shared_ptr<const re2::RE2>, std::less<>> cache_;
};

}  // namespace incan::vm
