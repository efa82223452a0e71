#include "vm/values/heap.hpp"

#include <cstdlib>
#include <utility>

namespace incan::vm {

void raise(std::string_view message, Raised::Kind kind) { throw Raised{std::string(message), kind}; }

Heap::~Heap() {
  for (LargeBlock* block = ring_.next; block != &ring_;) std::free(std::exchange(block, block->next));
}

void* Heap::grow(void* block, size_t bytes, size_t new_bytes) {
  if (bytes <= kMaxSmall) {
    void* grown = std::memcpy(allocate(new_bytes), block, bytes);
    free(block, bytes);
    return grown;
  }
  charge(new_bytes - bytes);
  auto* header =
      static_cast<LargeBlock*>(std::realloc(static_cast<LargeBlock*>(block) - 1, sizeof(LargeBlock) + new_bytes));
  if (header == nullptr) raise_out_of_memory();
  header->bytes += new_bytes - bytes;
  header->previous->next = header->next->previous = header;
  return header + 1;
}

void* Heap::carve(size_t bytes) {
  if (chunk_left_ < bytes) {
    chunk_ = static_cast<Address>(allocate_large(kChunkBytes));
    chunk_left_ = kChunkBytes;
  }
  chunk_left_ -= bytes;
  return std::exchange(chunk_, chunk_ + bytes);
}

void* Heap::allocate_large(size_t bytes) {
  charge(bytes);
  void* memory = std::malloc(sizeof(LargeBlock) + bytes);
  if (memory == nullptr) raise_out_of_memory();
  auto* header = new (memory) LargeBlock{&ring_, ring_.next, bytes};
  header->previous->next = header->next->previous = header;
  return header + 1;
}

void Heap::free_large(void* block) {
  LargeBlock* header = static_cast<LargeBlock*>(block) - 1;
  header->previous->next = header->next;
  header->next->previous = header->previous;
  total_bytes_ -= header->bytes;
  std::free(header);
}

void Heap::charge(size_t bytes) {
  if (bytes > max_bytes_ - total_bytes_) refuse();
  total_bytes_ += bytes;
}

void Heap::refuse() const {
  if (max_bytes_ == kMaxBytes) raise_out_of_memory();
  raise("the program reached its memory limit of " + std::to_string(max_bytes_) + " bytes", Raised::Kind::MemoryLimit);
}

}  // namespace incan::vm
