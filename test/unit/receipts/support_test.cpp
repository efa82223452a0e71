#include <doctest/doctest.h>
#include <sys/stat.h>

#include <vector>

#include "receipts/support/files.hpp"
#include "receipts/support/json_writer.hpp"
#include "receipts/support/sha256.hpp"
#include "test/unit/receipts/scratch_folder.hpp"

namespace incan {
namespace {

using testing::ScratchFolder;

std::string sample_json(JsonWriter::Style style) {
  JsonWriter json(style);
  json.begin_object().field("ok", true).field("name", "x").key("none").null();
  json.key("empty").begin_array().end_array().key("numbers").array(std::vector{1, -2});
  json.key("inner").begin_object().key("deep").begin_object().end_object().end_object();
  return json.end_object().text();
}

TEST_CASE("compact JSON has no spaces") {
  CHECK(sample_json(JsonWriter::Style::Compact) ==
        R"({"ok":true,"name":"x","none":null,"empty":[],"numbers":[1,-2],"inner":{"deep":{}}})");
}

TEST_CASE("pretty JSON indents by two") {
  CHECK(sample_json(JsonWriter::Style::Pretty) == R"({
  "ok": true,
  "name": "x",
  "none": null,
  "empty": [],
  "numbers": [
    1,
    -2
  ],
  "inner": {
    "deep": {}
  }
})");
}

TEST_CASE("JSON strings escape what they must, and are always UTF-8") {
  const auto quoted = [](std::string_view text) { return JsonWriter().value(text).text(); };
  CHECK(quoted("\"\\\b\f\n\r\t/") == R"("\"\\\b\f\n\r\t/")");
  CHECK(quoted(std::string_view("\0\x1b", 2)) == R"("\u0000\u001b")");
  CHECK(quoted("é😀") == "\"é😀\"");
  CHECK(quoted("a\xFF!") == "\"a\xEF\xBF\xBD!\"");
}

TEST_CASE("SHA-256 gives the published digests, whole or in pieces") {
  CHECK(sha256_hex("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(identity_of("abc") == "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  Sha256 hash;
  hash.update("a");
  CHECK(hash.hex() == sha256_hex("a"));
  hash.update("bc");
  CHECK(hash.hex() == sha256_hex("abc"));
}

TEST_CASE("an atomic write makes folders, replaces the content and leaves nothing else") {
  const ScratchFolder folder;
  write_file_atomically(folder / "a/b/file", std::string(200'000, 'x'));
  CHECK(read_file(folder / "a/b/file") == std::string(200'000, 'x'));
  write_file_atomically(folder / "file", "old");
  write_file_atomically(folder / "file", "new");
  CHECK(read_file(folder / "file") == "new");
  CHECK(folder.entry_count() == 2);
}

TEST_CASE("an atomic write takes the place of nothing but a regular file") {
  const ScratchFolder folder;
  REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  std::filesystem::create_symlink("pipe", folder / "link");
  CHECK_THROWS_AS(write_file_atomically(folder / "pipe", "x"), FileError);
  CHECK_THROWS_AS(write_file_atomically(folder / "link", "x"), FileError);
  CHECK_THROWS_AS(write_file_atomically(folder / "pipe/below", "x"), FileError);
  CHECK(std::filesystem::is_fifo(folder / "link"));
  CHECK(folder.entry_count() == 2);
}

TEST_CASE("a failed read names the file and the cause") {
  const ScratchFolder folder;
  const std::string message = "cannot read '" + folder / "absent" + "': No such file or directory";
  CHECK_THROWS_WITH_AS(read_file(folder / "absent"), message.c_str(), FileError);
  CHECK_THROWS_AS(read_file(folder.path()), FileError);
}

}  // namespace
}  // namespace incan
