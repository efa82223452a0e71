#include "compiler/source/source_map.hpp"

#include <algorithm>

#include "receipts/support/unicode.hpp"

namespace incan {
namespace {

constexpr uint32_t kBytesPerStep = 512;

}  // namespace

FileId SourceMap::add(SourceFile file) {
  const std::string_view text = file.text;
  // A byte order mark is not part of the first line.
  std::vector<uint32_t> line_starts{text.starts_with(kByteOrderMark) ? uint32_t{kByteOrderMark.size()} : 0};
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    line_starts.push_back(at + 1);
  }
  std::vector<uint32_t> scalars_before{0};
  for (size_t at = 0; at + kBytesPerStep <= text.size(); at += kBytesPerStep) {
    scalars_before.push_back(scalars_before.back() + count_scalars(text.substr(at, kBytesPerStep)));
  }
  return entries_.add({std::move(file), std::move(line_starts), std::move(scalars_before)});
}

std::string_view SourceMap::text(Span span) const {
  if (!span.file) return {};
  const std::string_view text = entries_[span.file].file.text;
  return text.substr(std::min<size_t>(span.start, text.size()), std::max(span.start, span.end) - span.start);
}

Position SourceMap::position(FileId file, uint32_t offset) const {
  const std::vector<uint32_t>& starts = entries_[file].line_starts;
  const auto next_line = std::upper_bound(starts.begin() + 1, starts.end(), offset);
  const std::string_view before = text({file, next_line[-1], offset});
  const auto scalars_to = [&](uint32_t end) {
    return entries_[file].scalars_before[end / kBytesPerStep] +
           count_scalars(text({file, end - end % kBytesPerStep, end}));
  };
  const size_t scalars = before.size() < kBytesPerStep
                             ? count_scalars(before)
                             : scalars_to(next_line[-1] + before.size()) - scalars_to(next_line[-1]);
  return {static_cast<uint32_t>(next_line - starts.begin()), static_cast<uint32_t>(scalars + 1)};
}

std::string_view SourceMap::line(FileId file, uint32_t number) const {
  const Entry& entry = entries_[file];
  if (number == 0 || number > entry.line_starts.size()) return {};
  const size_t end = number < entry.line_starts.size() ? entry.line_starts[number] - 1 : entry.file.text.size();
  std::string_view text = std::string_view(entry.file.text).substr(0, end).substr(entry.line_starts[number - 1]);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

}  // namespace incan
