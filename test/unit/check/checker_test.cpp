#include "compiler/check/checker.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace incan::check {
namespace {

struct Checked {
  explicit Checked(std::string text) : loader(sources, diagnostics, {}) {
    library = check_program(loader, loader.add_entry("main.incn", std::move(text)), diagnostics);
  }

  const sem::Body& main() const { return *library->body(library->program().main); }
  std::string type_of(std::string_view name) const {
    return library->program().display(std::ranges::find(main().locals, name, &sem::Local::name)->type);
  }
  auto count(sem::ExprKind kind) const { return std::ranges::count(main().exprs, kind, &sem::Expr::kind); }

  SourceMap sources;
  Diagnostics diagnostics;
  modules::ModuleLoader loader;
  std::unique_ptr<sem::Library> library;
};

}  // namespace

TEST_CASE("a later use gives an empty list its element type") {
  const Checked checked("def main() -> None:\n    mut xs = []\n    xs.append((1, \"a\"))\n");
  CHECK(checked.diagnostics.size() == 0);
  CHECK(checked.type_of("xs") == "list[(int, str)]");
}

TEST_CASE("an open side of a Result is the enclosing function's") {
  const Checked checked("def main() -> Result[None, str]:\n    one = Ok(1)\n    return Ok(None)\n");
  CHECK(checked.type_of("one") == "Result[int, str]");
}

TEST_CASE("implicit conversions are nodes") {
  const Checked checked("def main() -> None:\n    small: i8 = 1\n    wide: Option[int] = small\n");
  CHECK(std::ranges::count(checked.main().exprs, ir::Op::Cast, &sem::Expr::op) == 1);
  CHECK(std::ranges::count(checked.main().exprs, ir::Op::MakeVariant, &sem::Expr::op) == 1);
}

TEST_CASE("a loop over enumerate and range builds no list") {
  const Checked checked("def main() -> None:\n    for i, n in enumerate(range(3)):\n        pass\n");
  CHECK(checked.count(sem::ExprKind::OverEnumerate) == 1);
  CHECK(checked.count(sem::ExprKind::OverRange) == 1);
  CHECK(checked.count(sem::ExprKind::Call) == 0);
}

TEST_CASE("one mistake gives one message, however often its result is used") {
  const Checked checked(
      "def main() -> None:\n    x = missing(1)\n    println(x.size + len(x[0]))\n    for y in x:\n        y()\n");
  CHECK(checked.diagnostics.error_count() == 1);
}

TEST_CASE("the standard library is checked only as far as it is used") {
  const Checked checked("import std.math\n\ndef main() -> None:\n    math.gcd(4, 6)\n");
  const sem::Program& program = checked.library->program();
  CHECK(std::ranges::count(program.functions, "gcd", &sem::Function::name) == 1);
  CHECK(std::ranges::count(program.functions, "lcm", &sem::Function::name) == 0);
}

}  // namespace incan::check
