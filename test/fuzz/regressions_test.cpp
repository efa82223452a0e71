#include <doctest/doctest.h>

#include <filesystem>

#include "receipts/support/files.hpp"
#include "test/fuzz/harness.hpp"

namespace incan::fuzz {
namespace {

TEST_CASE("each target survives the inputs that are kept for it") {
  CHECK(targets().size() == 6);
  for (const auto& entry : targets()) {
    for (const auto& file : std::filesystem::directory_iterator(INCAN_REGRESSIONS "/" + entry.first)) {
      CAPTURE(file.path());
      CHECK_NOTHROW(entry.second.run(read_file(file.path())));
    }
  }
}

}  // namespace
}  // namespace incan::fuzz
