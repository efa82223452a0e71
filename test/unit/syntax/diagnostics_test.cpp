#include "compiler/diagnostics/render.hpp"
#include "test/unit/syntax/parsing.hpp"

namespace incan::test {
namespace {

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

}  // namespace

TEST_CASE("diagnostics come out in source order, one for each code and span") {
  Diagnostics diagnostics;
  diagnostics.report(Code::Type, {FileId(0), 5, 6}, "late");
  diagnostics.report(Code::Unreachable, {FileId(0), 1, 2}, "early");
  diagnostics.report(Code::Type, {FileId(0), 5, 6}, "echo");
  const std::vector<Diagnostic> sorted = diagnostics.sorted();
  REQUIRE(sorted.size() == 2);
  CHECK(sorted[0].message == "early");
  CHECK(sorted[1].message == "late");
  diagnostics.truncate(2);
  CHECK(diagnostics.error_count() == 1);
}

TEST_CASE("did_you_mean offers only a near name") {
  CHECK(did_you_mean("lenght", {"left", "length"}) == "did you mean `length`?");
  CHECK(did_you_mean("point", {"paint", "Point"}) == "did you mean `Point`?");
  CHECK(did_you_mean("total", {"count", "total"}).empty());
  CHECK(did_you_mean("x", {"y"}).empty());
}

TEST_CASE("text shows the line with a caret, counting tabs and wide characters") {
  SourceMap sources;
  const FileId file = sources.add({"a.incn", "let n = 1\n\t\"日\" + n\n"});
  Diagnostic diagnostic{.span = {file, 19, 20}, .message = "mismatched types", .expected = "str", .actual = "int"};
  diagnostic.relate({file, 4, 5}, "declared here").note("a note").hint("a hint");
  CHECK(render_text(diagnostic, sources, Colour::Off) ==
        "error[INCAN-T0001]: mismatched types\n"
        " --> a.incn:2:8\n"
        "  |\n"
        "2 |     \"日\" + n\n"
        "  |            ^ expected `str`, found `int`\n"
        " --> a.incn:1:5\n"
        "  |\n"
        "1 | let n = 1\n"
        "  |     - declared here\n"
        "  = note: a note\n"
        "  = hint: a hint\n");
  CHECK(render_text(diagnostic, sources, Colour::On).starts_with("\x1b[1;31merror[INCAN-T0001]\x1b[0m"));
}

TEST_CASE("text stays short and harmless whatever the line holds") {
  SourceMap sources;
  const FileId file = sources.add({"a.incn", repeated("é\x1b", 50000)});
  const std::string text = render_text({.span = {file, 60000, 150000}, .message = "m"}, sources, Colour::Off);
  CHECK(text.size() < 1000);
  CHECK(text.find('\x1b') == std::string::npos);
}

TEST_CASE("several errors are counted, and need no place") {
  Diagnostics diagnostics;
  CHECK(render_text(diagnostics, SourceMap(), Colour::Off).empty());
  diagnostics.report(Code::Tooling, {}, "a");
  diagnostics.report(Code::Tooling, {}, "b");
  CHECK(render_text(diagnostics, SourceMap(), Colour::Off) ==
        "error[INCAN-C0001]: a\n\nerror[INCAN-C0001]: b\n\nerror: found 2 errors\n");
}

TEST_CASE("the JSON report") {
  SourceMap sources;
  const FileId file = sources.add({"a.incn", "é$"});
  Diagnostics diagnostics;
  diagnostics.report(Code::Lexical, {file, 2, 3}, "m").hint("h");
  CHECK(without_blanks(render_json(diagnostics, sources)) ==
        R"({"schema_version":2,"ok":false,"diagnostics":[{"code":"INCAN-P0001","severity":"error","phase":"lex",)"
        R"("origin":"lexer","message":"m","primary_span":{"file":"a.incn","start":{"line":1,"column":2,"offset":2},)"
        R"("end":{"line":1,"column":3,"offset":3}},"notes":[],"hints":["h"],"explain":"incanexplainINCAN-P0001"}]})");

  diagnostics.truncate(0);
  diagnostics.report(Code::Unreachable, {file, 0, 2}, "m").relate({file, 2, 3}, "l");
  const std::string warning = without_blanks(render_json(diagnostics, sources));
  CHECK(warning.starts_with(
      R"({"schema_version":2,"ok":true,"diagnostics":[{"code":"INCAN-T0101","severity":"warning")"));
  CHECK(warning.find(R"("related_spans":[{"span":{"file":"a.incn")") != std::string::npos);
}

TEST_CASE("the catalog explains every code") {
  for (uint8_t index = 0; index <= static_cast<uint8_t>(Code::Unsupported); ++index) {
    const CatalogEntry& entry = catalog_entry(static_cast<Code>(index));
    CHECK(entry.code != unknown_code_entry().code);
    CHECK((entry.severity == "error") == Diagnostic{.code = static_cast<Code>(index)}.is_error());
    CHECK(render_text(entry).starts_with(entry.code));
    CHECK(Parsed(std::string(entry.example)).result.has_syntax_errors == (entry.code == "INCAN-P0001"));
  }
  CHECK(find_catalog_entry("t0102") == &catalog_entry(Code::ImmutableSelf));
  CHECK(find_catalog_entry("INCAN-T9999") == nullptr);
  CHECK(without_blanks(render_json(unknown_code_entry()))
            .starts_with(R"({"schema_version":2,"found":false,"entry":{"code":"INCAN-U0001")"));
}

}  // namespace incan::test
