#include "cli/driver/packages/publication.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <vector>

#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

/// Keeps one bake from clearing away what another has just written. The system releases it if the bake is killed.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw FileError("open", folder, std::generic_category().message(errno));
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

bool write_if_different(const fs::path& path, const std::string& content) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored) && read_file(path) == content) return false;
  write_file_atomically(path, content);
  return true;
}

/// What earlier bakes wrote, and what killed ones left half-written. Other files are the user's.
void remove_leftovers(const fs::path& folder, const Publication& publication) {
  std::error_code error;
  std::vector<fs::path> leftovers;
  for (const char* part : {"", "semantic", "native", "deps"}) {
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

bool install(const std::string& folder, const Publication& publication) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError("create", folder, error.message());
  const FolderLock lock(folder);
  bool changed = false;
  for (const auto& [name, content] : publication.files) changed |= write_if_different(fs::path(folder) / name, content);
  changed |= write_if_different(fs::path(folder) / publication.manifest_name, publication.manifest);
  remove_leftovers(folder, publication);
  return changed;
}

}  // namespace incan::driver
