#include "compiler/check/builtins.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arguments.hpp"
#include "compiler/check/bounds.hpp"
#include "compiler/check/collections.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/iteration.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/narrowing.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

/// A call of a builtin function, with the right number of plain arguments.
struct BuiltinCall {
  BodyContext& cx;
  std::string_view name;
  const ast::Expr& written;
  TypeId expected;
  Span span = written.span;

  size_t size() const { return written.items.size(); }
  ExprId argument(size_t i, TypeId hint = {}) const { return check_expression(cx, written.items[i].value, hint); }
  ExprId standard(std::string_view function, const Exprs& operands) const {
    return call_standard(cx, "core.builtins", function, operands, span);
  }
  ExprId refuse_type(ExprId value, std::string_view wanted) const {
    const TypeId type = cx.type_of(value);
    return cx.types.mentions(type, TypeKind::Error)
               ? cx.tree.error(span)
               : cx.refuse(cx.tree[value].span, fmt::format("`{}` takes {}, not `{}`", name, wanted, cx.display(type)));
  }
};

bool has_length(BodyContext& cx, TypeId type) {
  return sem::is_text(type) || (cx.types.kind(type) >= TypeKind::Bytes && cx.types.kind(type) <= TypeKind::Dict);
}

ExprId print(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  Exprs parts;
  for (size_t i = 0; i < call.size(); ++i) {
    if (i != 0) {
      parts.push_back(cx.tree.text(" ", call.span));
    }
    parts.push_back(display_text(cx, call.argument(i)));
  }
  return call.standard("print_line",
                       {parts.empty()       ? cx.tree.text("", call.span)
                        : parts.size() == 1 ? parts[0]
                                            : cx.tree.primitive(ir::Op::Concat, sem::kStr, call.span, parts)});
}

ExprId length(const BuiltinCall& call) {
  const ExprId value = call.argument(0);
  if (has_length(call.cx, call.cx.type_of(value))) {
    return call.cx.tree.primitive(ir::Op::Length, sem::kInt, call.span, {value});
  }
  const ExprId hook = call_hook(call.cx, value, "__len__", {}, call.span);
  return hook ? coerce(call.cx, hook, sem::kInt)
              : call.refuse_type(value, "a string, a collection or a type with `__len__`");
}

ExprId range(const BuiltinCall& call) {
  Exprs bounds;
  if (const ast::Expr& first = call.cx.syntax[call.written.items[0].value];
      call.size() == 1 && first.kind == ast::ExprKind::Binary &&
      (first.op == ast::Operator::Range || first.op == ast::Operator::RangeInclusive)) {
    return call.argument(0);
  }
  if (call.size() == 1) {
    bounds.push_back(call.cx.tree.integer(0, call.span));
  }
  for (const ast::Item& item : call.written.items) {
    bounds.push_back(check_as(call.cx, item.value, sem::kInt));
  }
  bounds.resize(3, call.cx.tree.integer(1, call.span));
  return call_standard(call.cx, "core.list", "from_range", bounds, call.span);
}

ExprId enumerate(const BuiltinCall& call) {
  return call_standard(call.cx, "core.list", "pairs", {as_list(call.cx, call.argument(0))}, call.span);
}

ExprId zip(const BuiltinCall& call) {
  const ExprId left = as_generator(call.cx, call.argument(0));
  return call.cx.tree.implicit(
      call_standard(call.cx, "core.iterator", "zip", {left, as_generator(call.cx, call.argument(1))}, call.span));
}

ExprId sum(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  const ExprId list = as_list(cx, call.argument(0));
  const TypeId item =
      cx.kind_of(cx.type_of(list)) == TypeKind::List ? cx.types.argument(cx.type_of(list)) : sem::kError;
  if (item == sem::kBool || item == sem::kFloat) {
    return call.standard(item == sem::kBool ? "sum_bools" : "sum_floats", {list});
  }
  return cx.inference.unify(item, sem::kInt) ? call.standard("sum_ints", {list})
                                             : call.refuse_type(list, "a list of `int`, `bool` or `float`");
}

ExprId absolute(const BuiltinCall& call) {
  const ExprId value = call.argument(0);
  return sem::is_float(call.cx.type_of(value)) ? call_standard(call.cx, "core.float", "abs", {value}, call.span)
                                               : call.standard("abs", {value});
}

/// `min([a, b])` is how the language spells the lesser of two values, so it should make no list.
std::optional<ExprId> extreme_of_literal(const BuiltinCall& call, ExprId list) {
  constexpr size_t kMostItems = 8;
  const sem::Expr& literal = call.cx.tree[list];
  if (literal.kind != sem::ExprKind::Primitive || literal.op != ir::Op::MakeList || literal.operands.size() < 2 ||
      literal.operands.size() > kMostItems) {
    return std::nullopt;
  }
  const Exprs items(literal.operands.begin(), literal.operands.end());
  ExprId extreme = items.front();
  for (size_t i = 1; i < items.size(); ++i) {
    extreme = call.standard(call.name == "min" ? "lesser" : "greater", {extreme, items[i]});
  }
  return extreme;
}

ExprId ordering(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  const bool sorts = call.name == "sorted";
  const ExprId source = call.argument(0, sorts ? call.expected : TypeId());
  if (const sem::Type& type = cx.types[cx.type_of(source)];
      type.frozen && (type.kind == TypeKind::Set || type.kind == TypeKind::Dict)) {
    return call.refuse_type(source, "a list");
  }
  const ExprId list = as_list(cx, source);
  const TypeId item =
      cx.kind_of(cx.type_of(list)) == TypeKind::List ? cx.types.argument(cx.type_of(list)) : sem::kError;
  const bool is_plain = sem::is_number(item) || sem::is_text(item) || item == sem::kBool || !cx.is_known(item);
  if (!is_plain &&
      !((sorts || cx.types.kind(item) == TypeKind::Param) && rules::supports(cx.program, item, sem::Derive::Ord))) {
    return call.refuse_type(list,
                            sorts ? "a list of floats or of a type with `Ord`" : "a list of numbers, bools or strings");
  }
  const bool picks_scalar = !sorts && (sem::is_number(item) || item == sem::kStr);
  const std::optional<ExprId> direct = picks_scalar ? extreme_of_literal(call, list) : std::nullopt;
  return direct ? *direct : call.standard(call.name, {list});
}

ExprId to_text(const BuiltinCall& call) {
  const ExprId text = display_text(call.cx, call.argument(0));
  return copy_of(call.cx, text, sem::kStr);
}

ExprId to_number(const BuiltinCall& call) {
  const ExprId value = call.argument(0);
  const TypeId from = call.cx.type_of(value);
  const TypeId to = call.name == "int" ? sem::kInt : sem::kFloat;
  if (sem::is_text(from)) {
    return call.standard(to == sem::kInt ? "parse_int" : "parse_float", {value});
  }
  if (call.cx.types.kind(from) == TypeKind::Variable) {
    return call_operation(call.cx, "cast", {from, to}, {value}, call.span);
  }
  return sem::is_number(from) || from == sem::kBool ? call.cx.tree.primitive(ir::Op::Cast, to, call.span, {value})
                                                    : call.refuse_type(value, "a number, a bool or a string");
}

ExprId to_bool(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  const ExprId value = call.argument(0);
  const TypeId type = cx.type_of(value);
  if (type == sem::kBool) {
    return value;
  }
  if (sem::is_number(type) || has_length(cx, type)) {
    const ExprId number =
        sem::is_number(type) ? value : cx.tree.primitive(ir::Op::Length, sem::kInt, call.span, {value});
    const ExprId zero = cx.tree.constant(sem::is_float(type) ? ir::Literal(0.0) : ir::Literal(Int128{0}),
                                         cx.type_of(number), call.span);
    return cx.tree.primitive(ir::Op::NotEqual, sem::kBool, call.span, {number, zero});
  }
  const ExprId hook = call_hook(cx, value, "__bool__", {}, call.span);
  return hook ? coerce(cx, hook, sem::kBool)
              : call.refuse_type(value, "a number, a string, a collection or a type with `__bool__`");
}

ExprId to_collection(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  const TypeKind kind = call.name.ends_with("ist") || call.name == "Vec" ? TypeKind::List
                        : call.name.ends_with("et")                      ? TypeKind::Set
                                                                         : TypeKind::Dict;
  const std::vector<TypeId> arguments = cx.inference.fresh_types(kind == TypeKind::Dict ? 2 : 1);
  const TypeId type = cx.types.make(kind, arguments);
  const TypeId expected = expected_of_kind(cx, call.expected, kind);
  if (call.size() == 0) {
    cx.inference.unify(type, expected ? expected : type);
    return kind == TypeKind::List
               ? build_list(cx, type, {}, call.span)
               : call_standard(cx, kind == TypeKind::Set ? "core.set" : "core.dict", "new", {}, call.span, arguments);
  }
  const ExprId source = call.argument(
      0, expected && kind == TypeKind::Set ? cx.types.make(TypeKind::List, cx.types[expected].arguments) : expected);
  if (kind == TypeKind::Set && cx.kind_of(cx.type_of(source)) != kind) {
    return call_standard(cx, "core.set", "from_list", {as_list(cx, source)}, call.span);
  }
  return copy_of(cx, kind == TypeKind::List ? as_list(cx, source) : source, type);
}

ExprId is_instance(const BuiltinCall& call) {
  BodyContext& cx = call.cx;
  const ExprId value = call.argument(0);
  const ast::ExprId written = call.written.items[1].value;
  const TypeId type = tested_type(cx, written, cx.type_of(value));
  if (!type) {
    return cx.refuse(cx.syntax[written].span, "the second argument of `isinstance` must be a type");
  }
  return call_operation(cx, "is_instance", {cx.type_of(value), type}, {value}, call.span);
}

ExprId json_stringify(const BuiltinCall& call) {
  const ExprId value = call.argument(0, sem::kUnit);
  const TypeId type = call.cx.type_of(value);
  if (call.cx.is_known(type) && !rules::supports(call.cx.program, type, sem::Derive::Serialize)) {
    return call.refuse_type(value, call.cx.types.mentions(type, TypeKind::Param)
                                       ? "a value whose type parameters have the bound `Serialize`"
                                       : "a value that has a JSON form");
  }
  return call_operation(call.cx, "to_json", {type}, {value}, call.span);
}

ExprId file_access(const BuiltinCall& call) {
  Exprs operands;
  for (size_t i = 0; i < call.size(); ++i) operands.push_back(call.argument(i, sem::kStr));
  return call_standard(call.cx, "core.host", call.name, operands, call.span);
}

struct Builtin {
  std::string_view name;
  size_t fewest;
  size_t most;
  ExprId (*check)(const BuiltinCall&);
};

constexpr BuiltinVariant kBuiltinVariants[] = {
    {"Some", TypeKind::Option, incnsem::kSomeVariant, 0, "None"},
    {"None", TypeKind::Option, incnsem::kNoneVariant, std::nullopt, "Some"},
    {"Ok", TypeKind::Result, incnsem::kOkVariant, 0, "Err"},
    {"Err", TypeKind::Result, incnsem::kErrVariant, 1, "Ok"},
};

constexpr Builtin kBuiltins[] = {
    {"print", 0, SIZE_MAX, print},
    {"println", 0, SIZE_MAX, print},
    {"len", 1, 1, length},
    {"range", 1, 3, range},
    {"enumerate", 1, 1, enumerate},
    {"zip", 2, 2, zip},
    {"sum", 1, 1, sum},
    {"abs", 1, 1, absolute},
    {"min", 1, 1, ordering},
    {"max", 1, 1, ordering},
    {"sorted", 1, 1, ordering},
    {"str", 1, 1, to_text},
    {"int", 1, 1, to_number},
    {"float", 1, 1, to_number},
    {"bool", 1, 1, to_bool},
    {"list", 0, 1, to_collection},
    {"List", 0, 1, to_collection},
    {"Vec", 0, 1, to_collection},
    {"set", 0, 1, to_collection},
    {"Set", 0, 1, to_collection},
    {"dict", 0, 1, to_collection},
    {"Dict", 0, 1, to_collection},
    {"HashMap", 0, 1, to_collection},
    {"isinstance", 2, 2, is_instance},
    {"json_stringify", 1, 1, json_stringify},
    {"read_file", 1, 1, file_access},
    {"write_file", 2, 2, file_access},
};

}  // namespace

ExprId check_builtin_call(BodyContext& cx, std::string_view name, const ast::Expr& call, TypeId expected) {
  if (name == "fail" && cx.in_standard()) {
    return cx.tree.fail(check_as(cx, call.items[0].value, sem::kStr));
  }
  const auto* builtin = std::ranges::find(kBuiltins, name, &Builtin::name);
  if (builtin == std::end(kBuiltins)) {
    return {};
  }
  const size_t count = call.items.size();
  if (!call.types.empty()) {
    cx.refuse(call.span, fmt::format("the builtin `{}` takes no type arguments", name), "annotate the binding instead");
  } else if (std::ranges::any_of(call.items, [](const ast::Item& item) {
               return !item.name.text.empty() || item.spread != ast::Spread::None;
             })) {
    cx.refuse(call.span, fmt::format("the builtin `{}` takes plain positional arguments only", name));
  } else if (count < builtin->fewest || count > builtin->most) {
    const std::string wanted = builtin->fewest == builtin->most
                                   ? std::to_string(builtin->most)
                                   : fmt::format("{} to {}", builtin->fewest, builtin->most);
    cx.refuse(call.span,
              fmt::format("`{}` takes {} argument{}, but has {}", name, wanted, wanted == "1" ? "" : "s", count),
              name == "min" || name == "max" ? fmt::format("pass a list: `{}([a, b])`", name) : "");
  } else {
    return builtin->check({cx, name, call, expected});
  }
  return abandon(cx, arguments_of(call), call.span);
}

const BuiltinVariant* find_builtin_variant(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltinVariants, name, &BuiltinVariant::name);
  return found == std::end(kBuiltinVariants) ? nullptr : found;
}

std::optional<Target> builtin_variant(BodyContext& cx, std::string_view name) {
  const BuiltinVariant* variant = find_builtin_variant(name);
  if (variant == nullptr || !variant->payload) {
    return std::nullopt;
  }
  const TypeId payload = cx.inference.fresh();
  std::vector<TypeId> sides(variant->arity(), payload);
  if (variant->kind == TypeKind::Result) {
    // Unless something settles it, the other side is that of the function's result.
    const size_t other = 1 - *variant->payload;
    const TypeId enclosing = cx.program.functions[cx.function].result;
    const bool inherits =
        cx.types.kind(enclosing) == TypeKind::Result && !cx.types.mentions(enclosing, TypeKind::Opaque);
    sides[other] = cx.inference.fresh(inherits ? cx.types.argument(enclosing, other) : sem::kUnit);
  }
  return Target{.form = Target::Form::Variant,
                .name = name,
                .result = cx.types.make(variant->kind, sides),
                .formals = {{{}, payload}},
                .variant = variant->index};
}

std::vector<std::string_view> builtin_function_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(kBuiltins, std::back_inserter(names), &Builtin::name);
  return names;
}

ExprId display_text(BodyContext& cx, ExprId value) {
  const TypeId type = cx.type_of(value);
  const Span span = cx.tree[value].span;
  if (sem::is_text(type) || type == sem::kError || type == sem::kNever) {
    return value;
  }
  if (!cx.in_standard() && cx.is_known(type) && !rules::is_printable(cx.program, type)) {
    const TypeKind kind = cx.types.kind(type);
    const std::string_view remedy =
        standard_trait_of(cx, type, "Awaitable") ? "get its result with `await`"
        : kind == TypeKind::Nominal
            ? "give the type a `__str__` method or `@derive(Display)`, or show it with `{value:?}`"
        : kind == TypeKind::Param ? "give the type parameter the bound `Display`, or show it with `{value:?}`"
        : kind == TypeKind::Union ? "narrow it first, or show it with `{value:?}`"
        : kind == TypeKind::Bytes ? "decode it, or show it with `{value:?}`"
                                  : "";
    return cx.refuse(span, fmt::format("a value of type `{}` cannot be displayed", cx.display(type)),
                     std::string(remedy), Code::NoDisplay);
  }
  return call_operation(cx, "display", {type}, {value}, span);
}

}  // namespace incan::check
