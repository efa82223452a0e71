#pragma once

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

/// Replaces `path`, making its folders. A reader sees the old content or the new, and on return the new survives a
/// power cut. Throws FileError, and then leaves the old content.
void write_file_atomically(const std::string& path, std::string_view content);

// The steps of such a write, for one who has many files to publish. Each throws FileError.
void create_folders(const std::string& folder);
void write_file_synced(const std::string& path, std::string_view content);
void sync_folder(const std::string& folder);

/// Writes to a descriptor until all is written or it fails, and removes what was accepted from `bytes`.
std::error_code write_fully(int descriptor, std::string_view& bytes);

}  // namespace incan
