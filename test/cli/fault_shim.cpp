// Preloaded into `incan` by test_faults.py, to meddle with the calls that change the file system. $FAULT is one of:
//   list          name each such call on stderr
//   kill N        the process is killed at call N, which if it is a write gets halfway
//   full N        the disk fills up at call N, likewise
//   unprivileged  root loses its right to ignore permissions
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

namespace {

void heed_permissions() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  if (syscall(SYS_capset, &header, none.data()) != 0) std::abort();
}

class Fault {
 public:
  Fault() {
    const char* setting = std::getenv("FAULT");
    std::istringstream(setting != nullptr ? setting : "") >> kind_ >> due_;
    unsetenv("LD_PRELOAD");  // Child processes are left alone.
    if (kind_ == "unprivileged") heed_permissions();
  }

  bool is_next() const { return calls_ == due_; }

  /// Counts a call, and says whether there is room for it.
  bool admits(const char* call, const char* path) {
    if (kind_ == "list") std::fprintf(stderr, "call %s %s\n", call, path);
    if (kind_ == "kill" && is_next()) std::raise(SIGKILL);
    const bool is_full = kind_ == "full" && calls_ >= due_;
    ++calls_;
    if (is_full) errno = ENOSPC;
    return !is_full;
  }

 private:
  std::string kind_;
  long due_ = -1;
  long calls_ = 0;
};

Fault fault;

template <class Function>
Function* real(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones.
extern "C" {

// Meson asks for 64-bit offsets, so this is the `open` that the project calls.
int open64(const char* path, int flags, ...) {
  if ((flags & O_CREAT) == 0) return openat(AT_FDCWD, path, flags);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return fault.admits("create", path) ? openat(AT_FDCWD, path, flags, mode) : -1;
}

ssize_t write(int descriptor, const void* bytes, size_t count) {
  // A sanitizer probes memory by writing it to a pipe.
  struct stat file {};
  if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
    if (fault.is_next()) real(write, "write")(descriptor, bytes, count / 2);
    if (!fault.admits("write", "")) return -1;
  }
  return real(write, "write")(descriptor, bytes, count);
}

int fsync(int /*descriptor*/) {
  return fault.admits("fsync", "") ? 0 : -1;
}  // No power is cut here, so none is needed.

int rename(const char* from, const char* to) noexcept {
  return fault.admits("rename", to) ? real(rename, "rename")(from, to) : -1;
}

int mkdir(const char* path, mode_t mode) noexcept {
  return fault.admits("mkdir", path) ? real(mkdir, "mkdir")(path, mode) : -1;
}

char* mkdtemp(char* path) noexcept { return fault.admits("mkdir", path) ? real(mkdtemp, "mkdtemp")(path) : nullptr; }

// Removing needs no room.
int unlink(const char* path) noexcept {
  fault.admits("unlink", path);
  return real(unlink, "unlink")(path);
}

int unlinkat(int folder, const char* path, int flags) noexcept {
  fault.admits("unlink", path);
  return real(unlinkat, "unlinkat")(folder, path, flags);
}

int remove(const char* path) noexcept {
  fault.admits("unlink", path);
  return real(remove, "remove")(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
