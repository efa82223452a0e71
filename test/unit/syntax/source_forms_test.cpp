#include "compiler/syntax/limits.hpp"
#include "test/unit/syntax/parsing.hpp"

namespace incan::test {

TEST_CASE("the way a file is saved does not change its tree") {
  const std::string clean = tree("def f() -> str:\n    if a:\n        return \"\"\"x\ny\"\"\"\n");
  REQUIRE(clean == R"((def f -> str {(if a {(return "x\ny")})}))");
  CHECK(tree("def f() -> str:\r\n\r\n    if a:\r\n        return \"\"\"x\r\ny\"\"\"\r\n") == clean);
  CHECK(tree("\xEF\xBB\xBF#!/usr/bin/env incan\ndef f() -> str:\n if a:\n  return \"\"\"x\ny\"\"\"") == clean);
  CHECK(tree("def f() -> str:\n\tif a:  # c\n# c\n\t    return \"\"\"x\ny\"\"\"\n   ") == clean);
  CHECK(tree("").empty());
  CHECK(tree("# only a comment").empty());
}

TEST_CASE("source that is not UTF-8 is refused where it goes wrong") {
  CHECK(tree("const A = 1\n# é \xE9\n") ==
        "2:5 the source is not valid UTF-8: byte 0xE9 at offset 17 | save the file as UTF-8\n");
  CHECK(tree("\xFF\xFEx").find("UTF-16") != std::string::npos);
}

TEST_CASE("positions count scalars, and not the byte order mark") {
  SourceMap sources;
  const FileId file = sources.add({"a",
                                   "\xEF\xBB\xBF"
                                   "é=1\r\nb"});
  CHECK(sources.position(file, 0).column == 1);
  CHECK(sources.position(file, 5).column == 2);
  CHECK(sources.position(file, 9).line == 2);
  CHECK(sources.line(file, 1) == "é=1");
  CHECK(sources.line(file, 2) == "b");
  CHECK(sources.line(file, 3).empty());
}

TEST_CASE("past a limit there is one error") {
  constexpr size_t kMany = 30000;
  const auto check = [](const std::string& text, std::string_view said) {
    const Parsed parsed(text);
    CAPTURE(text.substr(0, 40));
    CHECK(parsed.diagnostics.size() == 1);
    CHECK(parsed.errors().find(said) != std::string::npos);
    CHECK(parsed.result.has_syntax_errors);
  };
  check("const A = " + repeated("(", kMany) + "1" + repeated(")", kMany), "levels deep");
  check("const A = " + repeated("not ", kMany) + "a", "levels deep");
  check("const A = " + repeated("f\"{", kMany), "levels deep");
  check("type A = " + repeated("() -> ", kMany) + "int", "levels deep");
  check(in_function("if let " + repeated("A(", kMany) + repeated(")", kMany) + " = a:\n  pass"), "levels deep");
  check("const A = 1" + repeated(" + 1", kMany), "chains more than");
  check("const A = a" + repeated(".f()", kMany), "chains more than");
  check("const A = ((1" + repeated(repeated(" + 1", 6000) + ")", 2), "chains more than");
  check(std::string(syntax::kMaxSourceBytes + 1, ' '), "larger than");
}

TEST_CASE("long but flat code meets no limit") {
  CHECK(Parsed("const A = [" + repeated("a.b + 1, ", 20000) + "]").diagnostics.size() == 0);
  CHECK(Parsed(in_function("if a:\n  pass" + repeated("\nelif a:\n  pass", 9000))).diagnostics.size() == 0);
  CHECK(Parsed("const A = " + repeated("(", 500) + "1" + repeated(" + 1", 5000) + repeated(")", 500))
            .diagnostics.size() == 0);
}

TEST_CASE("a file full of errors is not read to its end") {
  for (const char* line : {"const = 1\n", "const A = (\n", "$\n"}) {
    const Parsed parsed(repeated(line, 1000));
    CHECK(parsed.diagnostics.size() == syntax::kMaxErrorsPerFile);
    CHECK(parsed.diagnostics.sorted().back().notes.size() == 1);
  }
}

}  // namespace incan::test
