#include "vm/library/regexes.hpp"

#include <re2/re2.h>

#include <utility>

namespace incan::vm {
namespace {

constexpr size_t kMaxCached = 256;

}  // namespace

const RE2& Regexes::compiled(std::string_view pattern) {
  if (const auto known = cache_.find(pattern); known != cache_.end()) return *known->second;
  if (cache_.size() == kMaxCached) cache_.clear();
  return *cache_.emplace(pattern, std::make_shared<RE2>(pattern, RE2::Quiet)).first->second;
}

std::string Regexes::error(std::string_view pattern) { return compiled(pattern).error(); }

std::vector<std::string> Regexes::group_names(std::string_view pattern) {
  const RE2& regex = compiled(pattern);
  std::vector<std::string> names(regex.NumberOfCapturingGroups() + 1);
  for (const auto& [group, name] : regex.CapturingGroupNames()) names[group] = name;
  return names;
}

std::vector<int64_t> Regexes::search(std::string_view pattern, std::string_view text, int64_t from) {
  const RE2& regex = compiled(pattern);
  if (!regex.ok() || from < 0 || std::cmp_greater(from, text.size())) return {};
  std::vector<re2::StringPiece> groups(regex.NumberOfCapturingGroups() + 1);
  if (!regex.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) return {};
  std::vector<int64_t> offsets;
  for (const re2::StringPiece group : groups) {
    const int64_t start = group.data() != nullptr ? group.data() - text.data() : -1;
    offsets.insert(offsets.end(), {start, start + std::ssize(group)});
  }
  return offsets;
}

}  // namespace incan::vm
