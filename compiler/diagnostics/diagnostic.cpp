#include "compiler/diagnostics/diagnostic.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <tuple>

namespace incan {
namespace {

constexpr size_t kLongestSuggestedName = 128;

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(row);
  }
  return previous.back();
}

}  // namespace

Diagnostic& Diagnostic::note(std::string text) {
  if (!text.empty()) notes.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::hint(std::string text) {
  if (!text.empty()) hints.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::relate(Span other, std::string label) {
  if (!label.empty()) related.push_back({other, std::move(label)});
  return *this;
}

Diagnostic& Diagnostics::report(Code code, Span span, std::string message) {
  all_.push_back({.code = code, .span = span, .message = std::move(message)});
  if (all_.back().is_error()) ++error_count_;
  return all_.back();
}

void Diagnostics::truncate(size_t count) {
  for (; all_.size() > count; all_.pop_back()) {
    if (all_.back().is_error()) --error_count_;
  }
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  // Those without a place differ only in their words.
  const auto key = [](const Diagnostic& d) {
    return std::tuple(d.span, d.code, d.span.file ? std::string_view() : d.message);
  };
  std::vector<Diagnostic> result = all_;
  std::stable_sort(result.begin(), result.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  const auto same = [&](const auto& a, const auto& b) { return key(a) == key(b); };
  result.erase(std::unique(result.begin(), result.end(), same), result.end());
  return result;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string_view>& candidates) {
  if (name.size() > kLongestSuggestedName) return {};
  // One slip in every three letters; a name of one letter is near to every other, so only its case may differ.
  size_t limit = name.size() < 2 ? 0 : std::max<size_t>(1, name.size() / 3);
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    if (candidate == name || candidate.size() > name.size() + limit || name.size() > candidate.size() + limit) continue;
    const size_t distance = edit_distance(name, candidate);
    if (distance < limit || (distance == limit && (best.empty() || candidate < best))) {
      best = candidate;
      limit = distance;
    }
  }
  return best.empty() ? std::string() : "did you mean `" + std::string(best) + "`?";
}

}  // namespace incan
