#include "test/unit/syntax/parsing.hpp"

namespace incan::test {

TEST_CASE("operators bind by precedence") {
  CHECK(body("a or b and not c == d") == "(or a (and b (not (== c d))))");
  CHECK(body("a < b | c ^ d & e << f + g * -h") == "(< a (| b (^ c (& d (<< e (+ f (* g (- h))))))))");
  CHECK(body("a - b - c // d % e @ f") == "(- (- a b) (@ (% (// c d) e) f))");
  CHECK(body("-a ** -b ** c") == "(- (** a (- (** b c))))");
  CHECK(body("~a * b") == "(* (~ a) b)");
  CHECK(body("a not in 1..n + 1") == "(not in a (.. 1 (+ n 1)))");
  CHECK(body("a is not None and b is Some(x)") == "(and (is not a None) (is b (call Some x)))");
  CHECK(body("a |> f <| 1..=2") == "(<| (|> a f) (..= 1 2))");
}

TEST_CASE("number literals") {
  CHECK(body("1_000\n9u8\n-5") == "1000 9u8 (- 5)");
  CHECK(body("340282366920938463463374607431768211455") == "340282366920938463463374607431768211455");
  CHECK(body("1.25e1_0\n1E-3\n0.5f32\n2f64") == "(float 1.25e10) (float 1E-3) (float 0.5 f32) (float 2 f64)");
  CHECK(body("1_0.50d\n3d") == "(decimal 10.50) (decimal 3)");
  CHECK(body("t.0.1\n1.5.abs()\n1..3") == "(. (. t 0) 1) (call (. (float 1.5) abs)) (.. 1 3)");
}

TEST_CASE("string literals keep the backslash of an unknown escape") {
  CHECK(body(R"("a\n\t\\\"\'\d\0")") == R"("a\n\t\\\"\\'\\d\\0")");
  CHECK(body(R"('it\'s' + "" + '''a'b''')") == R"((+ (+ "it's" "") "a'b"))");
  CHECK(body("\"\"\"a\nb\"\"\"") == R"("a\n    b")");
  CHECK(body(R"(b"a\0\xfF\n")") == "(bytes 61 00 ff 0a)");
}

TEST_CASE("f-strings") {
  CHECK(body(R"(f"a{x}{{b}}\n{y:?}")") == R"((format "a" x "{b}\n" (debug y)))");
  CHECK(body(R"(f"{d["k"]} {f'{n}'}")") == R"((format (index d "k") " " (format n)))");
  CHECK(body(R"(f"{xs[1:]}{ {1: 2} }{a != b}")") == "(format (slice xs 1 _ _) (dict 1:2) (!= a b))");
  CHECK(body(R"(f"")") == "(format)");
}

TEST_CASE("postfix forms") {
  CHECK(body("f(a, type=1, *b, **c,)?.match") == "(. (? (call f a type=1 *b **c)) match)");
  CHECK(body("f[int, _](x).g[(int) -> str]()") == "(call (. (call f [int _] x) g) [(-> int str)])");
  CHECK(body("Pair[int, str].make()") == "(call (. (index Pair (tuple int str)) make))");
  CHECK(body("table[0][1](x)") == "(call (index (index table 0) 1) x)");
  CHECK(body("a[::2]\na[1::]\na[:]\na[1:2:3]") == "(slice a _ _ 2) (slice a 1 _ _) (slice a _ _ _) (slice a 1 2 3)");
  CHECK(body("xs\n    # why\n    .map(f)\n    .sum()\ny") == "(call (. (call (. xs map) f) sum)) y");
}

TEST_CASE("bracketed forms") {
  CHECK(body("()\n(a)\n(a,)\n(a,\nb)") == "(tuple) (group a) (tuple a) (tuple a b)");
  CHECK(body("[*a, 1,]\n{}\n{1, 2}\n{**a, k: v}") == "(list *a 1) (dict) (set 1 2) (dict **a k:v)");
  CHECK(body("[a for a, b in c if d]") == "(list a (for a b c) (if d))");
  CHECK(body("{k: v for k in c}") == "(dict k v (for k c))");
  CHECK(body("(a for b in c if d for a in b)") == "(generator a (for b c) (if d) (for a b))");
  CHECK(body("f((a, b) => a + b, () => 1)") == "(call f (=> (a b) (+ a b)) (=> () 1))");
  CHECK(body("g = partial f(k=1)") == "(= g (partial (call f k=1)))");
}

TEST_CASE("assignments") {
  CHECK(body("let a: int = 1\nmut b = c = 2") == "(= let a: int 1) (= mut b c 2)");
  CHECK(body("a.b[0] //= 2\nself.x = 1") == "(//= (index (. a b) 0) 2) (= (. self x) 1)");
  CHECK(body("a, b = b, a\nmut c, d = p") == "(unpack a b (tuple b a)) (unpack mut c d p)");
  CHECK(body("xs[0], b = p") == "(unpack (index xs 0) b p)");
}

TEST_CASE("control flow") {
  CHECK(body("if a:\n  b\nelif c:\n  ...\nelse:\n  return") == "(if a {b} c {pass} {(return)})");
  CHECK(body("if let Some(x) = o:\n  pass") == "(if let (Some x) = o {pass})");
  CHECK(body("while let (a, _) = p:\n  continue") == "(while let (tuple a _) = p {continue})");
  CHECK(body("for a, b in c?:\n  break") == "(for a b in (? c) {(break)})");
  CHECK(body("x = loop:\n  break 1\n-x") == "(= x (loop {(break 1)})) (- x)");
  CHECK(body("unsafe:\n  pass") == "(unsafe {pass})");
  CHECK(body("assert a, m\nassert f() raises KeyError") == "(assert a m) (assert (call f) raises KeyError)");
  CHECK(tree(in_function("yield 1")) == "(def f -> None yields {(yield 1)})");
}

TEST_CASE("match arms") {
  CHECK(body("match x:\n  1 | None => a\n  case E.A: b\n  m.E.B(P(type=_), \"s\") =>\n    c\n  (_) => return 1\n(y)") ==
        "(match x ((| 1 None) => a) ((E.A) => {b}) ((m.E.B (P type=_) \"s\") => {c}) (_ => {(return 1)})) (group y)");
  SUBCASE("the arrow after a guard starts no closure") {
    CHECK(body("match x:\n  n if (ok) => (y) => y") == "(match x (n if (group ok) => (=> (y) y)))");
    CHECK(body("match x:\n  n if n.any((y) => y) => 1") == "(match x (n if (call (. n any) (=> (y) y)) => 1))");
  }
}

TEST_CASE("the async words are keywords only after an import of std.async") {
  const std::string import = "from std.async.time import sleep\n";
  CHECK(body("await f()? + 1", import) == "(+ (? (await (call f))) 1)");
  CHECK(body("x = race for v:\n  await (a) => v\n  await b =>\n    v", import) ==
        "(= x (race v (await (group a) => v) (await b => {v})))");
  CHECK(body("await = async + race", "from std import async\n") == "(= await (+ async race))");
}

TEST_CASE("contextual and foreign keywords remain names") {
  CHECK(body("assert = partial\nlambda: int = try\nunsafe = when(raise)") ==
        "(= assert partial) (= lambda: int try) (= unsafe (call when raise))");
}

TEST_CASE("a span covers its expression and nothing after it") {
  const Parsed parsed("import std.async\n" + in_function("x = await f(1)?  # c\nif a:\n  b\n\n"));
  const ast::Module& module = parsed.result.module;
  const ast::Block& block = module.declarations.functions.at(0).body;
  const ast::Expr& value = module[module[block.at(0)].value];
  CHECK(parsed.sources.text(value.span) == "await f(1)?");
  CHECK(parsed.sources.text(module[value.operands[0]].span) == "await f(1)");
  CHECK(parsed.sources.text(module[block.at(1)].span) == "if a:\n      b");
}

}  // namespace incan::test
