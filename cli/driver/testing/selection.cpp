#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>

#include "cli/driver/packages/project_files.hpp"
#include "cli/driver/testing/suite.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver::testing {
namespace {

namespace fs = std::filesystem;

bool is_test_file(const fs::path& path) {
  return is_source_path(path.native()) &&
         (is_named_as_tests(path) || ('\n' + read_file(path.string())).find("\nmodule tests:") != std::string::npos);
}

class MarkerExpression {
 public:
  MarkerExpression(std::string_view text, const std::set<std::string>& names)
      : whole_(text), rest_(text), names_(names) {
    advance();
  }

  bool evaluate() {
    const bool value = either();
    if (!word_.empty()) refuse();
    return value;
  }

  const std::set<std::string>& mentioned() const { return mentioned_; }

 private:
  void advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    word_ = rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(" \t()")));
    rest_.remove_prefix(word_.size());
  }
  bool accept(std::string_view word) {
    if (word_ != word) return false;
    advance();
    return true;
  }
  bool either() {
    bool value = both();
    while (accept("or")) value = both() || value;
    return value;
  }
  bool both() {
    bool value = operand();
    while (accept("and")) value = operand() && value;
    return value;
  }
  bool operand() {
    if (accept("not")) return !operand();
    if (accept("(")) {
      const bool value = either();
      if (!accept(")")) refuse();
      return value;
    }
    if (word_.empty() || word_ == ")" || word_ == "and" || word_ == "or") refuse();
    const bool value = names_.contains(*mentioned_.emplace(word_).first);
    advance();
    return value;
  }
  [[noreturn]] void refuse() const {
    throw CommandError(fmt::format("`{}` is not a marker expression", whole_),
                       "join marker names with `and`, `or`, `not` and parentheses: -m 'smoke and not db'");
  }

  std::string_view whole_;
  std::string_view rest_;
  std::string_view word_;
  const std::set<std::string>& names_;
  std::set<std::string> mentioned_;
};

}  // namespace

bool is_named_as_tests(const std::string& path) {
  const std::string stem = fs::path(path).stem().string();
  return stem.starts_with("test_") || stem.ends_with("_test");
}

std::vector<std::string> discover(const std::string& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return {fs::path(path).lexically_normal().string()};
  std::vector<std::string> files;
  fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (std::error_code ignored; name.starts_with('.') || name == "target" || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored) && is_test_file(entry->path())) {
      files.push_back(entry->path().lexically_normal().string());
    }
  }
  if (error) throw FileError("read", path, error.message());
  std::ranges::sort(files);
  return files;
}

std::optional<Duration> parse_duration(std::string_view text) {
  uint32_t amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  const std::string_view unit = text.substr(end - text.data());
  if (error != std::errc() || amount == 0) return std::nullopt;
  if (unit == "ms") return Duration(amount);
  if (unit == "s" || unit.empty()) return std::chrono::seconds(amount);
  if (unit == "m") return std::chrono::minutes(amount);
  return std::nullopt;
}

bool satisfies(std::string_view expression, const std::set<std::string>& names) {
  return MarkerExpression(expression, names).evaluate();
}

std::set<std::string> markers_in(std::string_view expression) {
  const std::set<std::string> none;
  MarkerExpression parsed(expression, none);
  parsed.evaluate();
  return parsed.mentioned();
}

}  // namespace incan::driver::testing
