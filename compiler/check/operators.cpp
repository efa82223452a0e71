#include "compiler/check/operators.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arithmetic.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/narrowing.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

using ast::Operator;

std::string_view operation_of(Operator op) {
  constexpr std::string_view kArithmetic[] = {"add", "subtract", "multiply"};
  constexpr std::string_view kComparisons[] = {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"};
  return is_comparison(op) ? kComparisons[static_cast<int>(op) - static_cast<int>(Operator::Equal)]
                           : kArithmetic[static_cast<int>(op)];
}

bool is_equality(Operator op) { return op == Operator::Equal || op == Operator::NotEqual; }

ExprId refuse_operands(BodyContext& cx, Operator op, ExprId left, ExprId right, Span span) {
  const TypeId a = cx.type_of(left);
  const TypeId b = cx.type_of(right);
  if (cx.types.mentions(a, TypeKind::Error) || cx.types.mentions(b, TypeKind::Error)) {
    return cx.tree.error(span);
  }
  const auto either = [&](TypeKind kind) { return cx.types.kind(a) == kind || cx.types.kind(b) == kind; };
  std::string hint;
  if (a == b && is_comparison(op) && either(TypeKind::Nominal)) {
    hint = is_equality(op) ? "add `@derive(Eq)` or an `__eq__` method to the type"
                           : fmt::format("add `@derive(Ord)` or a `__{}__` method to the type", hook_stem(op));
  } else if (cx.types.kind(a) == TypeKind::Nominal || cx.types.kind(a) == TypeKind::Param) {
    hint = fmt::format("the left operand needs a `__{}__` method", hook_stem(op));
  } else if (either(TypeKind::Union) || either(TypeKind::Option)) {
    hint = "narrow the value first, with `isinstance`, `is not None` or `match`";
  } else if (op == Operator::Add && (sem::is_text(a) || sem::is_text(b))) {
    hint = "build the text with an f-string, or convert the other value with `str(x)`";
  } else if (op == Operator::Multiply && either(TypeKind::List)) {
    hint = "write `list.repeat(value, count)`";
  }
  const bool needs_bound = cx.types.kind(a) == TypeKind::Param && op >= Operator::Divide && op <= Operator::Power;
  return cx.refuse(span,
                   fmt::format("`{}` does not apply to `{}` and `{}`", ast::spelling(op), cx.display(a), cx.display(b)),
                   hint, needs_bound ? Code::GenericOperator : Code::Type);
}

ExprId concatenate(BodyContext& cx, ExprId left, ExprId right, Span span) {
  if (sem::Expr& chain = cx.tree[left]; chain.kind == ExprKind::Primitive && chain.op == ir::Op::Concat) {
    Exprs parts = std::move(chain.operands);
    parts.push_back(right);
    return cx.tree.primitive(ir::Op::Concat, sem::kStr, span, std::move(parts));
  }
  return cx.tree.primitive(ir::Op::Concat, sem::kStr, span, {left, right});
}

ExprId compare(BodyContext& cx, Operator op, ExprId left, ExprId right, Span span) {
  const TypeId a = cx.type_of(left);
  const TypeId b = cx.type_of(right);
  if ((sem::is_text(a) && sem::is_text(b)) || (a == sem::kBool && b == sem::kBool)) {
    return cx.tree.primitive(primitive_of(op), sem::kBool, span, {left, right});
  }
  if (cx.types.is_decimal(a) && cx.types.is_decimal(b)) {
    const TypeId both = a == b ? a
                               : cx.types.intern({.kind = TypeKind::Scalar,
                                                  .index = cx.types[a].index,
                                                  .precision = 38,
                                                  .scale = std::max(cx.types[a].scale, cx.types[b].scale)});
    return cx.tree.primitive(primitive_of(op), sem::kBool, span,
                             {cast_number(cx, left, both), cast_number(cx, right, both)});
  }
  if (is_equality(op) && is_none_literal(cx, right) && cx.types.kind(a) == TypeKind::Option) {
    return holds_variant(cx, left, op == Operator::Equal ? incnsem::kNoneVariant : incnsem::kSomeVariant, span);
  }
  const TypeId type = cx.types.thawed(common_type(cx, {left, right}));
  const bool mixes_newtype = a != b && (cx.types.kind(a) == TypeKind::Scalar || cx.types.kind(b) == TypeKind::Scalar) &&
                             cx.types.kind(type) == TypeKind::Nominal;
  const ExprId first =
      mixes_newtype || cx.types.kind(type) == TypeKind::Union ? ExprId() : try_coerce(cx, left, type, Site::Builtin);
  const ExprId second = first ? try_coerce(cx, right, type, Site::Builtin) : first;
  if (!second ||
      (cx.is_known(type) && !rules::supports(cx.program, cx.resolve(type),
                                             is_equality(op) ? sem::Derive::PartialEq : sem::Derive::PartialOrd))) {
    return {};
  }
  return call_operation(cx, operation_of(op), {type}, {first, second}, span);
}

ExprId combine(BodyContext& cx, Operator op, ExprId left, ExprId right, Span span) {
  // A closure's parameter that nothing has typed yet takes the other operand's type.
  if (cx.kind_of(cx.tree[left].type) == TypeKind::Variable || cx.kind_of(cx.tree[right].type) == TypeKind::Variable) {
    cx.inference.unify(cx.tree[left].type, cx.tree[right].type);
  }
  const TypeId a = cx.type_of(left);
  const TypeId b = cx.type_of(right);
  const TypeKind kind = cx.types.kind(a);
  if (sem::is_number(a) && sem::is_number(b)) {
    return number_operator(cx, op, left, right, span);
  }
  if (is_comparison(op)) {
    return compare(cx, op, left, right, span);
  }
  if (op == Operator::Add && sem::is_text(a) && sem::is_text(b)) {
    return concatenate(cx, left, right, span);
  }
  if (op == Operator::Add && kind == cx.types.kind(b) && (kind == TypeKind::List || kind == TypeKind::Bytes)) {
    return call_standard(cx, kind == TypeKind::List ? "core.list" : "core.bytes", "concat", {left, right}, span);
  }
  const bool is_generic = (kind == TypeKind::Param || kind == TypeKind::Variable) && a == b;
  return is_generic && op <= Operator::Multiply ? call_operation(cx, operation_of(op), {a}, {left, right}, span)
                                                : ExprId();
}

ExprId membership(BodyContext& cx, const ast::Expr& binary) {
  const ExprId item = check_expression(cx, binary.operands[0]);
  const bool is_inert = cx.tree[item].kind == ExprKind::Constant || is_none_literal(cx, item);
  const ExprId holder =
      check_expression(cx, binary.operands[1], is_inert ? TypeId() : cx.types.make(TypeKind::List, {cx.type_of(item)}));
  const TypeId type = cx.type_of(holder);
  ExprId test;
  switch (cx.types.kind(type)) {
    case TypeKind::List: test = call_standard(cx, "core.list", "contains", {holder, item}, binary.span); break;
    case TypeKind::Set: test = call_standard(cx, "core.set", "contains", {holder, item}, binary.span); break;
    case TypeKind::Dict: test = call_standard(cx, "core.dict", "contains_key", {holder, item}, binary.span); break;
    default:
      test = sem::is_text(type) ? call_standard(cx, "core.str", "contains", {holder, item}, binary.span)
                                : call_hook(cx, holder, "__contains__", {{item}}, binary.span);
  }
  if (!test) {
    return type == sem::kError
               ? cx.tree.error(binary.span)
               : cx.refuse(cx.tree[holder].span, fmt::format("`in` does not apply to `{}`", cx.display(type)),
                           "it needs a string, a collection or a type with `__contains__`");
  }
  if (cx.tree[test].kind == ExprKind::Call && cx.tree[test].operands.size() == 2) {
    cx.tree[test].order = std::vector<uint32_t>{1, 0};
  }
  test = coerce(cx, test, sem::kBool);
  return binary.op == Operator::In ? test : cx.tree.negation(test);
}

ExprId identity_test(BodyContext& cx, const ast::Expr& binary) {
  const ExprId value = check_expression(cx, binary.operands[0]);
  const TypeId type = cx.type_of(value);
  const bool wants_none = binary.op == Operator::Is;
  if (cx.syntax[binary.operands[1]].kind != ast::ExprKind::None) {
    return cx.refuse(binary.span, "`is` tests only for `None`",
                     "compare values with `==`, and test variants with `if let`");
  }
  if (cx.inference.unify(type, cx.types.make(TypeKind::Option, {cx.inference.fresh()}))) {
    return holds_variant(cx, value, wants_none ? incnsem::kNoneVariant : incnsem::kSomeVariant, binary.span);
  }
  return cx.tree.valued_block({value}, cx.tree.boolean(wants_none == (type == sem::kUnit), binary.span));
}

ExprId logical(BodyContext& cx, const ast::Expr& binary) {
  const bool is_and = binary.op == Operator::And;
  // A chain is taken whole, so that what each operand shows is assumed once.
  std::vector<const ast::Expr*> links;
  ast::ExprId previous;
  for (const ast::Expr* link = &binary; link->kind == binary.kind && link->op == binary.op;
       link = &cx.syntax[previous]) {
    links.push_back(link);
    previous = link->operands[0];
  }
  ExprId chain = check_condition(cx, previous);
  const Locals::Scope scope(cx.locals);
  for (auto link = links.rbegin(); link != links.rend(); ++link) {
    assume(cx, std::exchange(previous, (*link)->operands[1]), is_and);
    chain = cx.tree.add(is_and ? ExprKind::And : ExprKind::Or, sem::kBool, (*link)->span,
                        {chain, check_condition(cx, previous)});
  }
  return chain;
}

ExprId range(BodyContext& cx, const ast::Expr& binary) {
  const ExprId start = check_as(cx, binary.operands[0], sem::kInt);
  const ExprId stop = check_as(cx, binary.operands[1], sem::kInt);
  if (binary.op == Operator::RangeInclusive) {
    return call_standard(cx, "core.list", "from_inclusive_range", {start, stop}, binary.span);
  }
  return call_standard(cx, "core.list", "from_range", {start, stop, cx.tree.integer(1, binary.span)}, binary.span);
}

/// Whether it is arithmetic on literals alone, which as a whole takes its destination's type.
bool is_literal_arithmetic(const ast::Module& syntax, ast::ExprId id, int depth = 0) {
  constexpr int kDeepest = 16;
  const ast::Expr& written = syntax[ungrouped(syntax, id)];
  if (written.kind != ast::ExprKind::Binary && written.kind != ast::ExprKind::Unary) {
    return written.kind == ast::ExprKind::Integer || written.kind == ast::ExprKind::Float;
  }
  return depth < kDeepest && std::ranges::all_of(written.operands, [&](ast::ExprId operand) {
           return is_literal_arithmetic(syntax, operand, depth + 1);
         });
}

}  // namespace

std::string_view hook_stem(Operator op) {
  constexpr std::string_view kStems[] = {"add",           "sub", "mul", "div",    "floordiv", "mod",    "pow",
                                         "and",           "or",  "xor", "lshift", "rshift",   "matmul", "pipe_forward",
                                         "pipe_backward", "eq",  "ne",  "lt",     "le",       "gt",     "ge"};
  return kStems[static_cast<size_t>(op)];
}

ExprId holds_variant(BodyContext& cx, ExprId value, uint32_t variant, Span span) {
  return cx.tree.primitive(ir::Op::Equal, sem::kBool, span,
                           {cx.tree.primitive(ir::Op::Tag, sem::kInt, span, {value}), cx.tree.integer(variant, span)});
}

ExprId apply_operator(BodyContext& cx, Operator op, ExprId left, ast::ExprId right, TypeId expected, Span span) {
  const TypeId type = cx.type_of(left);
  if (cx.types.kind(type) >= TypeKind::Nominal) {
    if (const ExprId hook =
            call_hook(cx, left, fmt::format("__{}__", hook_stem(op)), {{.written = right}}, span, expected)) {
      return hook;
    }
  }
  TypeId hint = type;
  if (sem::is_number(type)) {
    const bool is_count =
        op == Operator::ShiftLeft || op == Operator::ShiftRight || op == Operator::Power || op == Operator::Divide;
    const bool passes_on = sem::is_integer(type) ? !is_count : expected == type && is_adaptable(cx, left);
    hint = passes_on ? type : TypeId();
  }
  const ExprId other = check_expression(cx, right, hint);
  const ExprId result = combine(cx, op, left, other, span);
  return result ? result : refuse_operands(cx, op, left, other, span);
}

ExprId check_unary(BodyContext& cx, const ast::Expr& unary, TypeId expected) {
  if (unary.op == Operator::Not) {
    return cx.tree.primitive(ir::Op::Not, sem::kBool, unary.span, {check_condition(cx, unary.operands[0])});
  }
  const bool negates = unary.op == Operator::Negate;
  const ExprId value =
      check_expression(cx, unary.operands[0], negates || sem::is_integer(cx.resolve(expected)) ? expected : TypeId());
  if (cx.kind_of(cx.tree[value].type) == TypeKind::Variable) {
    cx.inference.unify(cx.tree[value].type, sem::kInt);
  }
  const TypeId type = cx.type_of(value);
  if (negates ? sem::is_number(type) && !incnsem::is_unsigned(static_cast<sem::Scalar>(type.index))
              : sem::is_integer(type)) {
    return cx.tree.primitive(negates ? ir::Op::Negate : ir::Op::BitNot, type, unary.span, {value});
  }
  if (const ExprId hook = call_hook(cx, value, negates ? "__neg__" : "__invert__", {}, unary.span, expected)) {
    return hook;
  }
  return type == sem::kError ? value
                             : cx.refuse(unary.span, fmt::format("`{}` does not apply to `{}`", ast::spelling(unary.op),
                                                                 cx.display(type)));
}

ExprId check_binary(BodyContext& cx, const ast::Expr& binary, TypeId expected) {
  switch (binary.op) {
    case Operator::And:
    case Operator::Or: return logical(cx, binary);
    case Operator::In:
    case Operator::NotIn: return membership(cx, binary);
    case Operator::Is:
    case Operator::IsNot: return identity_test(cx, binary);
    case Operator::Range:
    case Operator::RangeInclusive: return range(cx, binary);
    default: break;
  }
  expected = is_comparison(binary.op) ? TypeId() : cx.resolve(expected);
  TypeId hint = cx.kind_of(expected) == TypeKind::List ? expected : TypeId();
  if (sem::is_number(expected) && expected != sem::kFloat && expected != sem::kInt &&
      is_literal_arithmetic(cx.syntax, binary.operands[0]) && is_literal_arithmetic(cx.syntax, binary.operands[1])) {
    hint = expected;
  }
  return apply_operator(cx, binary.op, check_expression(cx, binary.operands[0], hint), binary.operands[1], expected,
                        binary.span);
}

}  // namespace incan::check
