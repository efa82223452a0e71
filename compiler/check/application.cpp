#include "compiler/check/application.hpp"

#include <algorithm>

#include "compiler/check/arguments.hpp"
#include "compiler/check/bounds.hpp"
#include "compiler/check/collections.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/targets.hpp"

namespace incan::check {
namespace {

using sem::ParameterKind;

/// One application of a target to the arguments bound to it.
class Application {
 public:
  Application(BodyContext& cx, const Target& target, const std::vector<BoundArgument>& bound, Span span)
      : cx_(cx),
        target_(target),
        span_(span),
        site_(target.thaws                           ? Site::Builtin
              : target.form == Target::Form::Variant ? Site::Plain
                                                     : Site::Initializer) {
    for (const BoundArgument& entry : bound) {
      const Formal& formal = target.formals[entry.formal];
      const bool is_whole = formal.kind == ParameterKind::Single || entry.argument.spread != ast::Spread::None;
      slots_.push_back(
          {entry, is_whole ? formal.type : cx.types[formal.type].arguments.back(), entry.argument.checked});
    }
    if (target.form == Target::Form::Function) {
      obligations_ = obligations_of(cx, target.callee, span);
    }
  }

  /// `setup` is what binding the arguments gave.
  ExprId check(TypeId expected, const Exprs& setup) {
    take_hints(expected);
    for (Slot& slot : slots_) {
      if (!is_closure(slot)) {
        evaluate(slot);
      }
    }
    settle_shared_parameters();
    // Closures come last, since the other arguments give their parameters' types.
    for (Slot& slot : slots_) {
      if (!slot.value) {
        std::ranges::for_each(obligations_,
                              [&](const Obligation& obligation) { satisfies(cx_, obligation.type, obligation.bound); });
        evaluate(slot);
        settle(slot);
      }
    }
    std::ranges::for_each(obligations_, [&](const Obligation& obligation) { require(cx_, obligation); });
    if (!cx_.is_known(target_.result) && cx_.kind_of(target_.result) != TypeKind::Variable) {
      match_result(expected);
    }
    Exprs statements = in_written_order(setup);
    return cx_.tree.valued_block(std::move(statements), assemble());
  }

 private:
  struct Slot {
    BoundArgument bound;
    TypeId type;
    ExprId value;
    TypeId hint;
    bool settled = false;
  };

  bool is_closure(const Slot& slot) const {
    return !slot.value && cx_.syntax[ungrouped(cx_.syntax, slot.bound.argument.written)].kind == ast::ExprKind::Closure;
  }

  void match_result(TypeId expected) {
    if (expected && !cx_.inference.unify(target_.result, expected)) {
      if (const TypeId inner = expected_of_kind(cx_, expected, cx_.kind_of(target_.result))) {
        cx_.inference.unify(target_.result, inner);
      }
    }
  }

  /// What each argument would have to be for the result to be the expected one. An argument may still differ, since the
  /// result can be converted.
  void take_hints(TypeId expected) {
    if (expected && !cx_.is_known(target_.result)) {
      const Trial trial(cx_);
      match_result(expected);
      std::ranges::for_each(slots_, [&](Slot& slot) { slot.hint = cx_.resolve(slot.type); });
    }
  }

  TypeId expectation(const Slot& slot) {
    if (cx_.kind_of(slot.type) == TypeKind::Variable) {
      for (const Obligation& obligation : obligations_) {
        if (const TypeId signature =
                obligation.type == slot.type ? callable_signature(cx_, obligation.bound) : TypeId()) {
          return signature;
        }
      }
    }
    const Trial trial(cx_);
    if (slot.hint) {
      cx_.inference.unify(slot.type, slot.hint);
    }
    return cx_.resolve(slot.type);
  }

  void evaluate(Slot& slot) {
    if (!slot.value) {
      slot.value = check_expression(cx_, slot.bound.argument.written, expectation(slot));
    }
    if (cx_.kind_of(slot.type) != TypeKind::Variable) {
      settle(slot);
    }
  }

  void settle(Slot& slot) {
    if (std::exchange(slot.settled, true)) {
      return;
    }
    const TypeId given = cx_.type_of(slot.value);
    if (!target_.formals[slot.bound.formal].marked) {
      slot.value = coerce(cx_, slot.value, slot.type, site_);
      return;
    }
    const ExprKind kind = cx_.tree[slot.value].kind;
    const ExprId converted = coerce(cx_, slot.value, slot.type, target_.thaws ? site_ : Site::Plain);
    const bool is_place = kind >= ExprKind::Local && kind <= ExprKind::Narrow;
    const bool is_iterator = cx_.kind_of(slot.type) == TypeKind::Generator;
    slot.value = converted == slot.value || !is_place || is_iterator || cx_.type_of(converted) == sem::kError
                     ? converted
                     : cx_.refuse(cx_.tree[slot.value].span,
                                  fmt::format("a `mut` parameter of type `{}` cannot take a `{}`",
                                              cx_.display(slot.type), cx_.display(given)),
                                  "the callee changes the argument in place, so the types must be the same");
  }

  /// Arguments that share a type parameter bind it to a type that holds them all.
  void settle_shared_parameters() {
    for (Slot& slot : slots_) {
      if (slot.value && !slot.settled && cx_.kind_of(slot.type) == TypeKind::Variable) {
        Exprs values;
        for (const Slot& other : slots_) {
          if (other.value && !other.settled && cx_.resolve(other.type) == cx_.resolve(slot.type)) {
            values.push_back(other.value);
          }
        }
        const TypeId type = takes_hint(slot, values) ? slot.hint : common_type(cx_, values);
        if (type != sem::kNever) {
          cx_.inference.unify(slot.type, type);
        }
      }
      if (slot.value) {
        settle(slot);
      }
    }
  }

  bool takes_hint(const Slot& slot, const Exprs& values) {
    if (cx_.kind_of(slot.hint) == TypeKind::Variable || target_.formals[slot.bound.formal].marked) {
      return false;
    }
    const Trial trial(cx_);
    // A function's own type parameter is bent to the destination only for literals; its result is converted instead.
    const bool bends = target_.form != Target::Form::Function;
    return std::ranges::all_of(values, [&](ExprId value) {
      const bool is_literal = is_adaptable(cx_, value) && cx_.kind_of(slot.hint) == TypeKind::Scalar;
      return (bends || is_literal || is_none_literal(cx_, value)) && try_coerce(cx_, value, slot.hint);
    });
  }

  /// The setup evaluates spread tuples ahead of the call, so the arguments written before them go ahead too.
  Exprs in_written_order(const Exprs& setup) {
    Exprs statements;
    size_t done = 0;
    for (Slot& slot : slots_) {
      for (; done < slot.bound.setup_before; ++done) {
        statements.push_back(setup[done]);
      }
      const bool is_lent = target_.formals[slot.bound.formal].marked && cx_.tree[slot.value].kind <= ExprKind::Narrow;
      if (done < setup.size() && !is_lent) {
        slot.value = cx_.tree.hold(slot.value, statements);
      }
    }
    return statements;
  }

  ExprId gather_rest(uint32_t position) {
    std::vector<Piece> pieces;
    for (const Slot& slot : slots_) {
      if (const Argument& argument = slot.bound.argument; slot.bound.formal == position) {
        pieces.push_back({slot.value,
                          argument.name.text.empty() ? ExprId() : cx_.tree.text(argument.name.text, argument.name.span),
                          argument.spread != ast::Spread::None});
      }
    }
    const Formal& formal = target_.formals[position];
    return formal.kind == ParameterKind::PositionalRest ? build_list(cx_, formal.type, pieces, span_)
                                                        : build_dict(cx_, formal.type, pieces, span_);
  }

  ExprId assemble() {
    Exprs operands(target_.formals.size());
    std::vector<uint32_t> order;
    const auto give = [&](uint32_t position, ExprId value) {
      if (!operands[position]) {
        const Formal& formal = target_.formals[position];
        operands[position] = formal.kind != ParameterKind::Single ? cx_.tree.implicit(gather_rest(position))
                             : value                              ? value
                                                                  : default_of(cx_, formal, span_);
        order.push_back(position);
      }
    };
    for (const Slot& slot : slots_) {
      give(slot.bound.formal, slot.value);
    }
    for (uint32_t position = 0; position < operands.size(); ++position) {
      give(position, {});
    }
    return build_application(cx_, target_, std::move(operands), std::move(order), span_);
  }

  BodyContext& cx_;
  const Target& target_;
  Span span_;
  Site site_;
  std::vector<Slot> slots_;
  std::vector<Obligation> obligations_;
};

}  // namespace

ExprId apply(BodyContext& cx, const Target& target, const Arguments& arguments, TypeId expected, Span span) {
  Exprs setup;
  auto bound = bind_arguments(cx, target, arguments, span, setup);
  if (!bound) {
    return abandon(cx, arguments, span);
  }
  return Application(cx, target, *bound, span).check(expected, setup);
}

ExprId call_standard(BodyContext& cx, std::string_view module, std::string_view name, const Exprs& operands, Span span,
                     std::vector<TypeId> type_arguments) {
  const Symbol symbol = lookup_standard(cx.context, module, name);
  if (symbol.functions.empty()) {
    return cx.refuse(span, fmt::format("the standard library has no `{}.{}`", module, name));
  }
  Arguments arguments;
  std::ranges::transform(operands, std::back_inserter(arguments), [](ExprId operand) { return Argument{operand}; });
  return apply(cx, function_target(cx, {symbol.functions[0], std::move(type_arguments)}), arguments, {}, span);
}

ExprId call_operation(BodyContext& cx, std::string_view name, std::vector<TypeId> type_arguments, const Exprs& operands,
                      Span span) {
  return call_standard(cx, "core.operations", name, operands, span, std::move(type_arguments));
}

bool is_standard_call(BodyContext& cx, ExprId value, std::string_view module_path, std::string_view name) {
  if (cx.tree[value].kind != ExprKind::Call) {
    return false;
  }
  const sem::Function& function = cx.program.functions[cx.tree.body.callees[cx.tree[value].index].function];
  return function.name == name && cx.program.modules[function.module].path == module_path;
}

}  // namespace incan::check
