#include <doctest/doctest.h>

#include "incnsem/string_rules.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::incnsem {
namespace {

using Pieces = std::vector<std::string_view>;
using namespace std::string_literals;

TEST_CASE("split, strip and replace follow Rust") {
  CHECK(split(",a,,b", ",") == Pieces{"", "a", "", "b"});
  CHECK(split("aaa", "aa") == Pieces{"", "a"});
  CHECK(split("", ",") == Pieces{""});
  CHECK(split("aé", "") == Pieces{"", "a", "é", ""});
  CHECK(split("", "") == Pieces{"", ""});
  CHECK(split_whitespace(" a\u2003b\n\tc ") == Pieces{"a", "b", "c"});
  CHECK(split_whitespace(" ").empty());
  CHECK(std::string(strip("\u00A0 a b\u3000\n")) == "a b");
  CHECK(std::string(strip("\x1F")) == "\x1F");
  CHECK(replace("aé", "", "-") == "-a-é-");
  CHECK(replace("banana", "ana", "") == "bna");
}

TEST_CASE("positions count scalars") {
  CHECK(count_scalars("aé€😀") == 4);
  CHECK(std::string(scalar_at_byte("aé€", 3).value_or("")) == "€");
  CHECK(!scalar_at_byte("aé€", 2));
  CHECK(!scalar_at_byte("aé€", -1));
}

TEST_CASE("malformed UTF-8 is found, and replaced a sequence at a time") {
  CHECK(valid_utf8_prefix("é\xC0\x80") == 2);
  CHECK(decode_lossy("a\xF0\x9F\x98z") == "a\uFFFDz");
  CHECK(decode_lossy("\xED\xA0\x80") == "\uFFFD\uFFFD\uFFFD");
  CHECK(decode_lossy("\xF4\x90") == "\uFFFD\uFFFD");
  std::string text;
  for (const char32_t scalar : {0x1F600, 0xD800, 0x110000}) append_utf8(text, scalar);
  CHECK(text == "😀\uFFFD\uFFFD");
}

TEST_CASE("case mapping has the special cases") {
  CHECK(to_upper("straße ﬁ ŉ ᾳ ẞ İ") == "STRASSE FI ʼN ΑΙ ẞ İ");
  CHECK(to_lower("ΟΔΟΣ Σ ΑΣ'Α Α.Σ") == "οδος σ ασ'α α.ς");
  CHECK(to_lower("İZ") == "i\u0307z");
}

TEST_CASE("debug quoting escapes what cannot be seen") {
  CHECK(debug_quote("\"\\\n\r\t\0'é😀"s) == R"("\"\\\n\r\t\0'é😀")");
  CHECK(debug_quote("\x1B\x7F\u00A0\u200Be\u0301") == R"("\u{1b}\u{7f}\u{a0}\u{200b}e\u{301}")");
  CHECK(debug_quote("👍🏽") == "\"👍🏽\"");
}

}  // namespace
}  // namespace incan::incnsem
