#include "compiler/mono/monomorphize.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "compiler/check/checker.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/ir/walk.hpp"

namespace incan {
namespace {

using ir::Op;
using Names = std::vector<std::string>;

/// A source text that passes the checker, and what the monomorphiser makes of it.
class Compiled {
 public:
  explicit Compiled(std::string text) {
    library_ = check::check_program(loader_, loader_.add_entry("main.incn", std::move(text)), diagnostics);
    REQUIRE(messages() == "");
    result = mono::monomorphize(*library_, diagnostics);
    if (result) {
      for (const std::string& fault : ir::validate(*result)) FAIL_CHECK(fault);
    }
  }

  SourceMap sources;
  Diagnostics diagnostics;
  std::optional<ir::Program> result;

  std::string messages() const {
    std::string all;
    for (const Diagnostic& diagnostic : diagnostics.sorted()) all += diagnostic.message;
    return all;
  }

  const ir::Program& program() const {
    if (!result) throw std::runtime_error(messages());
    return *result;
  }

  Names identities(std::string_view prefix) const {
    Names found;
    for (const ir::Function& function : program().functions) {
      if (function.identity.starts_with(prefix)) found.push_back(function.identity);
    }
    std::ranges::sort(found);
    return found;
  }

  const ir::Body& body(const std::string& identity) const {
    const auto found = std::ranges::find(program().functions, identity, &ir::Function::identity);
    if (found == program().functions.end()) throw std::runtime_error("no function " + identity);
    return found->body;
  }

  size_t count(const std::string& identity, Op op) const {
    size_t found = 0;
    ir::for_each_statement(body(identity).statements, [&](const ir::Statement& each) { found += each.op == op; });
    return found;
  }

  std::string parameter_type(const std::string& identity) const {
    return program().types.display(body(identity).locals[0].type);
  }

 private:
  modules::ModuleLoader loader_{sources, diagnostics, {}};
  std::unique_ptr<sem::Library> library_;
};

TEST_CASE("a generic function has one instance for each list of type arguments") {
  const Compiled compiled(R"(
model Box[T]:
    held: T

    def paired[U](self, other: U) -> (T, U):
        return (self.held, other)

def same[T](value: T) -> T:
    return value

def main() -> None:
    Box(held=same(1)).paired(same("a"))
    same(2)
)");
  CHECK(compiled.identities("main::") ==
        Names{"main::Box[int]::paired[str]", "main::main", "main::same[int]", "main::same[str]"});
}

TEST_CASE("functions and consts that nothing reaches are left out") {
  const Compiled compiled(R"(
const SPARE: int = 1

def unused() -> str:
    return f"{[SPARE]}"

def main() -> None:
    pass
)");
  CHECK(compiled.identities("main::") == Names{"main::main"});
  CHECK(compiled.identities("std::core::formatting").empty());
  CHECK(compiled.program().statics.size() == 0);
}

TEST_CASE("a module without main has no entry") {
  const Compiled compiled("def helper() -> int:\n    return 1\n");
  CHECK_FALSE(compiled.program().entry.main);
  CHECK(compiled.program().functions.size() == 0);
}

TEST_CASE("the entry can describe its result, and its error if it has one") {
  const Compiled plain("def main() -> u8:\n    return 1\n");
  CHECK(plain.program().entry.result_type == "u8");
  CHECK(plain.program().entry.describe);
  CHECK_FALSE(plain.program().entry.describe_error);
  const Compiled fallible("def main() -> Result[None, str]:\n    return Ok(None)\n");
  CHECK(fallible.program().entry.describe_error);
}

TEST_CASE("consts get their values before statics, each after those it reads") {
  const Compiled compiled(R"(
static FIRST: int = TOTAL
static UNREAD: int = 0
const TOTAL: int = PART + 1
const PART: int = 2

def main() -> None:
    pass
)");
  Names order;
  for (const ir::StaticId id : compiled.program().initialization) {
    const ir::Static& each = compiled.program().statics[id];
    order.push_back((each.constant ? "const " : "") + each.identity);
  }
  CHECK(order == Names{"const main::PART", "const main::TOTAL", "main::FIRST", "main::UNREAD"});
}

TEST_CASE("builtins become statements in place, and a function only as a value") {
  const Compiled compiled(R"(
from std.math import floor, sqrt

def same[T](a: T, b: T) -> bool:
    return a == b

def rooted(x: float) -> float:
    return sqrt(x)

def main() -> None:
    same(rooted(4.0), 2.0)
    f = floor
    f(1.5)
)");
  CHECK(compiled.count("main::same[float]", Op::Equal) == 1);
  CHECK(compiled.count("main::rooted", Op::Intrinsic) == 1);
  CHECK(compiled.identities("std::math") == Names{"std::math::floor"});
}

TEST_CASE("a scope's end drops only what holds a generator") {
  const Compiled compiled(R"(
def items() -> Generator[int]:
    yield 1

def keep[T](make: () -> T) -> None:
    held = make()
    println("made")

def main() -> None:
    keep(items)
    keep(() => [1])
)");
  CHECK(compiled.count("main::keep[Generator[int]]", Op::Drop) > 0);
  CHECK(compiled.count("main::keep[list[int]]", Op::Drop) == 0);
}

TEST_CASE("checker types take their run-time forms") {
  const Compiled compiled(R"(
const NAMES = ["a"]

trait Shape:
    def area(self) -> int: ...

model Dot with Shape:
    def area(self) -> int:
        return 0

def hidden() -> Shape:
    return Dot()

def take[T](value: T) -> None:
    pass

def either[T](value: T | int) -> None:
    pass

def main() -> None:
    take(NAMES)
    take({1})
    take(b"a")
    take(hidden())
    either[int](1)
    either[Option[str]](1)
)");
  CHECK(compiled.parameter_type("main::take[FrozenList[str]]") == "list[str]");
  CHECK(compiled.parameter_type("main::take[set[int]]") == "dict[int, None]");
  CHECK(compiled.parameter_type("main::take[bytes]") == "list[u8]");
  CHECK(compiled.parameter_type("main::take[Dot]") == "main::Dot");
  CHECK(compiled.parameter_type("main::either[int]") == "int");
  CHECK(compiled.parameter_type("main::either[Option[str]]") == "Option[union[int, str]]");
}

TEST_CASE("overloads and closures have identities of their own") {
  const Compiled compiled(R"(
def size(text: str) -> int:
    return 1

def size(n: int) -> int:
    return 2

def main() -> None:
    a = () => size("a")
    b = () => size(1)
    println(a() + b())
)");
  const Names all = compiled.identities("");
  CHECK(compiled.identities("main::size").size() == 2);
  CHECK(std::set(all.begin(), all.end()).size() == all.size());
}

TEST_CASE("an unsupported operation is reported where the type was chosen, and points to where it is needed") {
  const Compiled compiled(R"(
def total[T](value: T) -> T:
    return [value].iter().sum()

def forwarded[T](value: T) -> T:
    return total(value)

def main() -> None:
    forwarded(true)
)");
  CHECK_FALSE(compiled.result);
  const std::vector<Diagnostic> errors = compiled.diagnostics.sorted();
  REQUIRE(errors.size() == 1);
  CHECK(compiled.sources.text(errors[0].span) == "forwarded(true)");
  REQUIRE(errors[0].related.size() == 1);
  CHECK(compiled.sources.text(errors[0].related[0].span) == "[value].iter().sum()");
}

TEST_CASE("a long chain of declared types is within the limits") {
  std::string text = "model M0:\n    n: int\n";
  for (int i = 1; i <= 300; ++i) {
    text += "model M" + std::to_string(i) + ":\n    inner: list[M" + std::to_string(i - 1) + "]\n";
  }
  const Compiled compiled(text + "def main() -> None:\n    println([M300(inner=[])])\n");
  CHECK(compiled.identities("std::core::formatting::write_debug[M").size() == 301);
}

TEST_CASE("a type that grows without end meets a limit") {
  const Compiled compiled(R"(
model Nest[T]:
    inner: list[Nest[list[T]]]

def main() -> None:
    Nest[int](inner=[])
)");
  CHECK_FALSE(compiled.result);
  CHECK(compiled.messages() == "a type needed here is nested more than 1000 levels deep");
}

TEST_CASE("results that hide behind each other are refused") {
  const Compiled compiled(R"(
trait Shape:
    def area(self) -> int: ...

def first() -> Shape:
    return second()

def second() -> Shape:
    return first()
)");
  CHECK_FALSE(compiled.result);
  CHECK(compiled.messages() == "the type behind `Shape` contains itself");
}

}  // namespace
}  // namespace incan
