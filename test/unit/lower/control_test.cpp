#include <doctest/doctest.h>

#include "test/unit/lower/pipeline.hpp"

namespace incan::test {
namespace {

TEST_CASE("arms that start with a variant share one switch, and keep their order") {
  Compiled compiled(R"(
enum Shape:
    Dot
    Line(int)
    Box(int, Option[int])

def name(shapes: list[Shape], at: int) -> str:
    return match shapes[at]:
        Shape.Line(0) => "point"
        Shape.Box(w, Some(h)) if w == h => "square"
        Shape.Line(_) => "line"
        Shape.Box(1 | 2, _) => "thin"
        _ => "other"

def main() -> None:
    shapes = [Shape.Dot, Shape.Line(0), Shape.Line(1), Shape.Box(2, Some(2)), Shape.Box(2, None), Shape.Box(3, Some(4))]
    println([name(shapes, at) for at in range(6)])
)");
  CHECK(occurrences(compiled.statements("name"), "switch shapes[at]\n") == 1);
  CHECK(compiled.run() == "[\"other\", \"point\", \"line\", \"square\", \"thin\", \"other\"]\n");
}

TEST_CASE("members of a union are found after substitution") {
  CHECK(output_of(R"(
def size[T](value: T | str) -> int:
    match value:
        str(text) => return len(text)
        _ => return -1

def kind(value: int | str | bool | None) -> str:
    return match value:
        int(n) => f"int {n}"
        None => "none"
        _ => "other"

def main() -> None:
    println(size[int]("abc"), size[int](4), kind(3), kind(None), kind(true))
)") == "3 -1 int 3 none other\n");
}

TEST_CASE("every source of a loop, alone and paired") {
  CHECK(output_of(R"(
def evens() -> Generator[int]:
    for n in range(0, 100, 2):
        yield n

def main() -> None:
    println([c for c in "aé😀"], [b for b in b"hi"], [k for k in {"x": 1, "y": 2}])
    println([(i, c) for i, c in enumerate("hé")], [n for n in range(3, 0, -1)])
    println([pair for pair in zip([1, 2, 3], range(10, 0, -7))])
    println([pair for pair in zip(evens(), [7, 8])])
    for i, n in enumerate(range(5, 9)):
        if i == 1:
            continue
        if n == 8:
            break
        println(i, n)
)") == "[\"a\", \"é\", \"😀\"] [104, 105] [\"x\", \"y\"]\n[(0, \"h\"), (1, \"é\")] [3, 2, 1]\n"
       "[(1, 10), (2, 3)]\n[(0, 7), (2, 8)]\n0 5\n2 7\n");
}

TEST_CASE("`?` returns from inside a comprehension, and a loop is valued by its break") {
  CHECK(output_of(R"(
def all_of(items: list[Result[int, str]]) -> Result[list[int], str]:
    return Ok([item? for item in items])

def main() -> None:
    println(all_of([Ok(1), Ok(2)]), all_of([Ok(1), Err("bad")]))
    mut n = 1
    n = loop:
        n *= 3
        if n > 20:
            break n + 1
    println(n)
)") == "Ok([1, 2]) Err(\"bad\")\n28\n");
}

TEST_CASE("only generators are dropped at the end of their scope, on every way out") {
  Compiled compiled(R"(
def count() -> Generator[int]:
    yield 1

def main() -> None:
    for n in range(2):
        names = ["a"]
        numbers = count()
        if n == len(names):
            break
)");
  CHECK(occurrences(compiled.statements(), "drop") == 2);
  CHECK(occurrences(compiled.statements(), "drop move numbers") == 2);
}

TEST_CASE("a generator advances the one lent to it") {
  CHECK(output_of(R"(
def count() -> Generator[int]:
    for n in range(4):
        yield n

def first(mut source: Generator[int]) -> Generator[int]:
    for n in source:
        yield n
        return

def main() -> None:
    mut numbers = count()
    println(first(numbers).collect())
    println(numbers.collect())
)") == "[0]\n[1, 2, 3]\n");
}

}  // namespace
}  // namespace incan::test
