#include <doctest/doctest.h>

#include "test/unit/lower/pipeline.hpp"

namespace incan::test {
namespace {

TEST_CASE("an operand keeps its value when a later one changes it") {
  CHECK(output_of(R"(
static COUNT: int = 1

def bump() -> int:
    COUNT += 10
    return 0

def both(xs: list[int], n: int) -> str:
    return f"{xs} {n}"

def main() -> None:
    println(COUNT + bump())
    mut xs = [1, 2, 3]
    println(both(xs, xs.pop()))
    println(xs[-1] * xs.pop())
    COUNT += bump()
    println(COUNT)
)") == "1\n[1, 2, 3] 3\n4\n11\n");
}

TEST_CASE("operands that nothing changes are read in place") {
  Compiled compiled(R"(
def cell(row: list[float], b: list[list[float]], k: int, j: int) -> float:
    return row[k] * b[k][j]

def main() -> None:
    println(cell([2.0], [[3.0]], 0, 0))
)");
  CHECK(compiled.statements("cell") == "% = multiply row[k], b[k][j]\nreturn %\n");
}

TEST_CASE("an index fails before a later call runs") {
  std::string start = R"(
def loud() -> int:
    println("called")
    return 0

def main() -> None:
    mut grid = [[1]]
    grid[0].append(2)
)";
  for (const char* statement : {"println(grid[0][5] + loud())", "println(grid[5][loud()])", "grid[5].append(loud())"}) {
    CHECK(output_of(start + "    " + statement + "\n").starts_with("IndexError: index 5 out of range"));
  }
  CHECK(output_of(start + "    grid[5][0] = loud()\n").starts_with("called\nIndexError"));
}

TEST_CASE("an element that nobody wants still has to exist") {
  CHECK(output_of("def main() -> None:\n    xs = [1]\n    _ = xs[1]\n").starts_with("IndexError"));
  CHECK(output_of("def main() -> None:\n    xs = [1]\n    match xs[1]:\n        _ => println(0)\n")
            .starts_with("IndexError"));
}

TEST_CASE("named arguments and the indices of an update are evaluated once, as written") {
  CHECK(output_of(R"(
def say(n: int) -> int:
    println(n)
    return n

def minus(a: int, b: int) -> int:
    return a - b

def main() -> None:
    println(minus(b=say(1), a=say(5)))
    mut xs = [10]
    xs[say(0)] += say(7)
    println(xs)
)") == "1\n5\n4\n0\n7\n[17]\n");
}

TEST_CASE("`and` and `or` stop early, as values and as conditions") {
  CHECK(output_of(R"(
def say(name: str, value: bool) -> bool:
    println(name)
    return value

def main() -> None:
    mut done = false
    done = say("a", true) and not done
    println(done)
    if not (say("b", false) and say("c", true)) and (say("d", true) or say("e", true)):
        println("yes")
)") == "a\ntrue\nb\nd\nyes\n");
}

TEST_CASE("text is appended in place") {
  Compiled compiled(R"(
class Log:
    pub text: str

    def add(mut self, piece: str) -> None:
        self.text += piece

    def reset(mut self) -> str:
        self.text = "lost"
        return "!"

def main() -> None:
    mut log = Log(text="a")
    log.add("b")
    log.text += log.text
    log.text = log.text + "-" + log.text
    log.text += log.reset()
    println(log.text)
)");
  CHECK(compiled.statements("Log::add") == "$str_append mut_borrow self.0, borrow piece\nreturn None\n");
  CHECK(compiled.run() == "abab-abab!\n");
}

TEST_CASE("an element that is assigned itself and more grows in place") {
  Compiled compiled(R"(
def main() -> None:
    mut names = {1: ["a"]}
    mut rows = [[1], [2]]
    before = rows
    names[1][0] = names[1][0] + "b" + names[1][0]
    rows[0] = rows[0] + rows[0]
    rows[0] = rows[1] + rows[0]
    println(names, rows, before)
)");
  CHECK(occurrences(compiled.statements(), "$str_append") == 1);
  CHECK(occurrences(compiled.statements(), "$list_extend") == 1);
  CHECK(compiled.run() == "{1: [\"aba\"]} [[2, 1, 1], [2]] [[1], [2]]\n");
}

}  // namespace
}  // namespace incan::test
