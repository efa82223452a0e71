#include "cli/driver/packages/project_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <set>

#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::optional<std::string> existing_source(const modules::Manifest& manifest, std::string_view name) {
  const fs::path path = (fs::path(manifest.source_root) / name).lexically_normal();
  return is_present(path) ? std::optional(path.string()) : std::nullopt;
}

/// Hidden folders and other projects hold none of this one's modules, and nor do its output and its tests.
bool holds_modules(const modules::Manifest& manifest, const fs::path& folder) {
  const std::string path = portable_path(manifest, folder);
  return !folder.filename().string().starts_with('.') && path != "target" && path != "tests" &&
         !is_present(folder / "loaf.toml") && !is_present(folder / "incan.toml");
}

std::set<std::string> modules_of(const modules::Manifest& manifest) {
  std::set<std::string> files;
  std::error_code error;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(manifest.source_root, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->is_directory(ignored)) {
      if (!holds_modules(manifest, entry->path())) entry.disable_recursion_pending();
    } else if (is_source_path(entry->path().native()) && entry->is_regular_file(ignored)) {
      files.insert(entry->path().lexically_normal());
    }
  }
  if (error) throw FileError("list", manifest.source_root, error.message());
  return files;
}

}  // namespace

std::vector<const SourceFile*> user_modules(const SourceMap& sources, FileId entry) {
  std::vector<const SourceFile*> files;
  for (FileId id(0); id.index < sources.size(); ++id.index) {
    if (!sources[id].standard && (id == entry || is_source_path(sources[id].path))) files.push_back(&sources[id]);
  }
  return files;
}

std::string absolute_path(const std::string& path) { return fs::absolute(path).lexically_normal(); }

std::optional<std::string> main_script(const modules::Manifest& manifest) {
  const auto script = manifest.scripts.find("main");
  return script != manifest.scripts.end() ? script->second : existing_source(manifest, "main.incn");
}

std::optional<std::string> library_root(const modules::Manifest& manifest) {
  return existing_source(manifest, "lib.incn");
}

std::vector<std::string> library_files(const modules::Manifest& manifest) {
  const auto root = library_root(manifest);
  if (!root) return {};
  std::set<std::string> others = modules_of(manifest);
  others.erase(*root);
  others.erase(main_script(manifest).value_or(""));
  for (const auto& [name, path] : manifest.scripts) others.erase(path);
  std::vector files{*root};
  files.insert(files.end(), others.begin(), others.end());
  return files;
}

std::string portable_path(const modules::Manifest& manifest, const std::string& path) {
  return fs::absolute(path).lexically_normal().lexically_relative(
      (fs::absolute(manifest.root) / "").lexically_normal());
}

std::string source_digest(const modules::Manifest& manifest) {
  std::set<std::string> files = modules_of(manifest);
  if (const auto script = main_script(manifest)) files.insert(*script);
  if (!manifest.path.empty()) files.insert(manifest.path);
  std::map<std::string, std::string> by_portable_path;
  for (const std::string& file : files) by_portable_path.emplace(portable_path(manifest, file), file);
  Sha256 digest;
  for (const auto& [name, file] : by_portable_path) {
    const std::string text = read_file(file);
    digest.update(fmt::format("{}:{}{}:", name.size(), name, text.size()));
    digest.update(text);
  }
  return digest.hex();
}

}  // namespace incan::driver
