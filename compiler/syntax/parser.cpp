#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/syntax/grammar.hpp"
#include "compiler/syntax/habits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace incan::syntax {
namespace {

/// Parses the top level of a file, and the `when` and `module tests` blocks that hold more of it.
class TopLevel {
 public:
  explicit TopLevel(Parser& parser) : p_(parser) {}

  void declaration() {
    if (p_.accept(Tok::String)) return expect_line_end(p_);
    if (p_.at_word("when") && !p_.at(Tok::Assign, 1)) return feature_block();
    if (p_.at_word("module") && p_.at(Tok::Name, 1)) return test_block();

    const Span start = p_.here();
    const size_t failures = p_.failures();
    const auto keep = [&](auto& list, auto declared) {
      if (p_.failures() == failures) list.push_back(std::move(declared));
    };
    const bool is_decorated = p_.at(Tok::At);
    ast::Declaration head{.decorators = parse_decorators(p_)};
    head.is_public = p_.accept(Tok::Pub);
    ast::Declarations& into = *p_.declarations;
    switch (p_.peek().kind) {
      case Tok::Import:
      case Tok::From:
        if (is_decorated) p_.fail(start, "an import cannot have decorators");
        return parse_import(p_, head.is_public);
      case Tok::Model:
      case Tok::Class:
      case Tok::Trait:
      case Tok::Enum:
      case Tok::Type:
      case Tok::Newtype: return keep(into.types, parse_type_declaration(p_, std::move(head)));
      case Tok::Const:
      case Tok::Static: return keep(into.globals, global(std::move(head)));
      default: break;
    }
    if (at_function(p_)) return keep(into.functions, parse_function(p_, std::move(head), FunctionPlace::Module));
    if (p_.at_word("__derives__") && p_.at(Tok::Assign, 1)) return keep(into.globals, global(std::move(head)));
    if (at_alias(p_)) return keep(into.aliases, parse_alias(p_, std::move(head)));
    if (p_.at_word("capability") && p_.at(Tok::Name, 1))
      return keep(into.globals, parse_capability(p_, std::move(head)));
    if (skip_unsupported()) return;
    if (is_decorated || head.is_public) p_.expected("a declaration");
    refuse_statement();
  }

 private:
  ast::Global global(ast::Declaration head) {
    ast::Global global{std::move(head)};
    global.is_static = p_.accept(Tok::Static);
    // Only `__derives__` is a const without the keyword.
    if (!global.is_static) p_.accept(Tok::Const);
    if (global.is_static && p_.at(Tok::Mut)) p_.expected("a name", "a static is always mutable: leave out `mut`");
    global.name = p_.expect_name("a name");
    if (p_.accept(Tok::Colon)) {
      global.type = parse_type(p_);
    } else if (global.is_static) {
      p_.fail(global.name.span, "a static needs a type",
              fmt::format("write `static {}: Type = value`", global.name.text));
    }
    p_.expect(Tok::Assign, "it gets its value where it is declared");
    global.value = parse_expression(p_);
    expect_line_end(p_);
    return global;
  }

  std::string feature() {
    constexpr std::string_view kForm = "a condition is `feature(\"name\")`, or several joined by `and`";
    if (!p_.accept_word("feature")) p_.expected("`feature`", kForm);
    p_.expect(Tok::LeftParen, kForm);
    if (!p_.at(Tok::String)) p_.expected("the feature's name, as a string");
    const ast::Expr& name = p_.module->exprs[parse_literal(p_)];
    if (name.text.empty() || name.text.find_first_of("/: ") != std::string::npos) {
      p_.fail(name.span, "this is not the name of one of this package's features");
    }
    p_.expect(Tok::RightParen);
    if (p_.at(Tok::Or)) p_.expected("`and` or `:`", kForm);
    return std::string(name.text);
  }

  template <class Header>
  void block_into(ast::Declarations& declarations, Header header) {
    ast::Declarations* outer = std::exchange(p_.declarations, &declarations);
    parse_suite(p_, header, [&] { declaration(); });
    p_.declarations = outer;
  }

  void feature_block() {
    ast::Gated gated{.span = p_.here()};
    const size_t outer_count = features_.size();
    block_into(gated.declarations, [&] {
      p_.advance();
      do {
        features_.push_back(feature());
      } while (p_.accept(Tok::And));
      gated.span = p_.since(gated.span);
    });
    gated.features = features_;
    features_.resize(outer_count);
    if (in_tests_) return p_.unsupported(gated.span, "`when` inside `module tests`");
    p_.module->gated.push_back(std::move(gated));
  }

  void test_block() {
    const Span header = p_.span(p_.advance()).to(p_.here());
    if (!p_.accept_word("tests"))
      p_.fail(header, "the only inline module is `module tests:`", "any other module is a file");
    if (has_tests_) p_.fail(header, "a file can have only one `module tests:` block");
    if (!features_.empty()) p_.module->tests.unsupported.push_back({header, "`module tests` inside `when`"});
    has_tests_ = in_tests_ = true;
    block_into(p_.module->tests, [] {});
    in_tests_ = false;
  }

  bool skip_unsupported() {
    if (!p_.at(Tok::Rust) || !p_.at(Tok::Dot, 1)) return skip_vocabulary_block(p_);
    p_.unsupported(p_.here().to(p_.span(p_.peek(2))), "Rust interop");
    p_.skip_line();
    p_.skip_block();
    return true;
  }

  [[noreturn]] void refuse_statement() {
    if (recognise_habit(p_)) p_.expected("a declaration");
    const size_t name = p_.at(Tok::Let) || p_.at(Tok::Mut) ? 1 : 0;
    const bool is_variable = p_.at(Tok::Name, name) && (p_.at(Tok::Assign, name + 1) || p_.at(Tok::Colon, name + 1));
    // A script has many top-level statements, but they are one mistake.
    if (std::exchange(refused_statement_, true)) throw LineAbandoned();
    if (is_variable) {
      p_.fail(p_.span(p_.peek(name)), "a variable cannot be declared at the top level of a module",
              fmt::format("write `const {0} = value`, or `static {0}: Type = value` if it changes",
                          p_.text(p_.peek(name))));
    }
    p_.fail(p_.here(), "a statement cannot stand at the top level of a module",
            "put the program's statements in `def main() -> None:`, which runs by itself");
  }

  Parser& p_;
  std::vector<std::string> features_;  ///< Of the enclosing `when` blocks.
  bool has_tests_ = false;
  bool in_tests_ = false;
  bool refused_statement_ = false;
};

bool at_declaration(const Parser& p) {
  constexpr Tok kStarts[] = {Tok::At,    Tok::Pub,  Tok::Import, Tok::From,    Tok::Model, Tok::Class,
                             Tok::Trait, Tok::Enum, Tok::Type,   Tok::Newtype, Tok::Const, Tok::Static};
  return at_function(p) || std::ranges::count(kStarts, p.peek().kind) != 0;
}

}  // namespace

ParsedFile parse(const SourceMap& sources, FileId file, Diagnostics& diagnostics, TopLevelStatements statements) {
  const SourceFile& source = sources[file];
  ParsedFile parsed;
  FileErrors errors(diagnostics);
  try {
    Parser parser(file, source.text, tokenize(file, source.text, errors), errors);
    parser.module = &parsed.module;
    parser.declarations = &parsed.module.declarations;
    parser.standard = parser.async_enabled = source.standard;
    TopLevel top_level(parser);
    // An earlier input may have imported `std.async`.
    if (statements == TopLevelStatements::Allowed) parser.async_enabled = true;
    parse_lines(parser, [&] {
      if (statements == TopLevelStatements::Refused || at_declaration(parser)) return top_level.declaration();
      const size_t failures = parser.failures();
      const ast::StmtId statement = parse_statement(parser);
      if (parser.failures() == failures) parsed.statements.push_back(statement);
    });
    parsed.has_syntax_errors = errors.malformed();
  } catch (const FileAbandoned&) {
    parsed.has_syntax_errors = true;
  }
  return parsed;
}

}  // namespace incan::syntax
