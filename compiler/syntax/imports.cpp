#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::ImportRoot;

bool at_separator(const Parser& p, size_t ahead) { return p.at(Tok::Dot, ahead) || p.at(Tok::DoubleColon, ahead); }

bool accept_root(Parser& p, Tok keyword) {
  if (!p.at(keyword) || !at_separator(p, 1)) return false;
  p.advance();
  p.advance();
  return true;
}

void parse_module_path(Parser& p, ast::Import& import) {
  const Span start = p.here();
  uint32_t dots = 0;
  while (p.at(Tok::Dot) || p.at(Tok::Range) || p.at(Tok::Ellipsis)) dots += p.text(p.advance()).size();
  if (dots == 1)
    p.fail(start, "a path cannot start with a single `.`", "a module in the same directory needs no prefix");
  if (dots > 0) import.climb = dots - 1;
  while (accept_root(p, Tok::Super)) ++import.climb;

  if (import.climb > 0) {
    import.root = ImportRoot::Parent;
  } else if (accept_root(p, Tok::Crate)) {
    import.root = ImportRoot::Crate;
  } else if (accept_root(p, Tok::Pub)) {
    if (p.previous().kind == Tok::Dot) p.fail(p.since(start), "a package's path starts with `pub::`");
    import.root = ImportRoot::Package;
  } else if (accept_root(p, Tok::Rust)) {
    import.root = ImportRoot::Rust;
  } else if (p.accept(Tok::Python)) {
    import.root = ImportRoot::Python;
    if (p.at(Tok::String)) {
      const ast::Name quoted = p.take_name();
      import.path = {{ quoted.text.substr(1, quoted.text.size() - 2), quoted.span }};
      return;
    }
    if (at_separator(p, 0)) p.advance();
  }
  if (p.at(Tok::Import)) p.expected("the name of a module");
  import.path = parse_path(p, "the name of a module");
}

/// `@ "1.0" with ["feature"]`, after the path of a crate.
void skip_crate_requirement(Parser& p) {
  if (p.accept(Tok::At)) parse_literal(p);
  if (p.accept(Tok::With)) parse_expression(p);
}

ast::ImportItem parse_item(Parser& p, ImportRoot root) {
  if (p.at(Tok::Star))
    p.fail(p.here(), "Incan has no `import *`", "list the names, or import the module and qualify them");
  const bool is_rust_name = root == ImportRoot::Rust && is_word(p.peek().kind);
  const ast::Name name = is_rust_name ? p.take_name() : p.expect_name("a name to import");
  return {name, p.accept(Tok::As) ? p.expect_name("a name") : name};
}

void parse_items(Parser& p, ast::Import& import) {
  p.expect(Tok::Import);
  const auto item = [&] { import.items.push_back(parse_item(p, import.root)); };
  if (p.accept(Tok::LeftParen)) {
    if (p.at(Tok::RightParen)) p.expected("a name to import");
    parse_comma_list(p, Tok::RightParen, item);
    return;
  }
  do {
    item();
  } while (p.accept(Tok::Comma) && !p.at(Tok::Newline));
}

bool is_below_std(const ast::Import& import, std::string_view module) {
  return import.root == ImportRoot::Nearby && import.path.size() >= 2 && import.path[0].text == "std" &&
         import.path[1].text == module;
}

}  // namespace

void parse_import(Parser& p, bool is_public) {
  const Span start = p.here();
  const bool has_items = p.advance().kind == Tok::From;
  if (is_public && !has_items)
    p.fail(start, "Incan has no `pub import`", "re-export with `pub from module import name`");
  ast::Import import{.is_public = is_public};
  parse_module_path(p, import);
  // Now, so that a mistake further along this line does not also fault every use of the keywords.
  if (is_below_std(import, "async")) p.async_enabled = true;
  if (is_below_std(import, "interop") || import.root == ImportRoot::Package) p.vocabulary_imported = true;

  if (import.root == ImportRoot::Rust) skip_crate_requirement(p);
  if (has_items) {
    parse_items(p, import);
  } else {
    import.bound = p.accept(Tok::As) ? p.expect_name("a name") : import.path.back();
    if (p.at(Tok::Comma)) p.fail(p.here(), "`import` takes one module", "give each an `import` line of its own");
  }
  import.span = p.since(start);
  expect_line_end(p);
  p.declarations->imports.push_back(std::move(import));
}

}  // namespace incan::syntax
