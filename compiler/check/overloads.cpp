#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arguments.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/diagnostics/limit.hpp"

namespace incan::check {
namespace {

using Candidates = std::vector<const Target*>;

/// Closures whose parameters differ between overloads multiply the readings of the calls inside them.
constexpr size_t kMostReadings = 10'000;

/// How well an overload suits a call. Greater is better.
struct Fit {
  bool gives_expected = false;
  bool converts_to_expected = false;
  int exact_arguments = 0;
  ptrdiff_t specificity = 0;  ///< Falls with each type parameter.
  auto operator<=>(const Fit&) const = default;
};

std::optional<Fit> try_overload(BodyContext& cx, const Target& target, const Arguments& arguments,
                                const std::vector<TypeId>& natural, TypeId expected, Span span) {
  const Trial trial(cx);
  const ExprId call = apply(cx, target, arguments, expected, span);
  if (!trial.succeeded()) {
    return std::nullopt;
  }
  Fit fit{.specificity = -std::ssize(target.callee.type_arguments)};
  for (size_t i = 0; i < std::min(natural.size(), target.formals.size()); ++i) {
    fit.exact_arguments += natural[i] == cx.resolve(target.formals[i].type) ? 1 : 0;
  }
  if (cx.kind_of(expected) != TypeKind::Variable) {
    fit.gives_expected = cx.inference.unify(target.result, expected);
    fit.converts_to_expected = static_cast<bool>(try_coerce(cx, call, expected));
  }
  return fit;
}

/// Tries each candidate. An argument that is a call needs no destination, so it is checked once and left in
/// `arguments`.
OverloadChoice choose(BodyContext& cx, const Candidates& candidates, Arguments& arguments, TypeId expected, Span span) {
  OverloadChoice choice;
  std::vector<TypeId> natural;
  for (Argument& argument : arguments) {
    ExprId value = argument.checked;
    if (!value && argument.spread == ast::Spread::None) {
      const Trial trial(cx);
      value = check_expression(cx, argument.written);
      if (trial.succeeded() && !cx.types.mentions(cx.tree[value].type, TypeKind::Variable) &&
          cx.tree[value].kind == ExprKind::Call && cx.inference.mark() == trial.start()) {
        argument.checked = value;
        choice.standalone.push_back(natural.size());
      }
    }
    natural.push_back(value ? cx.type_of(value) : TypeId());
  }
  choice.has_faulty_argument = std::ranges::count(natural, sem::kError) != 0;
  std::optional<Fit> best;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const std::optional<Fit> fit = try_overload(cx, *candidates[i], arguments, natural, expected, span);
    if (fit > best) {
      choice.best.clear();
      best = fit;
    }
    if (fit && fit == best) {
      choice.best.push_back(i);
    }
  }
  return choice;
}

void add_types_of_locals(BodyContext& cx, ast::ExprId id, std::vector<TypeId>& types) {
  if (!id) {
    return;
  }
  const ast::Expr& written = cx.syntax[id];
  if (const auto local = written.kind == ast::ExprKind::Name ? cx.locals.find(written.name.text) : std::nullopt) {
    types.push_back(cx.resolve(local->narrowed ? local->narrowed : cx.tree[local->local].type));
  }
  for (const ast::ExprId operand : written.operands) {
    add_types_of_locals(cx, operand, types);
  }
  for (const ast::Item& item : written.items) {
    add_types_of_locals(cx, item.key, types);
    add_types_of_locals(cx, item.value, types);
  }
  for (const ast::Clause& clause : written.clauses) {
    add_types_of_locals(cx, clause.source, types);
  }
}

/// All that can differ between two readings of one call, and so lead to another choice.
std::vector<TypeId> surroundings_of(BodyContext& cx, const Arguments& arguments, TypeId expected) {
  std::vector<TypeId> types{cx.kind_of(expected) == TypeKind::Variable ? TypeId() : cx.resolve(expected),
                            cx.kind_of(cx.result) == TypeKind::Variable ? TypeId() : cx.resolve(cx.result)};
  for (const Argument& argument : arguments) {
    if (argument.checked) {
      types.push_back(cx.type_of(argument.checked));
    } else {
      add_types_of_locals(cx, argument.written, types);
    }
  }
  return types;
}

/// A call inside the arguments of another is read once for each of the outer one's candidates. Choosing anew each time
/// would take time exponential in their nesting.
OverloadChoice recall_or_choose(BodyContext& cx, const Candidates& candidates, Arguments& arguments, TypeId expected,
                                Span span) {
  auto& readings = cx.overload_choices[{span, candidates[0]->callee.function}];
  std::vector<TypeId> surroundings = surroundings_of(cx, arguments, expected);
  if (const auto known = readings.find(surroundings); known != readings.end()) {
    for (const size_t position : known->second.standalone) {
      arguments[position].checked = check_expression(cx, arguments[position].written);
    }
    return known->second;
  }
  if (readings.size() == kMostReadings) {
    throw LimitExceeded(fmt::format("the overloaded calls around this one read it more than {} ways", kMostReadings),
                        "bind the inner calls and closures to annotated variables", span);
  }
  return readings[std::move(surroundings)] = choose(cx, candidates, arguments, expected, span);
}

}  // namespace

ExprId apply_overloads(BodyContext& cx, const std::vector<Target>& targets, const Arguments& arguments, TypeId expected,
                       Span span) {
  Candidates candidates;
  for (const Target& target : targets) {
    const Trial trial(cx);
    if (Exprs setup; targets.size() == 1 || bind_arguments(cx, target, arguments, span, setup)) {
      candidates.push_back(&target);
    }
  }
  if (candidates.size() <= 1) {
    return apply(cx, candidates.empty() ? targets[0] : *candidates[0], arguments, expected, span);
  }
  Arguments shared = arguments;
  const OverloadChoice choice = recall_or_choose(cx, candidates, shared, expected, span);
  if (choice.best.size() == 1) {
    return apply(cx, *candidates[choice.best[0]], shared, expected, span);
  }
  const size_t errors = cx.context.diagnostics.error_count();
  if (choice.has_faulty_argument) {
    abandon(cx, shared, span);
  }
  if (errors == cx.context.diagnostics.error_count()) {
    Diagnostic& problem = cx.context.error(
        span, fmt::format("{} `{}` fits this call", choice.best.empty() ? "no" : "more than one", targets[0].name));
    problem.hint(choice.best.empty() ? "" : "annotate the type of the result or of an argument");
    for (const Target* target : candidates) {
      problem.note(fmt::format("there is one of type `{}`", cx.display(signature_of(cx, *target))));
    }
  }
  return cx.tree.error(span);
}

}  // namespace incan::check
