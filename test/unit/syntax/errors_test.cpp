#include "test/unit/syntax/parsing.hpp"

namespace incan::test {
namespace {

struct Mistake {
  std::string_view source;
  std::string_view said;  ///< Part of the message or of its hint.
};

void check_one_message(const std::string& source, std::string_view said) {
  // The sound declaration after the mistake must survive it.
  const Parsed parsed(source + "\nconst AFTER = 1\n");
  const std::string errors = parsed.errors();
  CAPTURE(source);
  CAPTURE(errors);
  CHECK(parsed.diagnostics.size() == 1);
  CHECK(errors.find(said) != std::string::npos);
  CHECK(syntax::print(parsed.result.module).find("(const AFTER 1)") != std::string::npos);
}

void check_statements(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) check_one_message(in_function(mistake.source), mistake.said);
}

}  // namespace

TEST_CASE("a habit from another language gets one message, which shows the Incan way") {
  check_statements({
      {"f = lambda x: x + 1", "(x) => x + 1"},
      {"x = a if c else b", "match condition"},
      {"x = [a if c else b for a in xs]", "match condition"},
      {"try:\n  f()\nexcept E as e:\n  g()\nfinally:\n  h()", "errors are values"},
      {"raise ValueError(m)", "Err(error)"},
      {"del xs[0]", "remove(index)"},
      {"global n", "static name"},
      {"with open(p) as f:\n  pass", "no `with`"},
      {"print \"hi\"", "print(value)"},
      {"x = f\"{x:.2f}\"", "(x * 100.0).round() / 100.0"},
      {"x = f\"{x!r}\"", "{x:?}"},
      {"x = f\"{x=}\"", "x={x}"},
      {"x = r\"a\"", "no `r` strings"},
      {"x = \"a\" \"b\"", "put `+`"},
      {"x = 0 < a < 3 < 4", "a < b and b < c"},
      {"x = {a for a in b}", "set(["},
      {"x = sum(a for a in b)", "parentheses of its own"},
      {"x = [a for b in c for a in b]", "only one `for`"},
      {"if (n := 3) > 2:\n  pass", "no `:=`"},
      {"if a && b && c:\n  pass", "write `and`"},
      {"if !a:\n  pass", "not x"},
      {"if a = 1:\n  pass\nelse:\n  pass", "write `==`"},
      {"if a: return", "next line"},
      {"if a {\n  b = 1\n}", "starts with `:`"},
      {"if a:\n  pass\nelse if b:\n  pass\nelse:\n  pass", "write `elif`"},
      {"for a in b:\n  pass\nelse:\n  pass", "loops have no `else`"},
      {"for (a, b) in c:\n  pass", "for a, b in pairs"},
      {"x++", "x += 1"},
      {"x **= 2", "x = x ** y"},
      {"x = 1; y = 2;", "remove the `;`"},
      {"x = 1 + \\\n  2", "parentheses"},
      {"return a, b", "(a, b)"},
      {"let mut x = 1", "mut name = value"},
      {"x: List<int> = a", "List[…]"},
      {"f = x => x", "(x) =>"},
      {"f = (x: int) => x", "take no types"},
      {"yield from g", "for item in source"},
      {"super().f()", "no `super()`"},
      {"def g() -> int:\n  return 1", "use a closure"},
      {"// note", "starts with `#`"},
  });
}

TEST_CASE("a faulty literal gets one message") {
  check_statements({
      {"x = 0xFF", "write `255`"},
      {"x = 1.", "write `1.0`"},
      {"x = .5", "write `0.5`"},
      {"x = 1_", "between two digits"},
      {"x = 1__0", "between two digits"},
      {"x = 1_.0", "between two digits"},
      {"x = 1e_2", "between two digits"},
      {"x = 1.5u8", "not a suffix"},
      {"x = 1e3d", "exponent"},
      {"x = 340282366920938463463374607431768211456", "too large"},
      {"x = b\"é\"", "ASCII"},
      {"x = b\"\\xZ\"", "two hexadecimal digits"},
      {"print(\"abc)\ny = 1", "2:11 this string is never closed"},
      {"print(f\"{x\", y)\ny = 1", "2:13 this `{` is never closed"},
      {"x = f\"a}\"", "write `}}`"},
      {"x = f\"{}\"", "no expression"},
      {"x = f\"\"\"a\nb\"\"\"", "triple-quoted"},
      {"x = “a”", "straight quotes"},
  });
}

TEST_CASE("a fault in the layout or the grammar gets one message") {
  check_statements({
      {"print(f(1)\ny = 2", "2:10 this `(` is never closed"},
      {"x = f([1, 2)\ny = 1", "does not match"},
      {"x = 1)", "closes nothing"},
      {"if a\n  pass\nelse:\n  pass", "expected `:`"},
      {"if a:\npass", "indented block"},
      {"x = 1\n  y = 2\n  z = 3", "3:7 unexpected indentation"},
      {"if a:\n    x = 1\n  y = 2\n  z = 3", "matches no enclosing block"},
      {"whlie a:\n  pass", "did you mean `while`?"},
      {"type = 3", "reserved word `type`"},
      {"x = f(model)", "reserved word `model`"},
      {"await f()", "import std.async"},
      {"a, b[0] = p", "starts with a name"},
      {"a.x = b = 1", "names only"},
      {"f() = 1", "can be assigned"},
      {"x = f[1.5](2)", "plain integer"},
      {"x = 1..2..3", "do not chain"},
      {"x = fs[i + 1](2)", "name it first"},
      {"f(match x:\n  _ => 1\n)", "inside brackets"},
      {"match x:\n  -1 => 2\n  _ => 3", "guard"},
      {"match x:\n  1 => 2,\n  _ => 3", "remove the `,`"},
      {"if let Some(x) = o:\n  pass\nelse:\n  pass", "use `match`"},
      {"while let A(x) | B(x) = o:\n  pass", "alternatives"},
  });
}

TEST_CASE("a faulty declaration gets one message") {
  const Mistake mistakes[] = {
      {"def f():\n  pass", "-> None"},
      {"def f(x) -> int:\n  pass", "needs a type"},
      {"def f(a: int -> int:\n  return 1", "never closed"},
      {"def f() -> int:\nx = 1\nreturn x", "indented block"},
      {"def f[T: Ord]() -> int:\n  pass", "T with Trait"},
      {"async def f() -> None:\n  await g()\nasync def g() -> None:\n  pass", "import std.async"},
      {"print(1)\nif __name__ == \"__main__\":\n  main()", "def main()"},
      {"count = 1", "const count"},
      {"static X = 1", "needs a type"},
      {"static X: int", "expected `=`"},
      {"class A(B):\n  x: int", "extends"},
      {"class A:\n  pub def f(self) -> int:\n    pass", "cannot be `pub`"},
      {"model A:\n  type: str", "type_ as \"type\""},
      {"trait T:\n  x: int", "@requires"},
      {"enum E:\n  A(x: int)", "no field names"},
      {"type N = newtype int[min=0]", "not a constraint"},
      {"type N = newtype int[ge=0, ge=1]", "repeated"},
      {"from a import *", "import *"},
      {"from .a import b", "single `.`"},
      {"pub import a", "pub from"},
      {"when feature(\"a\") or feature(\"b\"):\n  const X = 1", "joined by `and`"},
      {"@derive(Eq Hash)\nmodel A:\n  x: int", "expected `,` or `)`"},
  };
  for (const Mistake& mistake : mistakes) check_one_message(std::string(mistake.source), mistake.said);
}

TEST_CASE("one run reports every independent error, and keeps only whole declarations") {
  const Parsed parsed(
      "def a():\n  x = (1\n  y = 2 +\n"
      "def b() -> int:\n  return 1\n"
      "model M:\n  x int\n  y: str\n");
  std::vector<uint32_t> lines;
  for (const Diagnostic& d : parsed.diagnostics.sorted())
    lines.push_back(parsed.sources.position(parsed.file, d.span.start).line);
  CHECK(lines == std::vector<uint32_t>{1, 2, 3, 7});
  CHECK(parsed.result.has_syntax_errors);
  CHECK(syntax::print(parsed.result.module) == "(def b -> int {(return 1)})");
}

TEST_CASE("a format spec is a type error, and leaves the function to be checked") {
  const Parsed parsed(in_function("f\"{x:>8}\""));
  CHECK(parsed.diagnostics.sorted().at(0).code == Code::Type);
  CHECK_FALSE(parsed.result.has_syntax_errors);
  CHECK(parsed.result.module.declarations.functions.size() == 1);
}

TEST_CASE("a program cut off anywhere is either whole or reported") {
  const std::string text =
      "import std.async\n@derive(Eq)\nenum E[T]:\n  A(T)\n  def m(self) -> (int) -> str:\n    x = match "
      "f\"{a[1:]:?}\":\n"
      "      E.A(\"\"\"s\"\"\") if (b) => {k: 1.5e3 for k in c}\n      case _:\n        await g[int](*b'\\x00')?\n";
  for (size_t length = 0; length <= text.size(); ++length) {
    const Parsed parsed(text.substr(0, length));
    CAPTURE(length);
    CHECK(parsed.result.has_syntax_errors == (parsed.diagnostics.size() > 0));
  }
  CHECK_FALSE(Parsed(text).result.has_syntax_errors);
}

}  // namespace incan::test
