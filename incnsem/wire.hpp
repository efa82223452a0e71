#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "receipts/support/id.hpp"
#include "receipts/support/int128.hpp"

// The primitives of the encoding. Numbers are LEB128, zigzagged if signed; an id is its index plus one, or zero for
// none; text follows its length; a float is eight little-endian bytes.
namespace incan::incnsem {

class WireWriter {
 public:
  void number(UInt128 value);
  void signed_number(Int128 value) { number(static_cast<UInt128>(value) << 1 ^ static_cast<UInt128>(value >> 127)); }
  void real(double value);
  void text(std::string_view value);
  void raw(std::string_view bytes) { bytes_ += bytes; }
  template <class Tag>
  void id(Id<Tag> value) {
    number(value ? value.index + 1 : 0);
  }
  template <class Items, class Write>
  void list(const Items& items, Write write) {
    number(items.size());
    for (const auto& item : items) write(item);
  }

  std::string take() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Every read is checked, and throws DecodeError.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes), size_(bytes.size()) {}

  UInt128 wide_number();
  uint32_t number(uint32_t max = UINT32_MAX);
  Int128 signed_number();
  bool flag() { return number(1) != 0; }
  double real();
  std::string text() { return std::string(take(count())); }
  template <class IdType>
  IdType id() {
    const uint32_t value = number();
    return value == 0 ? IdType() : IdType(value - 1);
  }
  template <class Enum>
  Enum choice(Enum last) {
    return static_cast<Enum>(number(static_cast<uint32_t>(last)));
  }
  /// The length of a list. Each item takes a byte at least, which bounds what a false length can allocate.
  size_t count();
  template <class Items, class Read>
  void list(Items& items, Read read) {
    for (size_t left = count(); left > 0; --left) items.push_back(read());
  }

  std::string_view take(size_t length);
  size_t offset() const { return size_ - rest_.size(); }
  bool at_end() const { return rest_.empty(); }
  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  std::string_view rest_;
  size_t size_;
};

}  // namespace incan::incnsem
