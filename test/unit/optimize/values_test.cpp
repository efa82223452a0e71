#include <doctest/doctest.h>

#include "test/unit/lower/pipeline.hpp"

namespace incan::test {
namespace {

/// The optimised statements of `f`. Handing it to a static keeps it from being inlined away.
std::string optimized(const std::string& source, const std::string& type = "(int) -> int") {
  return Compiled(source + "\nstatic KEPT: " + type + " = f\n\ndef main() -> None:\n    pass\n")
      .optimize()
      .statements("f");
}

TEST_CASE("constants are folded, with their statics and the branches that they decide") {
  CHECK(optimized(R"(
const SIZE: int = 6
const AREA: int = SIZE * SIZE

def f(n: int) -> int:
    if float(AREA) > 40.0 or "b" < "a":
        return 0
    return n + AREA // -5
)") == "% = add n, -8\nreturn %\n");
}

TEST_CASE("an operation that fails is neither folded nor removed") {
  CHECK(optimized(R"(
def f(n: int) -> int:
    zero = 0
    harmless = float(n) * 2.0 + float(n % 3)
    overflows = n * n
    return 1 // zero
)") == "overflows = multiply n, n\n% = floor_divide 1, 0\nreturn %\n");
}

TEST_CASE("a copy is not replaced once either side has changed, not even in a later turn") {
  CHECK(output_of(R"(
def main() -> None:
    mut xs = [1]
    mut a = 1
    ys = xs
    b = a
    for _ in range(2):
        println(ys, b)
        xs.append(2)
        a += 1
    mut c = 5
    if a > 2:
        c = 6
    println(c)
)") == "[1] 1\n[1] 1\n6\n");
}

TEST_CASE("a key is looked up once until the dict changes") {
  std::string text = optimized(R"(
def f(mut counts: dict[str, int], word: str) -> int:
    counts[word] = counts.get(word, 0) + 1
    return counts[word]
)",
                               "(mut dict[str, int], str) -> int");
  CHECK(occurrences(text, "$dict_find") == 2);
}

TEST_CASE("a key that is spelt out twice is looked up once, unless a part of it has changed") {
  auto lookups = [](const std::string& between) {
    return occurrences(optimized(R"(
def f(mut counts: dict[(int, str), int], mut names: list[str], n: int) -> None:
    count = counts.get((n, names[n]), 0)
    )" + between + R"(
    counts[(n, names[n])] = count + 1
)",
                                 "(mut dict[(int, str), int], mut list[str], int) -> None"),
                       "$dict_find");
  };
  CHECK(lookups("pass") == 1);
  CHECK(lookups("names.swap(0, n)") == 2);
}

TEST_CASE("the last arm of a branch is not nested if the others jump away") {
  CHECK(optimized(R"(
def f(n: int) -> int:
    if n < 0:
        return 0
    else:
        return n
)") == "% = less n, 0\nif %\nreturn 0\nreturn n\n");
}

TEST_CASE("a temporary that only carries a value to one other statement is removed") {
  CHECK(optimized(R"(
def f(pair: (list[int], int)) -> int:
    items = pair.0
    length = len(items)
    result = length
    return result
)",
                  "((list[int], int)) -> int") == "length = length borrow pair.0\nreturn length\n");
}

TEST_CASE("the least of a few values, and the order of two tuples, need neither a list nor a call") {
  std::string text = optimized(R"(
def f(n: int) -> int:
    if (n % 3, n) < (1, 7):
        return max([n, 4])
    return min([n, 9, -n])
)");
  CHECK(occurrences(text, "list") + occurrences(text, "call") + occurrences(text, "record") == 0);
}

TEST_CASE("a place is emptied while its copy is changed") {
  CHECK(optimized(R"(
def f(mut grid: list[list[int]], n: int) -> None:
    mut row = grid[n]
    row[n] = 1
    grid[n] = row
)",
                  "(mut list[list[int]], int) -> None") ==
        "% = clone grid[n]\n% = list\ngrid[n] = move %\nrow = move %\nrow[n] = 1\ngrid[n] = move row\nreturn None\n");
}

TEST_CASE("a place is not emptied if anything may look at it, or if nothing would be gained") {
  auto empties = [](const std::string& between) {
    return occurrences(optimized(R"(
def f(mut grid: list[list[int]], n: int, m: int) -> None:
    mut at = n
    mut row = grid[at]
    )" + between + R"(
    grid[at] = row
)",
                                 "(mut list[list[int]], int, int) -> None"),
                       "= list\n") > 0;
  };
  CHECK(empties("row.append(len(grid))"));
  CHECK(empties("for turn in range(m):\n        row.append(turn)"));
  CHECK_FALSE(empties("println(len(row))"));
  CHECK_FALSE(empties("row.append(grid[m][0])"));
  CHECK_FALSE(empties("row.append(1)\n    grid[m][0] = 1"));
  CHECK_FALSE(empties("row.append(1)\n    at += m"));
  CHECK_FALSE(empties("row.append(1)\n    if m > 0:\n        return"));
}

TEST_CASE("a part does not keep the rest of its record alive") {
  std::string text = optimized(R"(
def pair(n: int) -> (list[int], list[int]):
    if n > 0:
        return pair(n - 1)
    return ([n], [n])

def f(n: int) -> int:
    mut grown, other = pair(n)
    grown.append(1)
    return len(other)
)");
  CHECK(text.find("clone %.1") < text.find("$list_push"));
}

TEST_CASE("a record that a loop rebuilds lives in its fields") {
  std::string text = optimized(R"(
model Point:
    x: int
    y: int

def f(n: int) -> int:
    mut p = Point(x=0, y=1)
    for _ in range(n):
        p = Point(x=p.y, y=p.x + p.y)
    return p.x
)");
  CHECK(occurrences(text, "record") == 0);
}

TEST_CASE("the fields of a split record are all read before any is written") {
  CHECK(output_of(R"(
def main() -> None:
    mut pair = ("a", "b")
    for _ in range(3):
        pair = (pair.1, pair.0)
    println(pair)
)") == "(\"b\", \"a\")\n");
}

TEST_CASE("a variant that is tested at once is never made") {
  std::string text = optimized(R"(
def half(n: int) -> Option[int]:
    if n % 2 == 0:
        return Some(n // 2)
    return None

def f(n: int) -> int:
    if half(n) is None:
        return half(n + 1).unwrap_or(0)
    return -1
)");
  CHECK(occurrences(text, "variant") == 0);
  CHECK(occurrences(text, "switch") == 0);
}

TEST_CASE("a bool that is tested at once is never stored") {
  std::string text = optimized(R"(
def is_digit(n: int) -> bool:
    return n >= 0 and n < 10

def f(n: int) -> int:
    if not is_digit(n):
        return 0
    return n
)");
  CHECK(occurrences(text, "false") == 0);
  CHECK(occurrences(text, "if ") == 2);
}

TEST_CASE("only what cannot fail or change is hoisted") {
  std::string text = optimized(R"(
def f(xs: list[int], n: int) -> int:
    mut ys = [0]
    while len(ys) < len(xs):
        ys.append(n * n)
    return ys[0]
)",
                               "(list[int], int) -> int");
  CHECK(text.find("length borrow xs") < text.find("loop"));
  CHECK(text.find("loop") < text.find("length borrow ys"));
  CHECK(text.find("loop") < text.find("multiply"));
}

}  // namespace
}  // namespace incan::test
