#include "compiler/check/literals.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"

namespace incan::check {
namespace {

using sem::Scalar;

TypeId suffix_type(std::string_view suffix) {
  for (auto kind = static_cast<uint32_t>(Scalar::I8); kind <= static_cast<uint32_t>(Scalar::F64); ++kind) {
    if (incnsem::scalar_name(static_cast<Scalar>(kind)) == suffix) {
      return TypeId(kind);
    }
  }
  return sem::kInt;
}

bool can_have(BodyContext& cx, const ast::Expr& written, TypeId type) {
  if (written.kind == ast::ExprKind::Decimal) {
    return cx.types.is_decimal(type);
  }
  return written.kind == ast::ExprKind::Integer ? sem::is_number(type) : sem::is_float(type);
}

/// The one member of the destination that the literal can be.
TypeId destination_type(BodyContext& cx, const ast::Expr& written, TypeId expected) {
  std::vector<TypeId> fitting = expected ? members_of(cx.types, cx.resolve(expected)) : std::vector<TypeId>();
  std::erase_if(fitting, [&](TypeId member) { return !can_have(cx, written, member); });

  return fitting.size() == 1 ? fitting[0] : TypeId();
}

ExprId add_number(BodyContext& cx, NumberLiteral literal, TypeId type, Span span) {
  const ExprId id = cx.tree.constant({}, type, span);
  cx.numbers[id] = literal;
  return id;
}

ir::Literal integer_value(BodyContext& cx, NumberLiteral literal, TypeId type, Span span) {
  const auto kind = static_cast<Scalar>(type.index);
  const UInt128 magnitude = literal.written->integer;
  const bool is_signed = incnsem::is_signed(kind);
  const UInt128 highest = ~UInt128{0} >> (128 - incnsem::bit_width(kind) + (is_signed ? 1 : 0));
  const UInt128 lowest = is_signed ? highest + 1 : 0;
  if (magnitude > (literal.negative ? lowest : highest)) {
    cx.context.error(span, fmt::format("this number does not fit `{}`", cx.display(type)))
        .note(fmt::format("the type holds {}{} to {}", is_signed ? "-" : "", lowest, highest));
  }
  return static_cast<Int128>(literal.negative ? -magnitude : magnitude);
}

template <class Float>
double rounded(const ast::Expr& written) {
  if (written.kind == ast::ExprKind::Integer) {
    return static_cast<Float>(written.integer);
  }
  const std::string digits(written.text);
  return std::is_same_v<Float, float> ? std::strtof(digits.c_str(), nullptr) : std::strtod(digits.c_str(), nullptr);
}

ir::Literal decimal_value(BodyContext& cx, NumberLiteral literal, TypeId type, Span span) {
  const std::string_view text = literal.written->text;
  const size_t point = std::min(text.find('.'), text.size());
  const size_t whole_digits = point - std::min(text.find_first_not_of('0'), point);
  const size_t scale = text.size() - std::min(point + 1, text.size());
  const sem::Type& limits = cx.types[type];
  if (literal.negative) {
    cx.context.error(span, "decimals have no arithmetic, not even negation");
  } else if (scale > limits.scale || whole_digits + limits.scale > limits.precision) {
    cx.context.error(span, fmt::format("this number does not fit `{}`", cx.display(type)))
        .note(fmt::format("the type holds {} digits before the point and {} after it", limits.precision - limits.scale,
                          limits.scale));
  } else {
    ir::Decimal decimal{0, static_cast<uint8_t>(scale)};
    for (const char digit : text) {
      decimal.coefficient = digit == '.' ? decimal.coefficient : decimal.coefficient * 10 + (digit - '0');
    }
    return decimal;
  }
  return {};
}

}  // namespace

NumberLiteral number_literal(const ast::Module& syntax, ast::ExprId expression) {
  const ast::Expr* written = &syntax[ungrouped(syntax, expression)];
  const bool negative = written->kind == ast::ExprKind::Unary && written->op == ast::Operator::Negate;
  written = negative ? &syntax[ungrouped(syntax, written->operands[0])] : written;
  const bool is_number = written->kind >= ast::ExprKind::Integer && written->kind <= ast::ExprKind::Decimal;
  return {is_number ? written : nullptr, negative};
}

ExprId check_number(BodyContext& cx, NumberLiteral literal, Span span, TypeId expected) {
  const ast::Expr& written = *literal.written;
  const bool has_suffix = written.kind != ast::ExprKind::Decimal && !written.name.text.empty();
  if (expected == sem::kError && written.kind == ast::ExprKind::Decimal) {
    return cx.tree.error(span);
  }
  TypeId type = has_suffix ? suffix_type(written.name.text) : destination_type(cx, written, expected);
  if (!type) {
    type = written.kind == ast::ExprKind::Integer ? sem::kInt
           : written.kind == ast::ExprKind::Float ? sem::kFloat
                                                  : sem::scalar(Scalar::Decimal);
  }
  return add_number(cx, literal, type, span);
}

bool is_adaptable(BodyContext& cx, ExprId value) {
  const auto found = cx.numbers.find(value);
  return found != cx.numbers.end() &&
         (found->second.written->name.text.empty() || found->second.written->kind == ast::ExprKind::Decimal);
}

ExprId adapt_number(BodyContext& cx, ExprId value, TypeId type) {
  if (!is_adaptable(cx, value)) {
    return {};
  }
  const NumberLiteral literal = cx.numbers[value];
  const TypeId adapted = destination_type(cx, *literal.written, type);
  return adapted ? add_number(cx, literal, adapted, cx.tree[value].span) : ExprId();
}

ir::Literal number_value(BodyContext& cx, NumberLiteral literal, TypeId type, Span span) {
  if (sem::is_integer(type)) {
    return integer_value(cx, literal, type, span);
  }
  if (type == sem::scalar(Scalar::Decimal) && literal.written->text.find('.') != std::string::npos) {
    cx.refuse(span, "a decimal literal needs a decimal type to go to",
              "annotate it, as in `price: decimal[10, 2] = 1.50d`");
    return {};
  }
  if (!sem::is_float(type)) {
    return decimal_value(cx, literal, type, span);
  }
  const double value =
      type == sem::scalar(Scalar::F32) ? rounded<float>(*literal.written) : rounded<double>(*literal.written);
  if (std::isinf(value) && type != sem::kFloat) {
    cx.context.error(span, fmt::format("this number does not fit `{}`, which is always finite", cx.display(type)));
  }
  return literal.negative ? -value : value;
}

}  // namespace incan::check
