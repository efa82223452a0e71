#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// How values lie in memory. A value is a run of words with no tag. Integers are extended to a whole word, an `f32` is
// kept as a double, and anything on the heap is one pointer, never null, to a counted Object.
namespace incan::vm {

static_assert(sizeof(void*) == 8 && std::endian::native == std::endian::little, "the VM needs 64-bit little-endian");

using Word = uint64_t;
/// The first byte of a value, or of a frame's registers.
using Address = std::byte*;
/// A size or distance in bytes.
using Offset = int32_t;

constexpr Offset kWord = sizeof(Word);

template <class T>
[[gnu::always_inline]] inline T& at(Address base, ptrdiff_t offset = 0) {
  return *reinterpret_cast<T*>(base + offset);
}

/// For values that need more alignment than a word has.
template <class T>
T load(Address from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(Address to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

/// Values are short and were just written word by word, which a `memcpy` with wider loads would stall on.
[[gnu::always_inline]] inline void copy_words(Address to, Address from, ptrdiff_t bytes) {
  for (ptrdiff_t offset = 0; offset < bytes; offset += kWord) {
    Word word = at<Word>(from, offset);
    asm("" : "+r"(word));
    at<Word>(to, offset) = word;
  }
}

/// What follows a header on the heap.
template <class Header>
[[gnu::always_inline]] inline Address contents(const Header* header) {
  return reinterpret_cast<Address>(const_cast<Header*>(header) + 1);
}

/// Alone, it heads the box of a recursive record or enum.
struct Object {
  uint32_t count;  ///< It cannot overflow, since the heap is too small to hold that many pointers.
  uint32_t type;
};

/// Followed by the byte offset of every `kSpacing`th scalar of a string, as far as it has been indexed.
struct ScalarIndex {
  static constexpr size_t kSpacing = 8;
  uint32_t size;
  uint32_t capacity;

  uint32_t* offsets() const { return reinterpret_cast<uint32_t*>(contents(this)); }
  static size_t bytes_for(size_t capacity) { return sizeof(ScalarIndex) + capacity * sizeof(uint32_t); }
};

/// Followed by UTF-8.
struct String : Object {
  uint32_t size;
  uint32_t capacity;
  uint32_t scalars;
  uint32_t hash;       ///< Zero until it is needed.
  ScalarIndex* index;  ///< Null until long non-ASCII text is indexed.

  char* data() const { return reinterpret_cast<char*>(contents(this)); }
  std::string_view view() const { return {data(), size}; }
  bool is_ascii() const { return size == scalars; }
};

/// A list is followed by its elements. A dict is followed by its entries (a hash unless the key is its own, key, value)
/// in insertion order, and then by a table of `2 * capacity` entry numbers.
struct Collection : Object {
  uint64_t size;
  uint64_t capacity;
};
struct List : Collection {};
struct Dict : Collection {};

// Where threaded code finds `String::scalars`, and the `size` of a String or a Collection.
constexpr Offset kScalarsOffset = sizeof(Object) + 2 * sizeof(uint32_t);
constexpr Offset kSizeOffset = sizeof(Object);

/// A cell or a generator. Copies of these see each other's changes, so they alone can come to hold themselves. The
/// store links them in a ring, to empty them at the end.
struct Shared : Object {
  Shared* previous;
  Shared* next;
};

/// Followed by its content.
struct Cell : Shared {
  Cell* heir;  ///< If not null, a counted cell to whose list the content goes when this one is freed.
  bool full;
};

struct Routine;
struct Op;

/// Followed by the captures.
struct Closure : Object {
  Routine* routine;
};

/// Lies just below each frame's registers.
struct FrameLink {
  const Op* call;  ///< The call or `next` that is waiting for this frame.
  Address caller;
};

/// Followed by the registers of its frame, which runs in place.
struct Generator : Shared {
  Routine* routine;
  const Op* resume;   ///< Null while it runs.
  Address stack_top;  ///< Where the frames of its calls may start.
  FrameLink link;
};

[[gnu::always_inline]] inline FrameLink& link_of(Address frame) { return reinterpret_cast<FrameLink*>(frame)[-1]; }
[[gnu::always_inline]] inline Generator& generator_of(Address frame) { return reinterpret_cast<Generator*>(frame)[-1]; }

/// An Incan failure, thrown from a handler to the machine, which unwinds the program's frames.
struct Raised {
  enum class Kind : uint8_t {
    Catchable,
    Stream,
    Exhausted,    ///< Memory ran out halfway through some operation, so no count can be trusted.
    MemoryLimit,  ///< As Exhausted, but by the host's limit.
    StepLimit,
    TimeLimit,
    MissingHost,
    Denied,
    Provider,
    Stopped,  ///< By a watcher.
  };
  std::string message;
  Kind kind = Kind::Catchable;
};

[[noreturn, gnu::cold]] void raise(std::string_view message, Raised::Kind kind = Raised::Kind::Catchable);

}  // namespace incan::vm
