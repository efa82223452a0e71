#include "compiler/stdlib/embedded.hpp"
#include "test/unit/syntax/parsing.hpp"

namespace incan::test {

TEST_CASE("imports") {
  CHECK(tree("import a::b.c as d") == "(import a.b.c as d)");
  CHECK(tree("import this") == "(import this as this)");
  CHECK(tree("pub from a import (\n  b as c,\n  d,\n)") == "(pub from a (b as c) d)");
  CHECK(tree("from ...a import b\nimport super::super::a") == "(from ...a b)\n(import ...a as a)");
  CHECK(tree("from crate.a import b\nfrom pub::dep.m import c") == "(from crate::a b)\n(from pub::dep.m c)");
  CHECK(tree("from rust::serde @ \"1\" with [\"derive\"] import S") == "(from rust::serde S)");
  CHECK(tree("import python \"requests\" as r") == "(import python::requests as r)");
}

TEST_CASE("types") {
  const auto type = [](const std::string& text) { return tree("type T = " + text); };
  CHECK(type("dict[str, m.A] | None") == "(type T (| dict[str m.A] None))");
  CHECK(type("((A), (B,), ())") == "(type T (tuple A (tuple B) (tuple)))");
  CHECK(type("(mut A, &B) -> () -> C") == "(type T (-> (mut A) (& B) (-> C)))");
  CHECK(type("decimal[6, 2]") == "(type T decimal[6 2])");
  CHECK(type("newtype int[ge=-9223372036854775808, lt=10]") == "(newtype T int[ge=-9223372036854775808 lt=10])");
}

TEST_CASE("functions") {
  CHECK(tree("@a.b\n@c[int](1, k=2)\npub fn f[T with (A, B[U]), U](mut a: T, b: int = 1, *c: T, **d: T,) -> T:\n"
             "  \"doc\"\n") ==
        "(@(. a b) @(call c [int] 1 k=2) pub def f[(T with A B[U]) U] (mut a: T) (b: int = 1) (*c: T) (**d: T) -> T "
        "{\"doc\"})");
  CHECK(tree("import std.async\nasync def f() -> None:\n  pass").ends_with("(async def f -> None {pass})"));
}

TEST_CASE("consts, statics and aliases") {
  CHECK(tree("\"doc\"\nconst A = 1\npub static B: int = 2") == "(const A 1)\n(pub static B: int 2)");
  CHECK(tree("a = f\npub b = alias m.f\nc = partial f(k=1)") ==
        "(alias a f)\n(pub alias b (. m f))\n(alias c (partial (call f k=1)))");
}

TEST_CASE("models and classes") {
  CHECK(tree("model M[T] with A, B:\n  \"doc\"\n  pub a [description=\"d\"] as \"type\": T = 1\n  property: int\n") ==
        "(model M[T] (with A B) (pub field a [description=\"d\" alias=\"type\"] T = 1) (field property int))");
  CHECK(tree("class C extends P with (A):\n"
             "  def from(cls, x: int) for F[int] -> Self:\n    pass\n"
             "  pub property p -> int:\n    pass\n"
             "  g = from_text\n") ==
        "(class C extends P (with A) (def from (cls) (x: int) for F[int] -> Self {pass}) "
        "(pub property p -> int {pass}) (alias g from_text))");
}

TEST_CASE("traits") {
  CHECK(tree("trait T:\n  pass") == "(trait T)");
  CHECK(tree("@requires(n: int)\ntrait T:\n  def a(mut self) -> int\n  def b(self) -> int: ...\n  property c -> int") ==
        "(@(call requires) (n: int) trait T (def a (mut self) -> int) (def b (self) -> int) (property c -> int))");
}

TEST_CASE("enums and newtypes") {
  CHECK(tree("enum E[T]:\n  A\n  B(T, int)\n  def m(self) -> int:\n    pass") ==
        "(enum E[T] (A) (B T int) (def m (self) -> int {pass}))");
  CHECK(tree("enum E(int) with D:\n  A = -1\n  B = alias A") == "(enum E int (with D) (A = (- 1)) (B alias A))");
  CHECK(tree("newtype N = int with A:\n  def m(self) -> int:\n    pass") ==
        "(newtype N int (with A) (def m (self) -> int {pass}))");
}

TEST_CASE("feature blocks inherit the features around them, and tests stay apart") {
  CHECK(tree("when feature(\"a\") and feature(\"b\"):\n  when feature(\"c\"):\n    const X = 1\n  const Y = 2\n"
             "module tests:\n  const Z = 3\nconst W = 4") ==
        "(const W 4)\n(when a b c (const X 1))\n(when a b (const Y 2))\n(tests (const Z 3))");
}

TEST_CASE("what needs the Rust toolchain parses as unsupported") {
  CHECK(tree("type A = rusttype B:\n  interop:\n    from str via p") == "(newtype A B)\n(unsupported `rusttype`)");
  CHECK(tree("@rust.extern\ndef f() -> int: ...") == "(def f -> int)\n(unsupported Rust interop)");
  CHECK(tree("rust.module(\"m\")") == "(unsupported Rust interop)");
  CHECK(tree("pub capability mail:\n  description = \"d\"") == "(pub capability mail \"d\")");
  CHECK(tree("from std.interop import c\nbinding L:\n  header = \"h\"").ends_with("(unsupported a C binding)"));
  CHECK(tree("import pub::kit\n" + in_function("query:\n  .a > 1\nx = match y:\n  _ => 1"))
            .ends_with("{pass (= x (match y (_ => 1)))})\n(unsupported the vocabulary block `query`)"));
}

TEST_CASE("only the standard library has bodiless functions and a typed self") {
  const std::string text = "@builtin\npub def len[T](mut self: list[T]) -> int: ...";
  CHECK(tree(text, true) == "(@builtin pub def len[T] (mut self: list[T]) -> int)");
  CHECK(Parsed(text).result.has_syntax_errors);
}

TEST_CASE("every embedded module parses") {
  REQUIRE_FALSE(stdlib::embedded_modules().empty());
  for (const stdlib::EmbeddedModule& module : stdlib::embedded_modules()) {
    CAPTURE(module.name);
    CHECK(Parsed(std::string(module.text), true).diagnostics.size() == 0);
  }
}

}  // namespace incan::test
