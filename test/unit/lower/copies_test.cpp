#include <doctest/doctest.h>
#include <fmt/core.h>

#include "test/unit/lower/pipeline.hpp"

// A copy that the program did not ask for makes a loop quadratic. Each program here has room for its one large list but
// not for a second, so a single copy ends the run.
namespace incan::test {
namespace {

const vm::Options kRoomForOneList{.limits = {.memory_bytes = 12'000'000}};

constexpr std::string_view kProgram = R"(
class Box:
    pub items: list[int]
    pub count: int

    def add(mut self, value: int) -> None:
        self.items.append(value)

static KEPT: list[int] = []

def large() -> list[int]:
    mut items: list[int] = []
    items.reserve(1_000_100)
    for n in range(1_000_000):
        items.append(n)
    return items

def pushed(items: list[int], value: int) -> (list[int], int):
    mut more = items
    more.append(value)
    return (more, value)

def main() -> None:
    {}
    for i in range(3):
        {}
    println("done")
)";

/// Whether the statements, parted by `;`, copy the list. It must not depend on the optimiser.
bool copies(std::string_view start, std::string turn) {
  for (size_t at = turn.find("; "); at != std::string::npos; at = turn.find("; ")) turn.replace(at, 2, "\n        ");
  Compiled compiled(fmt::format(kProgram, start, turn));
  std::string output = compiled.run(kRoomForOneList);
  CHECK(compiled.optimize().run(kRoomForOneList) == output);
  CHECK((output == "done\n" || output.find("memory") != std::string::npos));
  return output != "done\n";
}

TEST_CASE("a list is copied when both copies are needed") {
  CHECK(copies("mut grid = [large()]", "row = grid[0]; grid[0][i] = 7; assert row[i] == i"));
}

TEST_CASE("a list that has just been read is written without a copy") {
  CHECK_FALSE(copies("mut grid = [large()]", "row = grid[0]; grid[0][i] = row[i + 1]"));
  CHECK_FALSE(copies("mut grid = [large()]", "row = grid[0]; grid[0].append(row[i])"));
  CHECK_FALSE(copies("mut boxes = [Box(items=large(), count=0)]", "box = boxes[0]; boxes[0].add(box.count)"));
  CHECK_FALSE(
      copies("mut table = {0: large()}", "if let Some(found) = table.get(0):;     table[0].append(len(found))"));
  CHECK_FALSE(copies("mut items = large()", "at = (n) => items[n]; items.append(at(i))"));
}

TEST_CASE("a list grows where it lies") {
  CHECK_FALSE(copies("mut table = {0: large()}", "table[0].append(table[0][i])"));
  CHECK_FALSE(copies("mut table = {0: large()}", "table[0] = table[0] + [i]"));
  CHECK_FALSE(copies("mut box = Box(items=large(), count=0)", "box.items = box.items + [i]"));
  CHECK_FALSE(copies("mut items = large()", "items = items + [i]"));
  CHECK_FALSE(copies("KEPT = large()", "KEPT += [len(KEPT)]"));
  CHECK_FALSE(copies("mut grid = [large()]", "for row in grid:;     row.append(len(grid))"));
}

TEST_CASE("a list moves through a call and back") {
  CHECK_FALSE(copies("mut pair = (large(), 0)", "pair = pushed(pair.0, i)"));
  CHECK_FALSE(copies("mut items = large()", "items, _ = pushed(items, i)"));
}

}  // namespace
}  // namespace incan::test
