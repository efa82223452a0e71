#include <fmt/core.h>

#include "compiler/modules/manifest.hpp"

namespace incan::modules {
namespace {

std::vector<std::string> split_lists(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (size_t start = list.find_first_not_of(", "); start != std::string::npos;) {
      const size_t end = list.find_first_of(", ", start);
      names.push_back(list.substr(start, end - start));
      start = list.find_first_not_of(", ", end);
    }
  }
  return names;
}

void report_unknown(const Manifest& manifest, const std::string& name, Diagnostics& diagnostics) {
  std::vector<std::string_view> known;
  std::string list;
  for (const auto& [feature, members] : manifest.features) {
    known.emplace_back(feature);
    list += fmt::format("{}`{}`", list.empty() ? "its features are " : ", ", feature);
  }
  diagnostics.report(Code::Tooling, {}, fmt::format("the project has no feature `{}`", name))
      .note(list.empty() ? "features are declared under `[project.features]` in loaf.toml" : list)
      .hint(did_you_mean(name, known));
}

}  // namespace

std::optional<Project> select_features(const Manifest& manifest, const FeatureFlags& flags, Diagnostics& diagnostics) {
  std::vector<std::string> pending = split_lists(flags.features);
  const size_t errors_before = diagnostics.error_count();
  for (const std::string& name : pending) {
    if (!manifest.features.contains(name)) report_unknown(manifest, name, diagnostics);
  }
  if (diagnostics.error_count() > errors_before) return std::nullopt;

  if (!flags.no_default_features) pending.emplace_back("default");
  if (flags.all_features) {
    for (const auto& [feature, members] : manifest.features) pending.push_back(feature);
  }
  Project project{.source_root = manifest.source_root};
  while (!pending.empty()) {
    // What is not found here belongs to a dependency.
    const auto feature = manifest.features.find(pending.back());
    pending.pop_back();
    if (feature == manifest.features.end() || !project.features.insert(feature->first).second) continue;
    pending.insert(pending.end(), feature->second.begin(), feature->second.end());
  }
  return project;
}

}  // namespace incan::modules
