// `operator new` for the executable. A large program's trees are millions of small blocks, and malloc took a third of
// the time to compile one. Here a small block comes from a free list of its size, or else from the end of a page that
// holds only that size. The libraries do not depend on this, so an embedder keeps its own allocator.
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

constexpr size_t kGranule = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kLargestBlock = 4000;
constexpr size_t kPageBytes = size_t{64} << 10;
static_assert(kLargestBlock / kGranule <= UINT8_MAX);
constexpr size_t kRegionBytes = size_t{512} << 20;
constexpr size_t kBytesBeforeHugePages = size_t{16} << 20;
/// Until then malloc serves, which keeps a small program's memory small.
constexpr size_t kBlocksBeforePooling = 100'000;

/// The address range that pooled blocks lie in. Pages are never given back.
class Region {
 public:
  bool holds(const void* block) const { return offset_of(block) < size_.load(std::memory_order_acquire); }
  size_t granules_of(const void* block) const { return granules_[offset_of(block) / kPageBytes]; }

  /// Null once the region is used up, or if the system has no room for it.
  std::byte* take_page(size_t granules) {
    static const bool is_reserved = reserve();
    const size_t page = next_page_++;
    if (!is_reserved || page >= granules_.size()) return nullptr;
    granules_[page] = granules;
    auto* memory = reinterpret_cast<std::byte*>(start_.load() + page * kPageBytes);
#ifdef MADV_POPULATE_WRITE
    madvise(memory, kPageBytes, MADV_POPULATE_WRITE);  // Cheaper than a fault for each 4 KiB, and harmless if it fails.
#endif
    return memory;
  }

 private:
  size_t offset_of(const void* block) const {
    return reinterpret_cast<uintptr_t>(block) - start_.load(std::memory_order_relaxed);
  }

  bool reserve() {
    void* memory =
        mmap(nullptr, kRegionBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return false;
#ifdef MADV_HUGEPAGE
    madvise(static_cast<std::byte*>(memory) + kBytesBeforeHugePages, kRegionBytes - kBytesBeforeHugePages,
            MADV_HUGEPAGE);
#endif
    start_ = reinterpret_cast<uintptr_t>(memory);
    size_ = kRegionBytes;
    return true;
  }

  std::atomic<uintptr_t> start_ = 0;
  std::atomic<size_t> size_ = 0;
  std::atomic<size_t> next_page_ = 0;
  std::array<uint8_t, kRegionBytes / kPageBytes> granules_{};  ///< The size of each page's blocks.
};

struct FreeBlock {
  FreeBlock* next;
};

struct SizeClass {
  FreeBlock* free = nullptr;
  std::byte* unused = nullptr;
  size_t unused_bytes = 0;
};

constinit Region region;
constinit thread_local std::array<SizeClass, kLargestBlock / kGranule + 1> size_classes{};
constinit thread_local size_t unpooled_blocks = 0;

[[gnu::noinline]] void* allocate_unpooled(size_t bytes) {
  void* block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

[[gnu::noinline]] void* allocate_from_new_page(size_t granules) {
  const size_t bytes = granules * kGranule;
  std::byte* page = ++unpooled_blocks > kBlocksBeforePooling ? region.take_page(granules) : nullptr;
  if (page == nullptr) return allocate_unpooled(bytes);
  size_classes[granules].unused = page + bytes;
  size_classes[granules].unused_bytes = kPageBytes - bytes;
  return page;
}

}  // namespace

void* operator new(size_t bytes) {
  if (bytes > kLargestBlock) return allocate_unpooled(bytes);
  const size_t granules = (bytes + (bytes == 0) + kGranule - 1) / kGranule;
  SizeClass& size = size_classes[granules];
  if (size.free != nullptr) return std::exchange(size.free, size.free->next);
  if (size.unused_bytes < granules * kGranule) return allocate_from_new_page(granules);
  size.unused_bytes -= granules * kGranule;
  return std::exchange(size.unused, size.unused + granules * kGranule);
}

void operator delete(void* block) noexcept {
  if (!region.holds(block)) return std::free(block);
  FreeBlock*& head = size_classes[region.granules_of(block)].free;
  head = new (block) FreeBlock{head};
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }
