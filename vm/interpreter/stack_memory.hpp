#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace incan::vm {

/// Address space for call frames, which costs no memory until it is used. It does not come from `new`, since a
/// sanitizer would mark every byte of that.
class StackMemory {
 public:
  /// Takes as much as the system grants, between the two sizes.
  StackMemory(size_t least, size_t most) {
    for (size_ = most; size_ >= least; size_ /= 2) {
      data_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (data_ != MAP_FAILED) return;
    }
    throw std::bad_alloc();
  }
  StackMemory(const StackMemory&) = delete;
  StackMemory& operator=(const StackMemory&) = delete;
  ~StackMemory() { munmap(data_, size_); }

  std::byte* data() const { return static_cast<std::byte*>(data_); }
  size_t size() const { return size_; }

 private:
  size_t size_ = 0;
  void* data_ = nullptr;
};

}  // namespace incan::vm
