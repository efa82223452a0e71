#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the string operations mean, for the compiler and the VM alike. They follow Rust's `str`. Views in results point
// into `text`. Case mapping and Debug quoting are in receipts/support/unicode.hpp.
namespace incan::incnsem {

std::string_view strip(std::string_view text);
/// An empty separator matches before every scalar and at the end: "ab" gives "", "a", "b", "".
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::vector<std::string_view> split_whitespace(std::string_view text);
/// An empty `from` matches as an empty separator does.
std::string replace(std::string_view text, std::string_view from, std::string_view to);
/// Replaces each malformed sequence by U+FFFD.
std::string decode_lossy(std::string_view bytes);

/// Nothing unless a scalar starts at that byte.
std::optional<std::string_view> scalar_at_byte(std::string_view text, int64_t offset);

}  // namespace incan::incnsem
