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

    def with_item(self, value: int) -> Box:
        return Box(items=self.items + [value], count=self.count + 1)

    def replace(mut self, turns: int) -> None:
        self.items = lengthened(self.items, turns)
        if turns > 0:
            self.replace(turns - 1)

model Page:
    text: str

model Tree:
    items: list[int]
    below: Option[Tree]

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

def lengthened(items: list[int], turns: int) -> list[int]:
    mut more = items
    if len(more) > 0 and turns > 0:
        more.append(turns)
        return lengthened(more, turns - 1)
    return more

def deepened(tree: Option[Tree]) -> Tree:
    if let Some(found) = tree:
        mut changed = found
        changed.items.append(0)
        changed.below = Some(deepened(changed.below))
        return changed
    return Tree(items=[], below=None)

def long_text() -> str:
    mut text = "x"
    for _ in range(10):
        text += text
    piece = text
    for _ in range(7_000):
        text += piece
    return text

def main() -> None:
    {}
    for i in range(3):
        {}
    println("done")
)";

/// The statements of a turn are parted by `;`.
Compiled compile(std::string_view start, std::string turn) {
  for (size_t at = turn.find("; "); at != std::string::npos; at = turn.find("; ")) turn.replace(at, 2, "\n        ");
  return Compiled(fmt::format(kProgram, start, turn));
}

bool runs_out(const Compiled& compiled) {
  std::string output = compiled.run(kRoomForOneList);
  CHECK((output == "done\n" || output.find("memory") != std::string::npos));
  return output != "done\n";
}

/// It must not depend on the optimiser.
bool copies(std::string_view start, std::string turn) {
  Compiled compiled = compile(start, std::move(turn));
  bool plain = runs_out(compiled);
  CHECK(runs_out(compiled.optimize()) == plain);
  return plain;
}

bool optimizer_saves_copy(std::string_view start, std::string turn) {
  Compiled compiled = compile(start, std::move(turn));
  return runs_out(compiled) && !runs_out(compiled.optimize());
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
  CHECK_FALSE(copies("mut items = large()", "items = [*items, i]"));
  CHECK_FALSE(copies("KEPT = large()", "KEPT += [len(KEPT)]"));
  CHECK_FALSE(copies("mut grid = [large()]", "for row in grid:;     row.append(len(grid))"));
}

TEST_CASE("a list moves through a call and back") {
  CHECK_FALSE(copies("mut pair = (large(), 0)", "pair = pushed(pair.0, i)"));
  CHECK_FALSE(copies("mut items = large()", "items, _ = pushed(items, i)"));
}

TEST_CASE("a string grows where it lies") {
  CHECK(copies("mut text = long_text()", R"(old = text; text += "x"; assert len(old) < len(text))"));
  CHECK_FALSE(copies("mut text = long_text()", "text += str(i)"));
  CHECK_FALSE(copies("mut text = long_text()", R"(text = f"{text}{i},")"));
  CHECK_FALSE(copies("mut page = Page(text=long_text())", "page.text = page.text + str(i)"));
  CHECK_FALSE(copies("mut table = {0: long_text()}", "table[0] += str(i)"));
  CHECK(optimizer_saves_copy("mut table = {0: long_text()}", R"(table[0] = table.get(0, "") + str(i))"));
}

TEST_CASE("a part is taken out, changed and put back without a copy") {
  constexpr std::string_view kBox = "mut box = Box(items=large(), count=0)";
  CHECK(optimizer_saves_copy(kBox, "box.items = lengthened(box.items, 2)"));
  CHECK(optimizer_saves_copy(kBox, "box.replace(2)"));
  CHECK(optimizer_saves_copy(kBox, "box = box.with_item(i)"));
  CHECK(optimizer_saves_copy(kBox, "mut items = box.items; items[i] = 7; box.count += 1; box.items = items"));
  CHECK(optimizer_saves_copy("mut grid = [large()]", "mut row = grid[0]; row[i] = len(grid); grid[0] = row"));
  CHECK(optimizer_saves_copy("mut boxes = [Box(items=large(), count=0)]",
                             "mut box = boxes[0]; box.add(i); boxes[0] = box"));
  CHECK(optimizer_saves_copy("mut tree = Tree(items=[], below=Some(Tree(items=large(), below=None)))",
                             "tree = deepened(Some(tree))"));
}

TEST_CASE("a dict's value is looked up, changed and stored without a copy") {
  constexpr std::string_view kTable = "mut table = {0: large()}";
  CHECK(optimizer_saves_copy(kTable, "table[0] = table.get(0, []) + [i]"));
  CHECK(optimizer_saves_copy(kTable, "mut row = table[0]; row[i] = 7; table[0] = row"));
  CHECK(optimizer_saves_copy(kTable, "mut row = table.get(0).unwrap_or([]); row.append(i); table[0] = row"));
  CHECK(optimizer_saves_copy(kTable,
                             "match table.get(0):;     Some(old) => table[0] = old + [i];     None => table[0] = [i]"));
  CHECK(optimizer_saves_copy(R"(mut table = {"k0": large()})", R"(table[f"k{i}"] = table.get(f"k{i}", []) + [i])"));
}

}  // namespace
}  // namespace incan::test
