#include "compiler/check/arguments.hpp"

#include <algorithm>

#include "compiler/check/expressions.hpp"

namespace incan::check {
namespace {

using sem::ParameterKind;

Span span_of(BodyContext& cx, const Argument& argument) {
  return argument.checked ? cx.tree[argument.checked].span : cx.syntax[argument.written].span;
}

class Binder {
 public:
  Binder(BodyContext& cx, const Target& target, Exprs& setup)
      : cx_(cx), target_(target), setup_(setup), taken_(target.formals.size()) {}

  bool bind(const Argument& argument) {
    switch (argument.spread) {
      case ast::Spread::Positional: return spread_positional(argument);
      case ast::Spread::Keyword: return spread_keywords(argument);
      default: return argument.name.text.empty() ? positional(argument) : named(argument);
    }
  }

  bool check_complete(Span span) {
    std::string missing;
    size_t count = 0;
    for (size_t i = 0; i < taken_.size(); ++i) {
      if (const Formal& formal = target_.formals[i]; !taken_[i] && formal.is_required()) {
        missing += count++ == 0 ? "" : ", ";
        missing += formal.name.empty() ? fmt::format("of type `{}`", cx_.display(formal.type))
                                       : fmt::format("`{}`", formal.name);
      }
    }
    return count == 0 ||
           refuse(span, fmt::format("{} is missing the {}{} {}", subject(), noun(), count == 1 ? "" : "s", missing));
  }

  std::vector<BoundArgument> bound;

 private:
  bool refuse(Span span, std::string message, std::string hint = {}) {
    cx_.refuse(span, std::move(message), std::move(hint));
    return false;
  }
  std::string subject() const { return target_.name.empty() ? "this call" : fmt::format("`{}`", target_.name); }
  std::string_view noun() const { return target_.form == Target::Form::Record ? "field" : "argument"; }

  bool take(const Argument& argument, size_t formal) {
    taken_[formal] = true;
    bound.push_back({argument, static_cast<uint32_t>(formal), setup_.size()});
    return true;
  }

  std::optional<size_t> rest(ParameterKind kind) const {
    const auto found = std::ranges::find(target_.formals, kind, &Formal::kind);
    return found == target_.formals.end() ? std::nullopt : std::optional<size_t>(found - target_.formals.begin());
  }

  std::optional<size_t> next_fixed() {
    for (; position_ < taken_.size(); ++position_) {
      const Formal& formal = target_.formals[position_];
      if (!taken_[position_] && !formal.keyword_only && formal.kind == ParameterKind::Single) {
        return position_;
      }
    }
    return std::nullopt;
  }

  bool positional(const Argument& argument) {
    const Span span = span_of(cx_, argument);
    if (has_named_) {
      return refuse(span, "a positional argument cannot follow a named one");
    }
    if (const auto formal = next_fixed() ? next_fixed() : rest(ParameterKind::PositionalRest)) {
      return take(argument, *formal);
    }
    if (target_.form == Target::Form::Record && !target_.formals.empty()) {
      return refuse(span, fmt::format("the fields of {} are given by name", subject()),
                    fmt::format("write `{}({}=...)`", target_.name, target_.formals[0].name));
    }
    return refuse(span, fmt::format("too many arguments for {}", subject()));
  }

  bool named(const Argument& argument) {
    has_named_ = true;
    const std::string_view name = argument.name.text;
    // Arguments mostly come in the order of their parameters.
    const size_t likely = bound.empty() ? 0 : bound.back().formal + 1;
    for (size_t step = 0; step < taken_.size(); ++step) {
      const size_t i = (likely + step) % taken_.size();
      const Formal& formal = target_.formals[i];
      if (formal.kind != ParameterKind::Single || (formal.name != name && formal.alias != name)) {
        continue;
      }
      if (formal.hidden) {
        return refuse(argument.name.span, fmt::format("the field `{}` of {} is private", name, subject()),
                      "mark it `pub`, or build the value in a method of the type");
      }
      return taken_[i] ? refuse(argument.name.span, fmt::format("the {} `{}` is given twice", noun(), name))
                       : take(argument, i);
    }
    if (const auto formal = rest(ParameterKind::KeywordRest)) {
      const bool repeated = !extra_names_.insert(name).second;
      return repeated ? refuse(argument.name.span, fmt::format("the argument `{}` is given twice", name))
                      : take(argument, *formal);
    }
    std::vector<std::string_view> names;
    std::ranges::transform(target_.formals, std::back_inserter(names), &Formal::name);
    return refuse(argument.name.span, fmt::format("{} has no {} named `{}`", subject(), noun(), name),
                  did_you_mean(name, names));
  }

  bool spread_positional(const Argument& argument) {
    const ast::Expr& written = cx_.syntax[ungrouped(cx_.syntax, argument.written)];
    if (written.kind == ast::ExprKind::Tuple || written.kind == ast::ExprKind::List) {
      return std::ranges::all_of(
          written.items, [&](const ast::Item& item) { return bind({.written = item.value, .spread = item.spread}); });
    }
    const auto formal = next_fixed() ? std::nullopt : rest(ParameterKind::PositionalRest);
    const ExprId value = check_expression(cx_, argument.written, formal ? target_.formals[*formal].type : TypeId());
    const TypeId type = cx_.type_of(value);
    if (cx_.types.kind(type) != TypeKind::Tuple) {
      return formal ? take({.checked = value, .spread = argument.spread}, *formal)
                    : type != sem::kError &&
                          refuse(written.span,
                                 "the length of this value is not known here, so it cannot fill fixed parameters",
                                 "spread a tuple or a list literal");
    }
    const ExprId tuple = cx_.tree.hold(value, setup_);
    uint32_t index = 0;
    return std::ranges::all_of(cx_.types[type].arguments, [&](TypeId element) {
      return positional({cx_.tree.add(ExprKind::Field, element, written.span, {tuple}, index++)});
    });
  }

  bool spread_keywords(const Argument& argument) {
    const ast::Expr& written = cx_.syntax[ungrouped(cx_.syntax, argument.written)];
    const auto has_literal_key = [&](const ast::Item& item) {
      return item.key && cx_.syntax[item.key].kind == ast::ExprKind::String;
    };
    const auto formal = rest(ParameterKind::KeywordRest);
    if (written.kind == ast::ExprKind::Dict && std::ranges::all_of(written.items, has_literal_key) &&
        (!formal || next_fixed())) {
      return std::ranges::all_of(written.items, [&](const ast::Item& item) {
        return named({.written = item.value, .name = {cx_.syntax[item.key].text, cx_.syntax[item.key].span}});
      });
    }
    return formal
               ? take(argument, *formal)
               : refuse(written.span, "the keys of this value are not known here, so it cannot fill fixed parameters",
                        "spread a dict literal whose keys are string literals");
  }

  BodyContext& cx_;
  const Target& target_;
  Exprs& setup_;
  std::vector<bool> taken_;
  std::set<std::string_view> extra_names_;
  size_t position_ = 0;
  bool has_named_ = false;
};

}  // namespace

Arguments arguments_of(const ast::Expr& call) {
  Arguments arguments;
  for (const ast::Item& item : call.items) {
    arguments.push_back({{}, item.value, item.name, item.spread});
  }
  return arguments;
}

std::optional<std::vector<BoundArgument>> bind_arguments(BodyContext& cx, const Target& target,
                                                         const Arguments& arguments, Span span, Exprs& setup) {
  Binder binder(cx, target, setup);
  if (std::ranges::all_of(arguments, [&](const Argument& argument) { return binder.bind(argument); }) &&
      binder.check_complete(span)) {
    return std::move(binder.bound);
  }
  return std::nullopt;
}

ExprId abandon(BodyContext& cx, const Arguments& arguments, Span span) {
  for (const Argument& argument : arguments) {
    cx.inference.unify(
        cx.tree[argument.checked ? argument.checked : check_expression(cx, argument.written, sem::kError)].type,
        sem::kError);
  }
  return cx.tree.error(span);
}

}  // namespace incan::check
