#include "receipts/support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <random>

namespace incan {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// An open file. Failures are thrown as failures to do `action` to `subject`.
class OpenFile {
 public:
  OpenFile(const fs::path& path, int flags, std::string_view action, std::string subject)
      : action_(action), subject_(std::move(subject)), descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail(last_error());
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor_); }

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

void write_file_atomically(const std::string& path, std::string_view content) {
  require_replaceable(path);
  const fs::path folder = folder_of(path);
  create_folders(folder);
  const fs::path staged = folder / fmt::format(".{}-{:08x}.tmp", ::getpid(), std::random_device()());
  const OpenFile file(staged, O_WRONLY | O_CREAT | O_EXCL, "write", path);
  try {
    file.write(content);
    file.sync();
    if (::rename(staged.c_str(), path.c_str()) != 0) throw FileError("write", path, last_error().message());
  } catch (const FileError&) {
    ::unlink(staged.c_str());
    throw;
  }
  sync_folder(folder);
}

std::error_code write_fully(int descriptor, std::string_view& bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      // Another process that shares the terminal or pipe has made it non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return last_error();
    }
  }
  return {};
}

}  // namespace incan
