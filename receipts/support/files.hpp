#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace incan {

/// Its message is fit to show: "cannot read 'main.incn': No such file or directory".
class FileError : public std::runtime_error {
 public:
  FileError(std::string_view action, const std::string& path, std::string_view reason);
};

/// Every byte of a file or pipe. Throws FileError.
std::string read_file(const std::string& path);

/// Throws FileError if `path` is a folder, device, pipe or link: nothing that a new file should take the place of.
void require_replaceable(const std::string& path);

/// The next content of a file, on disk beside it under a hidden name. Whatever space or permission its replacement
/// needs has then been had, so a command stages all its outputs before it commits any. Unless committed, it is removed.
class StagedFile {
 public:
  enum class Kind : uint8_t { Data, Executable };

  /// Makes the folders of `path`. Throws FileError.
  StagedFile(std::string path, std::string_view content, Kind kind = Kind::Data);
  StagedFile(StagedFile&&) noexcept;
  ~StagedFile();

 private:
  friend void commit(std::span<StagedFile> files);
  struct Draft;
  std::string path_;
  std::unique_ptr<Draft> draft_;
};

/// Puts the files in their places, in order. A reader sees the old content of each or the new, and on return the new
/// survives a power cut. Throws FileError.
void commit(std::span<StagedFile> files);

/// Stages and commits one file.
void write_file_atomically(const std::string& path, std::string_view content);

/// Removes the files that were staged there by processes that have since been killed. Staging a file does so too.
void remove_abandoned_files(const std::string& folder);

// The steps of such a write, for one who has many files to publish. Each throws FileError.
void create_folders(const std::string& folder);
void write_file_synced(const std::string& path, std::string_view content);
void sync_folder(const std::string& folder);

/// An advisory lock on a folder, which the system releases if the process dies. Throws FileError.
class FolderLock {
 public:
  enum class Mode : uint8_t { Shared, Exclusive, ExclusiveIfFree };

  FolderLock(const std::string& folder, Mode mode);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  bool held() const { return held_; }

 private:
  int descriptor_;
  bool held_ = false;
};

/// Writes to a descriptor until all is written or it fails, and removes what was accepted from `bytes`. A signal makes
/// it fail only if `gives_up` then says so.
std::error_code write_fully(int descriptor, std::string_view& bytes, const std::function<bool()>& gives_up = {});

}  // namespace incan
