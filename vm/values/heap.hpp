#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "vm/values/objects.hpp"

namespace incan::vm {

constexpr std::string_view kOutOfMemoryMessage = "MemoryError: out of memory";

/// One machine's allocator: free lists by size class for small blocks, and `malloc` for the rest. Its destructor
/// returns every block, whether freed or not.
class Heap {
 public:
  static constexpr size_t kGranule = 16;
  /// Too few bytes to hold 2^32 pointers, so that a count fits 32 bits.
  static constexpr size_t kMaxBytes = size_t{24} << 30;

  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  static constexpr size_t rounded(size_t bytes) { return (bytes + kGranule - 1) & ~(kGranule - 1); }

  void* allocate(size_t bytes) {
    ++live_blocks_;
    if (bytes > kMaxSmall) [[unlikely]]
      return allocate_large(bytes);
    FreeBlock*& head = free_[rounded(bytes) / kGranule];
    FreeBlock* block = head;
    if (block == nullptr) [[unlikely]]
      return carve(rounded(bytes));
    head = block->next;
    return block;
  }

  void free(void* block, size_t bytes) {
    --live_blocks_;
    if (bytes > kMaxSmall) [[unlikely]]
      return free_large(block);
    FreeBlock*& head = free_[rounded(bytes) / kGranule];
    head = new (block) FreeBlock{head};
  }

  void* grow(void* block, size_t bytes, size_t new_bytes);
  /// Sets a lower limit than kMaxBytes.
  void limit(size_t bytes) { max_bytes_ = std::min(bytes, kMaxBytes); }
  /// Raises unless there is room for so many items of a size. Gives their bytes.
  size_t require(size_t count, size_t size) const {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > max_bytes_) refuse();
    return bytes;
  }
  /// Counts memory against the limit.
  void charge(size_t bytes);
  size_t live_blocks() const { return live_blocks_; }

 private:
#if defined(__SANITIZE_ADDRESS__) || defined(INCAN_VM_SANITIZED)
  static constexpr size_t kMaxSmall = 0;  // Pooling would hide errors from the sanitizer.
#else
  static constexpr size_t kMaxSmall = 512;
#endif
  static constexpr size_t kChunkBytes = 64 << 10;

  struct FreeBlock {
    FreeBlock* next;
  };
  /// Heads each block from `malloc`, linking them in a ring.
  struct alignas(kGranule) LargeBlock {
    LargeBlock* previous;
    LargeBlock* next;
    size_t bytes;
  };

  void* carve(size_t bytes);
  void* allocate_large(size_t bytes);
  void free_large(void* block);
  [[noreturn]] void refuse() const;

  std::array<FreeBlock*, kMaxSmall / kGranule + 1> free_{};
  size_t live_blocks_ = 0;
  Address chunk_ = nullptr;
  size_t chunk_left_ = 0;
  size_t total_bytes_ = 0;
  size_t max_bytes_ = kMaxBytes;
  LargeBlock ring_{&ring_, &ring_, 0};
};

[[noreturn]] inline void raise_out_of_memory() { raise(kOutOfMemoryMessage, Raised::Kind::Exhausted); }

}  // namespace incan::vm
