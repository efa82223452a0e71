#include <doctest/doctest.h>

#include "test/unit/lower/pipeline.hpp"

namespace incan::test {
namespace {

TEST_CASE("a marked parameter is the caller's place, and an overlapping argument is a copy") {
  CHECK(output_of(R"(
def double(mut xs: list[int], more: list[int]) -> None:
    xs.append(0)
    xs.extend(more)

def peek(mut xs: list[int]) -> int:
    return len(xs)

def main() -> None:
    mut xs = [1]
    double(xs, xs)
    fixed = [5, 6]
    println(xs, peek(fixed))
)") == "[1, 0, 1] 2\n");
}

TEST_CASE("writes go along the whole path, and only a final key is inserted") {
  CHECK(output_of(R"(
def main() -> None:
    mut table = {"a": [1]}
    before = table
    table["a"].append(2)
    table["a"][0] += 5
    table["b"] = table["a"]
    println(before, table)
    table["c"].append(3)
)") == "{\"a\": [1]} {\"a\": [6, 2], \"b\": [6, 2]}\nKeyError: 'c' not found in dict\nmain:9:5\n");
}

TEST_CASE("loop variables are views") {
  CHECK(output_of(R"(
def main() -> None:
    mut grid = [[1], [2]]
    old = grid
    for i, row in enumerate(grid):
        row.append(i)
    for pair in zip(grid, [7, 8, 9]):
        pair.0.append(pair.1)
    mut table = {"k": [[0]]}
    for rows in table.values():
        for row in rows:
            row[0] = 4
    println(grid, old, table)
)") == "[[1, 0, 7], [2, 1, 8]] [[1], [2]] {\"k\": [[4]]}\n");
}

TEST_CASE("a view keeps its place when the index variable changes, in whichever alternative matched") {
  CHECK(output_of(R"(
enum Side:
    Left(list[int])
    Right(int, list[int])

def main() -> None:
    mut sides = [Side.Left([1]), Side.Right(0, [2])]
    mut at = 0
    while at < 2:
        match sides[at]:
            case Side.Left(items) | Side.Right(_, items):
                at += 1
                items.append(at)
    println(sides)
)") == "[Left([1, 1]), Right(0, [2, 2])]\n");
}

TEST_CASE("a loop over a list that its body changes sees the list as it was") {
  CHECK(output_of(R"(
def main() -> None:
    mut xs = [1, 2]
    for x in xs:
        xs[1] = 9
        xs.append(x)
    println(xs)
)") == "[1, 9, 1, 2]\n");
}

TEST_CASE("an alias shares its static until it is reassigned") {
  CHECK(output_of(R"(
static ITEMS: list[int] = []

def main() -> None:
    always = ITEMS
    mut sometimes = ITEMS
    for n in range(4):
        sometimes.append(n)
        if n == 1:
            sometimes = [len(sometimes)]
    always.append(9)
    println(ITEMS, always, sometimes)
)") == "[0, 1, 9] [0, 1, 9] [2, 2, 3]\n");
}

TEST_CASE("closures and generator expressions capture copies") {
  CHECK(output_of(R"(
def main() -> None:
    mut xs = [1]
    mut n = 10
    size = (extra) => len(xs) + n + extra
    scaled = (x * n for x in xs)
    xs.append(2)
    n = 20
    println(size(100), scaled.collect())
)") == "111 [10]\n");
}

TEST_CASE("the call in `assert raises` changes variables") {
  CHECK(output_of(R"(
def drain(mut xs: list[int], count: int) -> None:
    for _ in range(count):
        xs.pop()

def main() -> None:
    mut xs = [1, 2]
    assert drain(xs, 3) raises IndexError
    println(xs)
)") == "[]\n");
}

}  // namespace
}  // namespace incan::test
