#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ratio>

#include "incnsem/string_rules.hpp"
#include "receipts/support/files.hpp"
#include "vm/providers/system.hpp"

namespace incan::vm {
namespace {

namespace fs = std::filesystem;
using Arguments = Value::List;

constexpr size_t kReadBlock = size_t{64} << 10;
constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kNewFolderMode = 0777;

/// As `core/host.incn` numbers them.
enum OpenFlag : uint8_t { Read = 1, Create = 2, Exclusive = 4, Truncate = 8, Append = 16 };

template <class Result>
Result checked(Result result) {
  if (result < 0) throw OsError{errno};
  return result;
}

Value done(int result) {
  checked(result);
  return {};
}

const char* path_of(const Value& argument) {
  const auto& path = argument.as<std::string>();
  if (path.find('\0') != std::string::npos) throw OsError{EINVAL};
  return path.c_str();
}

Value text_of(const fs::path& path) { return incnsem::decode_lossy(path.native()); }

System::OpenFile& file_of(System& system, const Value& handle) {
  const auto found = system.files.find(handle.as_int());
  if (found == system.files.end()) throw OsError{EBADF};
  return found->second;
}

int descriptor_of(System& system, const Value& handle) { return file_of(system, handle).descriptor.get(); }

Descriptor open_path(const Value& path, int flags) {
  return Descriptor(::open(path_of(path), flags | O_CLOEXEC, kNewFileMode));
}

Value keep_open(System& system, const Value& path, int flags) {
  system.files.emplace(system.next_handle, System::OpenFile{open_path(path, flags), path.as<std::string>()});
  return system.next_handle++;
}

/// Reads up to `limit` bytes, stopping early only at the end, or when a pipe has no more for now and that is `enough`.
Value read_bytes(const System& system, int descriptor, size_t limit, bool short_is_enough) {
  std::string data;
  while (data.size() < limit) {
    const size_t before = data.size();
    const size_t wanted = std::min(limit - before, kReadBlock);
    data.resize(before + wanted);
    const ssize_t count = ::read(descriptor, data.data() + before, wanted);
    data.resize(before + std::max<ssize_t>(count, 0));
    if (count < 0 && errno == EINTR && !(system.is_interrupted && system.is_interrupted())) continue;
    if (checked(count) == 0 || (short_is_enough && static_cast<size_t>(count) < wanted)) break;
  }
  return Value::Bytes{std::move(data)};
}

Value write_bytes(const System& system, int descriptor, const Value& data) {
  std::string_view bytes = data.as<Value::Bytes>().data;
  if (const std::error_code error = write_fully(descriptor, bytes, system.is_interrupted)) throw OsError{error.value()};
  return {};
}

int64_t nanoseconds(const timespec& time) {
  constexpr int64_t kPerSecond = 1'000'000'000;
  return std::clamp<int64_t>(time.tv_sec, INT64_MIN / kPerSecond, INT64_MAX / kPerSecond - 1) * kPerSecond +
         time.tv_nsec;
}

Value status(System&, const Arguments& arguments) {
  struct stat info {};
  checked(::fstatat(AT_FDCWD, path_of(arguments[0]), &info, arguments[1].as<bool>() ? 0 : AT_SYMLINK_NOFOLLOW));
  return Value::List{info.st_mode,
                     info.st_size,
                     nanoseconds(info.st_mtim),
                     nanoseconds(info.st_atim),
                     nanoseconds(info.st_ctim),
                     static_cast<int64_t>(info.st_dev),
                     static_cast<int64_t>(info.st_ino)};
}

Value list_folder(System&, const Arguments& arguments) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path_of(arguments[0]))) {
    names.push_back(incnsem::decode_lossy(entry.path().filename().native()));
  }
  std::ranges::sort(names);
  return Value::List(names.begin(), names.end());
}

Value disk_usage(System&, const Arguments& arguments) {
  struct statvfs info {};
  checked(::statvfs(path_of(arguments[0]), &info));
  const auto bytes = [&](fsblkcnt_t blocks) { return static_cast<int64_t>(blocks * info.f_frsize); };
  return Value::List{bytes(info.f_blocks), bytes(info.f_blocks - info.f_bfree), bytes(info.f_bavail)};
}

Value make_temporary(System& system, const Arguments& arguments) {
  const std::string prefix = path_of(arguments[1]);
  const std::string suffix = path_of(arguments[2]);
  // Either could otherwise lead out of the folder, which is all that the grant was checked against.
  if ((prefix + suffix).find('/') != std::string::npos) throw OsError{EINVAL};
  std::string path = fs::path(path_of(arguments[0])) / (prefix + "XXXXXX" + suffix);
  const Descriptor placeholder(::mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC));
  if (arguments[3].as<bool>()) {
    checked(::unlink(path.c_str()));
    checked(::mkdir(path.c_str(), S_IRWXU));
  }
  system.temporaries.paths.insert(path);
  return path;
}

Value forget_temporary(System& system, const Arguments& arguments) {
  system.temporaries.paths.erase(arguments[0].as<std::string>());
  return {};
}

Value set_times(System&, const Arguments& arguments) {
  const auto time_of = [](const Value& nanoseconds) {
    const auto [seconds, rest] = std::div(nanoseconds.as_int(), int64_t{std::nano::den});
    return rest < 0 ? timespec{seconds - 1, rest + std::nano::den} : timespec{seconds, rest};
  };
  const timespec times[] = {time_of(arguments[1]), time_of(arguments[2])};
  return done(::utimensat(AT_FDCWD, path_of(arguments[0]), times, 0));
}

Value open_to_write(System& system, const Arguments& arguments) {
  const int64_t wanted = arguments[1].as_int();
  int flags = (wanted & Read) != 0 ? O_RDWR : O_WRONLY;
  for (const auto& [ours, systems] :
       {std::pair{Create, O_CREAT}, {Exclusive, O_CREAT | O_EXCL}, {Truncate, O_TRUNC}, {Append, O_APPEND}}) {
    if ((wanted & ours) != 0) flags |= systems;
  }
  return keep_open(system, arguments[0], flags);
}

Value read_open(System& system, const Arguments& arguments) {
  const int64_t size = arguments[1].as_int();
  return read_bytes(system, descriptor_of(system, arguments[0]), size < 0 ? SIZE_MAX : size, size >= 0);
}

Value seek(System& system, const Arguments& arguments) {
  const int64_t whence = arguments[2].as_int();
  if (whence < SEEK_SET || whence > SEEK_END) throw OsError{EINVAL};
  return checked(::lseek(descriptor_of(system, arguments[0]), arguments[1].as_int(), static_cast<int>(whence)));
}

Value lock(System& system, const Arguments& arguments) {
  const int how = (arguments[1].as<bool>() ? LOCK_EX : LOCK_SH) | (arguments[2].as<bool>() ? 0 : LOCK_NB);
  const int result = ::flock(descriptor_of(system, arguments[0]), how);
  return !(result < 0 && errno == EWOULDBLOCK) && checked(result) == 0;
}

Value close_open(System& system, const Arguments& arguments) {
  if (system.files.erase(arguments[0].as_int()) == 0) throw OsError{EBADF};
  return {};
}

constexpr std::string_view kRead = "host.fs.read";
constexpr std::string_view kWrite = "host.fs.write";

// Opening a file is what needs the grant. Only reading and writing through the handle leave receipts of their own.
constexpr SystemOperation kOperations[] = {
    {"fs.read", kRead, "p", true,
     [](System& s, const Arguments& a) { return read_bytes(s, open_path(a[0], O_RDONLY).get(), SIZE_MAX, false); }},
    {"fs.stat", kRead, "sb", false, status},
    {"fs.list", kRead, "p", false, list_folder},
    {"fs.resolve", kRead, "p", false,
     [](System&, const Arguments& a) { return text_of(fs::canonical(path_of(a[0]))); }},
    {"fs.read_link", kRead, "l", false,
     [](System&, const Arguments& a) { return text_of(fs::read_symlink(path_of(a[0]))); }},
    {"fs.disk_usage", kRead, "p", false, disk_usage},
    {"fs.open_to_read", kRead, "p", false, [](System& s, const Arguments& a) { return keep_open(s, a[0], O_RDONLY); }},
    {"fs.write", kWrite, "pd", false,
     [](System& s, const Arguments& a) {
       return write_bytes(s, open_path(a[0], O_WRONLY | O_CREAT | O_TRUNC).get(), a[1]);
     }},
    {"fs.make_dir", kWrite, "l", false,
     [](System&, const Arguments& a) { return done(::mkdir(path_of(a[0]), kNewFolderMode)); }},
    {"fs.make_temporary", kWrite, "pttb", false, make_temporary},
    {"fs.forget_temporary", "", "t", false, forget_temporary},
    {"fs.remove_file", kWrite, "l", false, [](System&, const Arguments& a) { return done(::unlink(path_of(a[0]))); }},
    {"fs.remove_dir", kWrite, "l", false, [](System&, const Arguments& a) { return done(::rmdir(path_of(a[0]))); }},
    {"fs.rename", kWrite, "ll", false,
     [](System&, const Arguments& a) { return done(::rename(path_of(a[0]), path_of(a[1]))); }},
    {"fs.symlink", kWrite, "tl", false,
     [](System&, const Arguments& a) { return done(::symlink(path_of(a[0]), path_of(a[1]))); }},
    {"fs.hard_link", kWrite, "ll", false,
     [](System&, const Arguments& a) { return done(::linkat(AT_FDCWD, path_of(a[0]), AT_FDCWD, path_of(a[1]), 0)); }},
    {"fs.set_mode", kWrite, "pi", false,
     [](System&, const Arguments& a) { return done(::chmod(path_of(a[0]), a[1].as_int() & ACCESSPERMS)); }},
    {"fs.touch", kWrite, "p", false,
     [](System&, const Arguments& a) { return done(::utimensat(AT_FDCWD, path_of(a[0]), nullptr, 0)); }},
    {"fs.set_times", kWrite, "pii", false, set_times},
    {"fs.open_to_write", kWrite, "pi", false, open_to_write},
    {"file.read", kRead, "hi", true, read_open},
    {"file.write", kWrite, "hd", false,
     [](System& s, const Arguments& a) { return write_bytes(s, descriptor_of(s, a[0]), a[1]); }},
    {"file.seek", "", "hii", false, seek},
    {"file.sync", "", "h", false, [](System& s, const Arguments& a) { return done(::fsync(descriptor_of(s, a[0]))); }},
    {"file.lock", "", "hbb", false, lock},
    {"file.close", "", "h", false, close_open},
};

}  // namespace

Descriptor::Descriptor(int number) : number_(checked(number)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Temporaries::~Temporaries() {
  std::error_code ignored;
  for (const std::string& path : paths) fs::remove_all(path, ignored);
}

std::span<const SystemOperation> file_operations() { return kOperations; }

}  // namespace incan::vm
