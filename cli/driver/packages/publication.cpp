#include "cli/driver/packages/publication.hpp"

#include <algorithm>
#include <filesystem>

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& path, const std::string& content) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && read_file(path) == content;
}

/// A folder with two manifests is no package. So when a package is renamed, its old manifest takes the new name first.
void rename_old_manifest(const fs::path& manifest) {
  std::error_code error;
  if (fs::exists(manifest, error)) return;
  for (fs::directory_iterator entry(manifest.parent_path(), error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() != manifest.extension() || !entry->is_regular_file(error)) continue;
    fs::rename(entry->path(), manifest, error);
    break;
  }
  if (error) throw FileError("write", manifest, error.message());
}

/// What earlier bakes wrote, and what killed ones left half-written. Other files are the user's.
void remove_leftovers(const fs::path& folder, const Publication& publication) {
  std::error_code error;
  std::vector<fs::path> leftovers;
  for (const char* part : {"", "semantic", "native", "deps"}) {
    remove_abandoned_files(folder / part);
    for (fs::directory_iterator entry(folder / part, error), end; !error && entry != end; entry.increment(error)) {
      const std::string name = fs::path(part) / entry->path().filename();
      const auto mentions = [&](std::string_view extension) { return name.find(extension) != std::string::npos; };
      if (name == publication.manifest_name || publication.files.contains(name)) continue;
      if (mentions(".incnlib") || mentions(".incnsem") || mentions(".incnir")) leftovers.push_back(entry->path());
    }
  }
  for (const fs::path& path : leftovers) fs::remove(path, error);
}

}  // namespace

bool install(const std::string& folder, const Publication& publication, std::vector<StagedFile> companions) {
  create_folders(folder);
  // Keeps one bake from clearing away what another has just written.
  const FolderLock lock(folder, FolderLock::Mode::Exclusive);
  bool changed = false;
  for (const auto& [name, content] : publication.files) {
    if (holds(fs::path(folder) / name, content)) continue;
    write_file_atomically(fs::path(folder) / name, content);
    changed = true;
  }
  std::vector<StagedFile> last;
  if (const fs::path manifest = fs::path(folder) / publication.manifest_name; !holds(manifest, publication.manifest)) {
    last.emplace_back(manifest, publication.manifest);
    rename_old_manifest(manifest);
    changed = true;
  }
  std::ranges::move(companions, std::back_inserter(last));
  commit(last);
  remove_leftovers(folder, publication);
  return changed;
}

}  // namespace incan::driver
