#include "compiler/modules/test_declarations.hpp"

#include <algorithm>

namespace incan::modules {
namespace {

constexpr std::string_view kMarkers[] = {"fixture", "mark", "parametrize", "resource", "serial", "skip",
                                         "skipif",  "slow", "test",        "timeout",  "xfail",  "xfailif"};
constexpr std::string_view kHandover = "__handover";
constexpr std::string_view kHandoverType = "__Handover";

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

/// Gives each `yield` of the function an operand, and lists them.
std::vector<ast::ExprId> complete_yields(ast::Module& syntax, const ast::Function& fixture) {
  const Span whole = fixture.name.span.to(syntax[fixture.body.back()].span);
  std::vector<ast::ExprId> yields;
  for (size_t index = 0; index < syntax.exprs.size(); ++index) {
    const ast::ExprId id(index);
    const Span span = syntax[id].span;
    if (syntax[id].kind != ast::ExprKind::Yield || span.start < whole.start || span.end > whole.end) continue;
    yields.push_back(id);
    if (syntax[id].operands.empty() || !syntax[id].operands[0]) {
      const ast::ExprId none = syntax.exprs.add({.kind = ast::ExprKind::None, .span = span});
      syntax.exprs[id].operands = {none};
    }
  }
  return yields;
}

void import_handover(ast::Module& syntax, Span span) {
  if (origin_of(syntax, kHandoverType) != kHandoverType) return;
  syntax.declarations.imports.push_back({.span = span,
                                         .path = {{"std", span}, {"core", span}, {"fixtures", span}},
                                         .items = {{{"Handover", span}, {kHandoverType, span}}}});
}

/// `yield value` becomes `await __handover.give(value)`.
void hand_over(ast::Module& syntax, ast::ExprId yield) {
  using ast::ExprKind;
  const Span span = syntax[yield].span;
  const ast::ExprId handover = syntax.exprs.add({.kind = ExprKind::Name, .span = span, .name = {kHandover, span}});
  const ast::ExprId give =
      syntax.exprs.add({.kind = ExprKind::Member, .span = span, .name = {"give", span}, .operands = {handover}});
  ast::Expr call{.kind = ExprKind::Call, .span = span, .operands = {give}};
  call.items.push_back({syntax[yield].operands[0]});
  const ast::ExprId awaited = syntax.exprs.add(std::move(call));
  syntax.exprs[yield] = {.kind = ExprKind::Await, .span = span, .operands = {awaited}};
}

/// The result type keeps its span, where the runner reads the type of the fixture's value.
void make_resumable(ast::Module& syntax, ast::Function& fixture) {
  const Span span = syntax[fixture.result].span;
  const auto named = [&](std::string_view name, std::vector<ast::TypeId> arguments) {
    return syntax.types.add({ast::TypeKind::Named, span, {{name, span}}, std::move(arguments)});
  };
  const std::vector<ast::ExprId> yields = complete_yields(syntax, fixture);
  if (!fixture.is_async) {
    fixture.result = named("Generator", {fixture.result});
    return;
  }
  import_handover(syntax, span);
  fixture.parameters.insert(fixture.parameters.begin(), {{kHandover, span}, named(kHandoverType, {fixture.result})});
  fixture.result = named("None", {});
  for (const ast::ExprId yield : yields) hand_over(syntax, yield);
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
    if (is_fixture && function.yields && !function.body.empty()) make_resumable(module.syntax, function);
  }
}

}  // namespace incan::modules
