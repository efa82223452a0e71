#include "cli/driver/build.hpp"

#include <doctest/doctest.h>

#include "cli/driver/large_stack.hpp"
#include "receipts/receipt_reader.hpp"
#include "receipts/support/files.hpp"
#include "test/unit/receipts/scratch_folder.hpp"

namespace incan::driver {
namespace {

using Writes = std::vector<std::string>;

struct MemoryWriter final : vm::Writer {
  Writes writes;
  size_t capacity = SIZE_MAX;

  std::optional<std::string> write(std::string_view bytes) override {
    if (writes.size() == capacity) return "the writer is full";
    writes.emplace_back(bytes);
    return std::nullopt;
  }
};

struct Embedder {
  testing::ScratchFolder folder;
  MemoryWriter out;
  MemoryWriter err;

  bool build_body(const std::string& body) {
    write_file_atomically(folder / "main.incn", "def main() -> None:\n" + body);
    return build({.input = {folder / "main.incn"}, .backend = receipts::Backend::Replacement}, {out, err});
  }
  std::string receipt_path() const { return folder / ".incan/backend/receipt.json"; }
  std::string output_identity() const { return receipts::read_receipt(read_file(receipt_path())).output_identity; }
};

TEST_CASE_FIXTURE(Embedder, "a build writes each print, whole, through the writer that it was lent") {
  REQUIRE(build_body("    println(\"a\", 1)\n    print(\"b\")\n"));
  CHECK(out.writes == Writes{"a 1\n", "b\n"});
  CHECK(err.writes.empty());
}

TEST_CASE_FIXTURE(Embedder, "builds that share writers each have evidence of their own output only") {
  REQUIRE(build_body("    println(\"once\")\n"));
  const std::string first = output_identity();
  REQUIRE(build_body("    println(\"once\")\n"));
  CHECK(out.writes == Writes{"once\n", "once\n"});
  CHECK(output_identity() == first);
}

TEST_CASE_FIXTURE(Embedder, "a writer that refuses ends the build, and keeps what it had accepted") {
  out.capacity = 1;
  CHECK_FALSE(build_body("    println(\"kept\")\n    println(\"refused\")\n"));
  CHECK(out.writes == Writes{"kept\n"});
  REQUIRE(err.writes.size() == 1);
  CHECK(err.writes[0].starts_with("INCAN-R988-RUNTIME: "));
  CHECK(err.writes[0].find("the writer is full") != std::string::npos);
  CHECK_FALSE(std::filesystem::exists(receipt_path()));
}

int descend(int depth) {
  volatile char page[4096];
  page[0] = 1;
  return depth == 0 ? 0 : descend(depth - 1) + page[0];
}

TEST_CASE("the large stack holds far more than the usual 8 MiB, and hands back results and exceptions") {
  CHECK(on_large_stack([] { return descend(20'000); }) == 20'000);
  CHECK_THROWS_WITH_AS(on_large_stack([]() -> int { throw CommandError("no"); }), "no", CommandError);
}

}  // namespace
}  // namespace incan::driver
