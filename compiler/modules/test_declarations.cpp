#include "compiler/modules/test_declarations.hpp"

#include <algorithm>

namespace incan::modules {
namespace {

constexpr std::string_view kMarkers[] = {"fixture", "mark", "parametrize", "resource", "serial", "skip",
                                         "skipif",  "slow", "test",        "timeout",  "xfail",  "xfailif"};

/// The dotted path that an imported name stands for, or else the name.
std::string origin_of(const ast::Module& syntax, std::string_view name) {
  for (const ast::Import& import : syntax.declarations.imports) {
    const auto item = std::ranges::find(import.items, name, [](const ast::ImportItem& i) { return i.bound.text; });
    if (import.root != ast::ImportRoot::Nearby || (item == import.items.end() && import.bound.text != name)) continue;
    std::string path;
    for (const ast::Name& segment : import.path) path.append(path.empty() ? "" : ".").append(segment.text);
    return item == import.items.end() ? path : path.append(".").append(item->name.text);
  }
  return std::string(name);
}

std::string path_of(const ast::Module& syntax, ast::ExprId id) {
  const ast::Expr& expr = syntax[id];
  if (expr.kind == ast::ExprKind::Name) return origin_of(syntax, expr.name.text);
  return expr.kind == ast::ExprKind::Member ? path_of(syntax, expr.operands[0]).append(".").append(expr.name.text) : "";
}

void make_generator(ast::Module& syntax, ast::Function& fixture) {
  if (fixture.is_async) {
    syntax.declarations.unsupported.push_back({fixture.name.span, "an async fixture that yields"});
    return;
  }
  const Span span = syntax[fixture.result].span;
  fixture.result = syntax.types.add({ast::TypeKind::Named, span, {{"Generator", span}}, {fixture.result}});
  for (const ast::StmtId statement : fixture.body) {
    if (syntax[statement].kind != ast::StmtKind::Expression) continue;
    ast::Expr& value = syntax.exprs[syntax[statement].value];
    if (value.kind == ast::ExprKind::Yield && (value.operands.empty() || !value.operands[0])) {
      value.operands = {syntax.exprs.add({.kind = ast::ExprKind::None, .span = value.span})};
    }
  }
}

}  // namespace

std::string_view testing_name(const ast::Module& syntax, ast::ExprId expression) {
  constexpr std::string_view kOthers[] = {"feature", "param_case", "platform"};
  constexpr std::string_view kPrefix = "std.testing.";
  const bool is_call = syntax[expression].kind == ast::ExprKind::Call;
  const std::string path = path_of(syntax, is_call ? syntax[expression].operands[0] : expression);
  if (!path.starts_with(kPrefix)) return {};
  for (const auto names : {std::span<const std::string_view>(kMarkers), std::span<const std::string_view>(kOthers)}) {
    const auto found = std::ranges::find(names, std::string_view(path).substr(kPrefix.size()));
    if (found != names.end()) return *found;
  }
  return {};
}

void include_inline_tests(ast::Module& syntax) {
  ast::Declarations& into = syntax.declarations;
  for (ast::Import import : syntax.tests.imports) {
    // The block is a scope of its own, so it may import again what the file has imported.
    const auto is_imported = [&](std::string_view name) { return origin_of(syntax, name) != name; };
    const bool had_items = !import.items.empty();
    std::erase_if(import.items, [&](const ast::ImportItem& item) { return is_imported(item.bound.text); });
    if (had_items ? !import.items.empty() : !is_imported(import.bound.text)) into.imports.push_back(std::move(import));
  }
  const auto append = [&](auto ast::Declarations::*kind) {
    std::ranges::copy(syntax.tests.*kind, std::back_inserter(into.*kind));
  };
  append(&ast::Declarations::functions);
  append(&ast::Declarations::types);
  append(&ast::Declarations::globals);
  append(&ast::Declarations::aliases);
  append(&ast::Declarations::unsupported);
}

void set_markers_aside(Module& module) {
  for (ast::Function& function : module.syntax.declarations.functions) {
    bool is_fixture = false;
    std::erase_if(function.decorators, [&](const ast::Decorator& decorator) {
      const std::string_view name = testing_name(module.syntax, decorator.expression);
      if (std::ranges::count(kMarkers, name) == 0) return false;
      is_fixture = is_fixture || name == "fixture";
      module.markers[function.name.span].push_back(decorator.expression);
      return true;
    });
    if (is_fixture && function.yields) make_generator(module.syntax, function);
  }
}

}  // namespace incan::modules
