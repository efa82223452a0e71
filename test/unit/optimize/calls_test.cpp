#include <doctest/doctest.h>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/printer.hpp"
#include "compiler/optimize/optimize.hpp"
#include "test/unit/lower/pipeline.hpp"

namespace incan::test {
namespace {

TEST_CASE("small methods are inlined on the caller's own place, and then removed") {
  Compiled compiled(R"(
class Tally:
    pub counts: dict[str, int]

    def add(mut self, word: str) -> None:
        self.counts[word] = self.counts.get(word, 0) + 1

def main() -> None:
    mut tally = Tally(counts={})
    for word in ["a", "b", "a"]:
        tally.add(word)
    println(tally.counts["a"])
)");
  CHECK(occurrences(ir::print(compiled.optimize().program()), "Tally::add") == 0);
  CHECK(occurrences(compiled.statements(), "clone tally") == 0);
  CHECK(compiled.run() == "2\n");
}

TEST_CASE("an inlined call keeps its frame in a traceback") {
  Compiled compiled(R"(
def divide(a: int, b: int) -> int:
    return a // b

def average(xs: list[int]) -> int:
    return divide(sum(xs), len(xs))

def main() -> None:
    println(average([]))
)");
  std::string plain = compiled.run();
  CHECK(plain == "ZeroDivisionError: integer division or modulo by zero\nmain:9:13\naverage:6:12\ndivide:3:12\n");
  CHECK(occurrences(ir::print(compiled.optimize().program()), "call main::divide") == 0);
  CHECK(compiled.run() == plain);
}

TEST_CASE("functions and constants that nothing reaches are removed") {
  Compiled compiled(R"(
const VERBOSE: bool = false

def report(n: int) -> None:
    if n > 0:
        report(n - 1)

def main() -> None:
    if VERBOSE:
        report(3)
)");
  CHECK(occurrences(ir::print(compiled.program()), "function main::report") == 1);
  std::string text = ir::print(compiled.optimize().program());
  CHECK(occurrences(text, "report") + occurrences(text, "VERBOSE") == 0);
}

TEST_CASE("a hosted operation is still required once its only call is removed") {
  Compiled compiled(R"(
capability mail:
    description = "Deliver one message"

@provider_operation(mail)
def send(text: str) -> bool:
    return false

def main() -> None:
    if false:
        send("x")
)");
  std::string text = ir::print(compiled.optimize().program());
  CHECK(occurrences(text, "$provider_require") == 1);
  CHECK(occurrences(text, "$provider_call") == 0);
}

TEST_CASE("a lent element is checked at the call") {
  CHECK(output_of(R"(
class Bell:
    pub rings: int

    def ring(mut self) -> None:
        println("ring")
        self.rings += 1

def main() -> None:
    mut bells = [Bell(rings=0)]
    for i in range(2):
        bells[i].ring()
)")
            .starts_with("ring\nIndexError"));
}

TEST_CASE("a generator is dropped at the end of its scope only if it can hold a cell") {
  for (bool holds_cell : {false, true}) {
    ir::Program program;
    ir::TypeId cell = program.types.intern({.kind = incnsem::TypeKind::Cell, .arguments = {ir::kIntType}});
    ir::TypeId generator = program.types.intern({.kind = incnsem::TypeKind::Generator, .arguments = {ir::kIntType}});
    ir::FunctionId idle = program.functions.add({"idle", {.kind = ir::BodyKind::Generator, .result = generator}});
    ir::Builder inner(program.functions[idle].body);
    if (holds_cell) inner.compute(incnsem::Intrinsic::CellNew, cell, {ir::int_constant(1)});
    inner.return_value(ir::unit_constant());
    program.entry.main = program.functions.add({"main", {.result = ir::kUnitType}});
    ir::Builder outer(program.functions[program.entry.main].body);
    outer.perform(ir::Op::Drop, {ir::read(outer.compute(ir::Op::Call, generator, {}, idle.index))});
    outer.return_value(ir::unit_constant());

    optimize::optimize(program);
    CHECK(occurrences(ir::print(program), "drop") == size_t{holds_cell});
  }
}

TEST_CASE("recursion survives") {
  CHECK(output_of(R"(
def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)

def is_odd(n: int) -> bool:
    return n != 0 and is_even(n - 1)

def main() -> None:
    println([is_even(n) for n in range(3)])
)") == "[true, false, true]\n");
}

TEST_CASE("a chain of adapters and closures becomes one loop") {
  Compiled compiled(R"(
def main() -> None:
    xs = [1, 2, 3, 4, 5, 6, 7, 8]
    for factor in range(1, 3):
        println(xs.iter().filter((x) => x % 2 == 0).map((x) => x * factor).take(3).fold(0, (a, x) => a + x))
)");
  std::string text = compiled.optimize().statements();
  CHECK(occurrences(text, "call") + occurrences(text, "closure") + occurrences(text, "next") == 0);
  CHECK(compiled.run() == "12\n24\n");
}

TEST_CASE("a fused generator is as lazy as before, through break, continue and several yields") {
  Compiled compiled(R"(
def steps(limit: int) -> Generator[int]:
    println("start")
    for n in range(limit):
        yield n
        println("between")
        yield -n

def main() -> None:
    mut limit = 5
    numbers = steps(limit)
    limit = 0
    println("made")
    for n in numbers:
        if n == 0:
            continue
        println(n)
        if n < 0:
            break
)");
  CHECK(occurrences(compiled.optimize().statements(), "next") == 0);
  CHECK(compiled.run() == "made\nstart\nbetween\n1\nbetween\n-1\n");
}

TEST_CASE("a generator that a loop comes back to keeps its position") {
  CHECK(output_of(R"(
def count() -> Generator[int]:
    for n in range(9):
        yield n

def skip_one(mut numbers: Generator[int]) -> None:
    for n in numbers:
        println(n)
        if n % 2 == 1:
            break

def main() -> None:
    mut numbers = count()
    for _ in range(2):
        skip_one(numbers)
)") == "0\n1\n2\n3\n");
}

TEST_CASE("a failure inside a fused generator shows its frame") {
  CHECK(output_of(R"(
def inverses(xs: list[int]) -> Generator[int]:
    for x in xs:
        yield 6 // x

def main() -> None:
    for n in inverses([2, 0]):
        println(n)
)") == "3\nZeroDivisionError: integer division or modulo by zero\nmain:7:14\ninverses:4:15\n");
}

}  // namespace
}  // namespace incan::test
