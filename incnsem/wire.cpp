#include "incnsem/wire.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>

#include "incnsem/encoding.hpp"

namespace incan::incnsem {
namespace {

constexpr unsigned kDigitBits = 7;
constexpr unsigned kMore = 1U << kDigitBits;

}  // namespace

void WireWriter::number(UInt128 value) {
  for (; value >= kMore; value >>= kDigitBits) bytes_ += static_cast<char>(value % kMore | kMore);
  bytes_ += static_cast<char>(value);
}

void WireWriter::real(double value) {
  std::array<unsigned char, sizeof(double)> field{};
  boost::endian::store_little_u64(field.data(), std::bit_cast<uint64_t>(value));
  bytes_.append(field.begin(), field.end());
}

void WireWriter::text(std::string_view value) {
  number(value.size());
  bytes_ += value;
}

UInt128 WireReader::wide_number() {
  UInt128 value = 0;
  for (unsigned shift = 0;; shift += kDigitBits) {
    const auto byte = static_cast<unsigned char>(take(1)[0]);
    const UInt128 digit = byte % kMore;
    if (shift >= 128 || digit << shift >> shift != digit) refuse("a number is too large");
    if (byte == 0 && shift > 0) refuse("a number is padded");
    value |= digit << shift;
    if (byte < kMore) return value;
  }
}

uint32_t WireReader::number(uint32_t max) {
  const UInt128 value = wide_number();
  if (value > max) refuse("a number is out of range");
  return static_cast<uint32_t>(value);
}

Int128 WireReader::signed_number() {
  const UInt128 value = wide_number();
  return static_cast<Int128>(value >> 1 ^ -(value & 1));
}

double WireReader::real() {
  const std::string_view field = take(sizeof(double));
  return std::bit_cast<double>(boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(field.data())));
}

size_t WireReader::count() {
  const uint32_t value = number();
  if (value > rest_.size()) refuse("the data ends early");
  return value;
}

void WireReader::refuse(std::string_view reason) const {
  throw DecodeError(fmt::format("{}, at byte {}", reason, offset()));
}

std::string_view WireReader::take(size_t length) {
  if (length > rest_.size()) refuse("the data ends early");
  const std::string_view bytes = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return bytes;
}

}  // namespace incan::incnsem
