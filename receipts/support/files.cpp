#include "receipts/support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <random>

namespace incan {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagedPrefix = ".incan-staged-";
constexpr mode_t kDataMode = 0666;
constexpr mode_t kExecutableMode = 0777;

std::error_code last_error() { return {errno, std::generic_category()}; }

bool lock(int descriptor, int how) {
  while (::flock(descriptor, how) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

/// An open file. Failures are thrown as failures to do `action` to `subject`.
class OpenFile {
 public:
  OpenFile(const fs::path& path, int flags, std::string_view action, std::string subject, mode_t mode = kDataMode)
      : action_(action), subject_(std::move(subject)), descriptor_(::open(path.c_str(), flags | O_CLOEXEC, mode)) {
    if (descriptor_ < 0) fail(last_error());
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::string read_all() const {
    std::string content;
    std::array<char, 1 << 16> buffer;
    while (const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size())) {
      if (count > 0) {
        content.append(buffer.data(), count);
      } else if (errno != EINTR) {
        fail(last_error());
      }
    }
    return content;
  }

  void write(std::string_view bytes) const {
    if (const auto error = write_fully(descriptor_, bytes)) fail(error);
  }

  void sync() const {
    // EINVAL: this file system has nothing to flush for a folder.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) fail(last_error());
  }

 private:
  [[noreturn]] void fail(std::error_code error) const { throw FileError(action_, subject_, error.message()); }

  std::string_view action_;
  std::string subject_;
  int descriptor_;
};

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

FileError::FileError(std::string_view action, const std::string& path, std::string_view reason)
    : std::runtime_error(fmt::format("cannot {} '{}': {}", action, path, reason)) {}

std::string read_file(const std::string& path) { return OpenFile(path, O_RDONLY, "read", path).read_all(); }

void require_replaceable(const std::string& path) {
  if (!fs::path(path).has_filename()) throw FileError("write", path, "it names no file");
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) throw FileError("write", path, "it is not a regular file");
}

void sync_folder(const std::string& folder) { OpenFile(folder, O_RDONLY | O_DIRECTORY, "sync", folder).sync(); }

// A new folder is durable only once the folder that lists it is synced.
void create_folders(const std::string& folder) {
  std::error_code error;
  const fs::path parent = folder_of(folder);
  if (fs::is_directory(folder, error) || parent == folder) return;
  create_folders(parent);
  fs::create_directory(folder, error);
  if (error) throw FileError("create the folder", folder, error.message());
  sync_folder(parent);
}

void write_file_synced(const std::string& path, std::string_view content) {
  const OpenFile file(path, O_WRONLY | O_CREAT | O_TRUNC, "write", path);
  file.write(content);
  file.sync();
}

/// A hidden file, locked for as long as its writer lives. The lock is on a descriptor that only reads, since a program
/// that is open for writing cannot be started.
struct StagedFile::Draft {
  Draft(const std::string& target, mode_t mode)
      : path(folder_of(target) / fmt::format("{}{}-{:08x}", kStagedPrefix, ::getpid(), std::random_device()())),
        in_use(path, O_RDONLY | O_CREAT | O_EXCL, "write", target, mode) {
    lock(in_use.descriptor(), LOCK_SH);
  }
  ~Draft() {
    if (!path.empty()) ::unlink(path.c_str());
  }

  std::string path;
  OpenFile in_use;
};

StagedFile::StagedFile(std::string path, std::string_view content, Kind kind) : path_(std::move(path)) {
  require_replaceable(path_);
  create_folders(folder_of(path_));
  remove_abandoned_files(folder_of(path_));
  // Until it is locked, a draft looks abandoned, and another process may remove it.
  do {
    draft_ = std::make_unique<Draft>(path_, kind == Kind::Executable ? kExecutableMode : kDataMode);
  } while (::access(draft_->path.c_str(), F_OK) != 0 && errno == ENOENT);
  const OpenFile file(draft_->path, O_WRONLY | O_NOFOLLOW, "write", path_);
  file.write(content);
  file.sync();
}

StagedFile::StagedFile(StagedFile&&) noexcept = default;
StagedFile::~StagedFile() = default;

void commit(std::span<StagedFile> files) {
  // Files that belong together are not left apart for the sake of a failed sync.
  std::exception_ptr unsynced;
  for (StagedFile& file : files) {
    if (::rename(file.draft_->path.c_str(), file.path_.c_str()) != 0) {
      throw FileError("write", file.path_, last_error().message());
    }
    file.draft_->path.clear();
    try {
      sync_folder(folder_of(file.path_));
    } catch (const FileError&) {
      unsynced = std::current_exception();
    }
  }
  if (unsynced) std::rethrow_exception(unsynced);
}

void write_file_atomically(const std::string& path, std::string_view content) {
  StagedFile file(path, content);
  commit({&file, 1});
}

void remove_abandoned_files(const std::string& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!entry->path().filename().native().starts_with(kStagedPrefix)) continue;
    try {
      const OpenFile file(entry->path(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK, "remove", entry->path());
      if (lock(file.descriptor(), LOCK_EX | LOCK_NB)) ::unlink(entry->path().c_str());
    } catch (const FileError&) {
      continue;  // It has just been committed, or is another user's.
    }
  }
}

FolderLock::FolderLock(const std::string& folder, Mode mode)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw FileError("lock", folder, last_error().message());
  held_ = lock(descriptor_, (mode == Mode::Shared ? LOCK_SH : LOCK_EX) | (mode == Mode::ExclusiveIfFree ? LOCK_NB : 0));
  if (const std::error_code error = last_error(); !held_ && error != std::errc::operation_would_block) {
    ::close(descriptor_);
    throw FileError("lock", folder, error.message());
  }
}

FolderLock::~FolderLock() { ::close(descriptor_); }

std::error_code write_fully(int descriptor, std::string_view& bytes, const std::function<bool()>& gives_up) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
      continue;
    }
    // Another process that shares the terminal or pipe may have made it non-blocking.
    pollfd writable{.fd = descriptor, .events = POLLOUT};
    if (errno == EAGAIN && ::poll(&writable, 1, -1) >= 0) continue;
    const std::error_code error = last_error();
    if (error != std::errc::interrupted || (gives_up && gives_up())) return error;
  }
  return {};
}

}  // namespace incan
