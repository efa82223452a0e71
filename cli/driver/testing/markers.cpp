#include "cli/driver/testing/markers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/modules/test_declarations.hpp"

namespace incan::driver::testing {
namespace {

using ast::ExprKind;
using modules::testing_name;

#ifdef __APPLE__
constexpr std::string_view kPlatform = "macos";
#else
constexpr std::string_view kPlatform = "linux";
#endif

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> names(1);
  for (const char c : text) {
    if (c == ',') {
      names.emplace_back();
    } else if (c != ' ') {
      names.back() += c;
    }
  }
  if (names.size() > 1 && names.back().empty()) names.pop_back();
  return names;
}

Variation combine(Variation outer, const Variation& inner) {
  outer.id += outer.id.empty() ? inner.id : "-" + inner.id;
  outer.arguments.insert(inner.arguments.begin(), inner.arguments.end());
  Marks& marks = outer.marks;
  if (inner.marks.skip) marks.skip = inner.marks.skip;
  if (inner.marks.xfail) marks.xfail = inner.marks.xfail;
  if (inner.marks.timeout) marks.timeout = inner.marks.timeout;
  marks.serial = marks.serial || inner.marks.serial;
  marks.names.insert(inner.marks.names.begin(), inner.marks.names.end());
  marks.resources.insert(inner.marks.resources.begin(), inner.marks.resources.end());
  return outer;
}

}  // namespace

void MarkerReader::refuse(ast::ExprId id, std::string message, std::string hint) {
  diagnostics_.report(Code::Type, syntax_[id].span, std::move(message)).hint(std::move(hint));
}

std::vector<ast::ExprId> MarkerReader::markers_of(const ast::Function& function) const {
  const auto found = module_.markers.find(function.name.span);
  return found == module_.markers.end() ? std::vector<ast::ExprId>() : found->second;
}

ast::ExprId MarkerReader::find(const ast::Function& function, std::string_view marker) const {
  for (const ast::ExprId id : markers_of(function)) {
    if (testing_name(syntax_, id) == marker) return id;
  }
  return {};
}

std::vector<ast::ExprId> MarkerReader::bind(ast::ExprId call, const std::vector<std::string_view>& parameters,
                                            size_t required) {
  const std::string_view marker = testing_name(syntax_, call);
  std::vector<ast::ExprId> bound(parameters.size());
  size_t next = 0;
  for (const ast::Item& item : syntax_[call].items) {
    const size_t position =
        item.name.text.empty() ? next++ : std::ranges::find(parameters, item.name.text) - parameters.begin();
    if (position < bound.size() && !bound[position] && item.spread == ast::Spread::None) {
      bound[position] = item.value;
    } else {
      refuse(item.value, fmt::format("`{}` does not take this argument", marker),
             did_you_mean(item.name.text, parameters));
    }
  }
  for (size_t position = 0; position < required; ++position) {
    if (!bound[position]) refuse(call, fmt::format("`{}` needs the argument `{}`", marker, parameters[position]));
  }
  return bound;
}

ast::ExprId MarkerReader::value_of(ast::ExprId id) const {
  const ast::Expr& expr = syntax_[id];
  if (expr.kind == ExprKind::Group) return value_of(expr.operands[0]);
  if (expr.kind != ExprKind::Name) return id;
  for (const ast::Global& global : syntax_.declarations.globals) {
    // Looking only upwards rules out cycles.
    const bool is_earlier = global.value && syntax_[global.value].span.end <= expr.span.start;
    if (global.name.text == expr.name.text && !global.is_static && is_earlier) return value_of(global.value);
  }
  return id;
}

std::string MarkerReader::marker_name(ast::ExprId id, const std::set<std::string>* registered) {
  std::string name = text_of(id);
  if (id && registered != nullptr && !registered->contains(name)) {
    refuse(id, fmt::format("the marker `{}` is not registered", name), "list it in `const TEST_MARKERS = [...]`");
  }
  return name;
}

std::string MarkerReader::text_of(ast::ExprId id) {
  if (!id) return {};
  id = value_of(id);
  if (syntax_[id].kind == ExprKind::String) return std::string(syntax_[id].text);
  if (syntax_[id].kind == ExprKind::Call && testing_name(syntax_, id) == "platform") return std::string(kPlatform);
  refuse(id, "this must be a string literal", "tests are collected before any code runs");
  return {};
}

bool MarkerReader::truth_of(ast::ExprId id) {
  if (!id) return false;
  id = value_of(id);
  const ast::Expr& expr = syntax_[id];
  const auto is = [&](ast::Operator op) {
    return (expr.kind == ExprKind::Unary || expr.kind == ExprKind::Binary) && expr.op == op;
  };
  if (expr.kind == ExprKind::Bool) return expr.integer != 0;
  if (is(ast::Operator::Not)) return !truth_of(expr.operands[0]);
  if (is(ast::Operator::And) || is(ast::Operator::Or)) {
    const bool left = truth_of(expr.operands[0]);
    const bool right = truth_of(expr.operands[1]);
    return is(ast::Operator::And) ? left && right : left || right;
  }
  if (is(ast::Operator::Equal) || is(ast::Operator::NotEqual)) {
    return (text_of(expr.operands[0]) == text_of(expr.operands[1])) == is(ast::Operator::Equal);
  }
  if (expr.kind == ExprKind::Call && testing_name(syntax_, id) == "feature") {
    return options_.test_features.contains(text_of(bind(id, {"name"}, 1)[0]));
  }
  refuse(id, "this condition cannot be decided while tests are collected",
         "use `true`, `false`, `not`, `and`, `or`, `platform() == \"linux\"` and `feature(\"name\")`");
  return false;
}

std::vector<ast::ExprId> MarkerReader::items_of(ast::ExprId list) {
  std::vector<ast::ExprId> values;
  if (!list) return values;
  list = value_of(list);
  const auto is_spread = [](const ast::Item& item) { return item.spread != ast::Spread::None; };
  if (syntax_[list].kind != ExprKind::List || std::ranges::any_of(syntax_[list].items, is_spread)) {
    refuse(list, "this must be a list literal", "tests are collected before any code runs");
    return values;
  }
  for (const ast::Item& item : syntax_[list].items) values.push_back(item.value);
  return values;
}

std::set<std::string> MarkerReader::listed_in(std::string_view constant, const std::set<std::string>* registered) {
  std::set<std::string> strings;
  for (const ast::Global& global : syntax_.declarations.globals) {
    if (global.name.text != constant) continue;
    for (const ast::ExprId item : items_of(global.value)) strings.insert(marker_name(item, registered));
  }
  return strings;
}

FixtureOptions MarkerReader::fixture_options(const ast::Function& fixture) {
  const std::vector<ast::ExprId> given = bind(find(fixture, "fixture"), {"scope", "autouse"}, 0);
  const auto* scope = given[0] ? std::ranges::find(kScopeNames, text_of(given[0])) : std::begin(kScopeNames);
  if (scope == std::end(kScopeNames)) {
    refuse(given[0], R"(a fixture's scope is "function", "module" or "session")");
    return {};
  }
  return {static_cast<Scope>(scope - std::begin(kScopeNames)), truth_of(given[1])};
}

void MarkerReader::apply(ast::ExprId marker, Marks& marks) {
  const std::string_view name = testing_name(syntax_, marker);
  if (name == "skip" || name == "xfail" || name == "skipif" || name == "xfailif") {
    const bool is_conditional = name.ends_with("if");
    const auto given = is_conditional ? bind(marker, {"condition", "reason"}, 1) : bind(marker, {"reason"}, 0);
    const std::string reason = text_of(given.back());
    if (is_conditional && !truth_of(given[0])) return;
    (name.starts_with("skip") ? marks.skip : marks.xfail) = reason;
    marks.names.emplace(name.starts_with("skip") ? "skip" : "xfail");
  } else if (name == "slow" || name == "serial") {
    bind(marker, {}, 0);
    marks.names.emplace(name);
    marks.serial = marks.serial || name == "serial";
  } else if (name == "mark") {
    marks.names.insert(marker_name(bind(marker, {"name"}, 1)[0], registered_));
  } else if (name == "resource") {
    marks.resources.insert(text_of(bind(marker, {"name"}, 1)[0]));
  } else if (name == "timeout") {
    const ast::ExprId duration = bind(marker, {"duration"}, 1)[0];
    marks.timeout = parse_duration(text_of(duration));
    if (duration && !marks.timeout) refuse(duration, "this is not a duration", R"(write "250ms", "5s" or "2m")");
  } else if (name != "test" && name != "parametrize") {
    refuse(marker, "this is not a marker of a test");
  }
}

Variation MarkerReader::case_of(ast::ExprId value, const std::vector<std::string>& names) {
  Variation variation;
  if (syntax_[value].kind == ExprKind::Call && testing_name(syntax_, value) == "param_case") {
    const std::vector<ast::ExprId> given = bind(value, {"value", "marks", "id"}, 1);
    for (const ast::ExprId marker : items_of(given[1])) apply(marker, variation.marks);
    variation.id = text_of(given[2]);
    if (!given[0]) return variation;
    value = given[0];
  }
  std::vector<ast::ExprId> parts;
  const ast::Expr& tuple = syntax_[value_of(value)];
  if (names.size() == 1) {
    parts.push_back(value);
  } else if (tuple.kind == ExprKind::Tuple && tuple.items.size() == names.size()) {
    for (const ast::Item& item : tuple.items) parts.push_back(item.value);
  } else {
    refuse(value, fmt::format("each case must be a tuple of {} values", names.size()));
  }
  std::string id;
  for (size_t position = 0; position < parts.size(); ++position) {
    const ast::Expr& part = syntax_[parts[position]];
    const std::string_view text = sources_.text(part.span);
    variation.arguments[names[position]] = part.span;
    id.append(position == 0 ? "" : "-").append(part.kind == ExprKind::String ? part.text : text);
  }
  if (variation.id.empty()) variation.id = id;
  return variation;
}

std::vector<Variation> MarkerReader::cases_of(ast::ExprId parametrize, const ast::Function& test,
                                              std::set<std::string>& taken) {
  const std::vector<ast::ExprId> given = bind(parametrize, {"names", "values", "ids"}, 2);
  if (!given[0]) return {};
  const std::vector<std::string> names = split_names(text_of(given[0]));
  for (const std::string& name : names) {
    if (std::ranges::count(test.parameters, name, [](const ast::Parameter& p) { return p.name.text; }) == 0) {
      refuse(given[0], fmt::format("`{}` has no parameter `{}`", test.name.text, name));
      return {};
    }
    if (!taken.insert(name).second) refuse(given[0], fmt::format("`{}` is given its values twice", name));
  }
  std::vector<Variation> cases;
  for (const ast::ExprId value : items_of(given[1])) cases.push_back(case_of(value, names));
  const std::vector<ast::ExprId> ids = items_of(given[2]);
  if (given[2] && ids.size() != cases.size()) {
    refuse(given[2], fmt::format("there are {} cases, but {} ids", cases.size(), ids.size()));
  }
  for (size_t index = 0; index < std::min(ids.size(), cases.size()); ++index) cases[index].id = text_of(ids[index]);
  return cases;
}

std::vector<Variation> MarkerReader::variations(const ast::Function& test, const std::set<std::string>* registered) {
  registered_ = registered;
  std::vector<Variation> all(1);
  for (const ast::ExprId marker : markers_of(test)) apply(marker, all[0].marks);
  std::set<std::string> taken;
  for (const ast::ExprId marker : markers_of(test)) {
    if (testing_name(syntax_, marker) != "parametrize") continue;
    const std::vector<Variation> cases = cases_of(marker, test, taken);
    for (const Variation& outer : std::exchange(all, {})) {
      for (const Variation& inner : cases) all.push_back(combine(outer, inner));
    }
  }
  // An id stays on one line.
  for (Variation& variation : all) {
    std::ranges::replace_if(
        variation.id, [](unsigned char c) { return c < ' '; }, ' ');
  }
  return all;
}

}  // namespace incan::driver::testing
