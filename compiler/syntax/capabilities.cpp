#include <fmt/core.h>

#include <set>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

void parse_dimension(Parser& p, ast::Capability& capability) {
  const ast::Name name = p.expect_name("a dimension of the scope, as `name: type`");
  p.expect(Tok::Colon);
  capability.scope.emplace_back(name, parse_type(p));
  expect_line_end(p);
}

void parse_clause(Parser& p, ast::Global& global, ast::Capability& capability, std::set<std::string_view>& seen) {
  if (p.accept(Tok::String)) return expect_line_end(p);
  const std::string_view clause = p.text(p.peek());
  if (clause != "description" && clause != "requires" && clause != "scope") {
    p.expected("`description`, `requires` or `scope`");
  }
  if (!seen.insert(clause).second) p.fail(p.here(), fmt::format("a capability has only one `{}`", clause));
  if (clause == "scope")
    return parse_suite(
        p, [&] { p.advance(); }, [&] { parse_dimension(p, capability); });
  p.advance();
  p.expect(Tok::Assign);
  if (clause == "description") {
    if (!p.at(Tok::String)) p.expected("the description, as a string");
    global.value = parse_literal(p);
  } else {
    p.expect(Tok::LeftBracket, "write `requires = [other_capability]`");
    parse_comma_list(p, Tok::RightBracket, [&] { capability.required.push_back(parse_path(p, "a capability")); });
  }
  expect_line_end(p);
}

}  // namespace

ast::Global parse_capability(Parser& p, ast::Declaration head) {
  ast::Global global{std::move(head)};
  ast::Capability& capability = global.capability.emplace();
  std::set<std::string_view> seen;
  const size_t failures = p.failures();
  const auto header = [&] {
    p.advance();
    global.name = p.take_name();
  };
  parse_suite(p, header, [&] { parse_clause(p, global, capability, seen); });
  if (!global.value && p.failures() == failures) {
    p.report(Code::Type, global.name.span, "a capability needs a description",
             "add `description = \"what it allows\"`");
    global.value = p.add(ast::Expr{.kind = ast::ExprKind::Error, .span = global.name.span});
  }
  return global;
}

}  // namespace incan::syntax
