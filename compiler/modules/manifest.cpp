#include "compiler/modules/manifest.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/modules/toml.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::modules {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostManifestBytes = size_t{1} << 20;

/// In its shortest spelling, with no final slash.
std::string tidy(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  if (!normal.has_filename()) normal = normal.parent_path();
  return normal.empty() ? "." : normal.string();
}

std::string find_manifest(const fs::path& directory) {
  std::error_code error;
  // `shown` is the same directory as `real`, spelt as the caller would.
  fs::path real = tidy(fs::absolute(directory, error));
  for (fs::path shown = directory;; shown /= "..", real = real.parent_path()) {
    for (const char* name : {"loaf.toml", "incan.toml"}) {
      if (fs::is_regular_file(real / name, error)) return tidy(shown / name);
    }
    if (!real.has_relative_path()) return {};
  }
}

/// Fills a Manifest from its text. Unknown keys are left for other tools.
class ManifestReader {
 public:
  ManifestReader(Manifest& manifest, const SourceMap& sources, FileId file, Diagnostics& diagnostics)
      : manifest_(manifest), sources_(sources), file_(file), diagnostics_(diagnostics) {}

  void read() {
    // toml++ limits brackets, but recurses once for each part of a dotted key.
    if (sources_[file_].text.size() > kMostManifestBytes) {
      report({{1, 1}, {1, 1}, {}}, fmt::format("the manifest is larger than {} MiB", kMostManifestBytes >> 20));
      return;
    }
    toml::table document;
    try {
      document = toml::parse(sources_[file_].text);
    } catch (const toml::parse_error& error) {
      report(error.source(), fmt::format("the manifest is not valid TOML: {}", error.description()));
      return;
    }
    for (const auto& [name, entry] : table(document, "dependencies")) read_dependency(std::string(name.str()), entry);
    const toml::table& project = table(document, "project");
    manifest_.name = value<std::string>(project, "name").value_or("");
    manifest_.version = value<std::string>(project, "version").value_or("");
    read_scripts(table(project, "scripts"));
    read_features(table(project, "features"));
    read_build(table(document, "build"));
    manifest_.embed_private = value<bool>(table(table(document, "tool"), "bake"), "embed-private").value_or(false);
  }

 private:
  uint32_t offset(toml::source_position position) const {
    const std::string_view line = sources_.line(file_, position.line);
    if (line.data() == nullptr) return sources_[file_].text.size();
    size_t at = 0;
    for (size_t column = 1; column < position.column && at < line.size(); ++column)
      at += decode_utf8(line.substr(at)).length;
    return line.data() + at - sources_[file_].text.data();
  }

  Diagnostic& report(const toml::source_region& place, std::string message) {
    return diagnostics_.report(Code::Tooling, {file_, offset(place.begin), offset(place.end)}, std::move(message));
  }

  const toml::table& table(const toml::table& parent, std::string_view key) {
    const toml::node* node = parent.get(key);
    if (node && node->is_table()) return *node->as_table();
    if (node) report(node->source(), fmt::format("`{}` must be a table", key));
    return empty_;
  }

  template <class T>
  std::optional<T> value(const toml::table& parent, std::string_view key) {
    const toml::node* node = parent.get(key);
    if (!node) return std::nullopt;
    if (!node->is<T>())
      report(node->source(), fmt::format("`{}` must be {}", key, std::same_as<T, bool> ? "true or false" : "a string"));
    return node->value_exact<T>();
  }

  std::vector<std::string> strings(const toml::table& parent, std::string_view key) {
    const toml::node* node = parent.get(key);
    if (!node) return {};
    const toml::array* array = node->as_array();
    if (!array || (!array->empty() && !array->is_homogeneous(toml::node_type::string))) {
      report(node->source(), fmt::format("`{}` must be a list of strings", key));
      return {};
    }
    std::vector<std::string> result;
    for (const toml::node& item : *array) result.push_back(item.as_string()->get());
    return result;
  }

  std::string in_root(const std::string& path) const { return tidy(fs::path(manifest_.root) / path); }

  void read_dependency(const std::string& name, const toml::node& node) {
    Dependency& dependency = manifest_.dependencies[name];
    const toml::table* entry = node.as_table();
    if (!entry || !entry->contains("path")) {
      report(node.source(), fmt::format("the dependency `{}` needs a path", name))
          .hint(fmt::format("write `{0} = {{ path = \"../{0}\" }}`", name));
      return;
    }
    dependency = {.path = value<std::string>(*entry, "path").value_or(""),
                  .optional = value<bool>(*entry, "optional").value_or(false),
                  .default_features = value<bool>(*entry, "default-features").value_or(true),
                  .features = strings(*entry, "features"),
                  .span = {file_, offset(node.source().begin), offset(node.source().end)}};
  }

  void read_scripts(const toml::table& scripts) {
    for (const auto& [name, node] : scripts) {
      const std::string path = in_root(value<std::string>(scripts, name).value_or(""));
      if (path == in_root("src/lib.incn")) {
        report(node.source(), "src/lib.incn is the library's root, and cannot be a script");
      }
      manifest_.scripts.emplace(name.str(), path);
    }
  }

  std::vector<std::string> members_of(const toml::table& feature) {
    std::vector<std::string> members = strings(feature, "includes");
    for (const std::string& name : strings(feature, "optional-dependencies")) members.push_back("dep:" + name);
    const toml::table& by_dependency = table(feature, "dependency-features");
    for (const auto& [dependency, node] : by_dependency) {
      for (const std::string& name : strings(by_dependency, dependency)) {
        members.push_back(fmt::format("{}/{}", dependency.str(), name));
      }
    }
    return members;
  }

  void read_features(const toml::table& features) {
    std::vector<std::string_view> names;
    for (const auto& [name, node] : features) names.push_back(name.str());
    for (const auto& [name, node] : features) {
      std::vector<std::string> members = node.is_table() ? members_of(*node.as_table()) : strings(features, name);
      for (const std::string& member : members) {
        const bool is_foreign = member.starts_with("dep:") || member.find('/') != std::string::npos;
        const std::string target = member.starts_with("dep:") ? member.substr(4) : member.substr(0, member.find('/'));
        if (is_foreign ? manifest_.dependencies.contains(target) : features.contains(target)) continue;
        report(node.source(), fmt::format("the feature `{}` needs the {} `{}`, which the project does not have",
                                          name.str(), is_foreign ? "dependency" : "feature", target))
            .hint(is_foreign ? "" : did_you_mean(target, names));
      }
      manifest_.features.emplace(name.str(), std::move(members));
    }
  }

  void read_build(const toml::table& build) {
    std::error_code error;
    const std::optional<std::string> chosen = value<std::string>(build, "source-root");
    manifest_.source_root = in_root(chosen.value_or("src"));
    if (fs::is_directory(manifest_.source_root, error)) return;
    if (chosen)
      report(build.get("source-root")->source(), fmt::format("the source root `{}` is not a directory", *chosen));
    manifest_.source_root = manifest_.root;
  }

  Manifest& manifest_;
  const SourceMap& sources_;
  FileId file_;
  Diagnostics& diagnostics_;
  const toml::table empty_;
};

}  // namespace

std::optional<Manifest> load_manifest(const std::string& start, SourceMap& sources, Diagnostics& diagnostics) {
  std::error_code error;
  const std::string directory = tidy(fs::is_directory(start, error) ? fs::path(start) : fs::path(start).parent_path());
  Manifest manifest{.path = find_manifest(directory), .root = directory, .source_root = directory};
  if (manifest.path.empty()) return manifest;

  manifest.root = tidy(fs::path(manifest.path).parent_path());
  const size_t errors_before = diagnostics.error_count();
  try {
    ManifestReader(manifest, sources, sources.add({manifest.path, read_file(manifest.path)}), diagnostics).read();
  } catch (const FileError& failure) {
    diagnostics.report(Code::Tooling, {}, failure.what());
  }
  if (diagnostics.error_count() > errors_before) return std::nullopt;
  return manifest;
}

}  // namespace incan::modules
