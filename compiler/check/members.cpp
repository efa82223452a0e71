#include "compiler/check/members.hpp"

#include <algorithm>
#include <charconv>

#include "compiler/check/application.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/provided_methods.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/checked/traits.hpp"

namespace incan::check {
namespace {

struct Habit {
  TypeKind kind;
  std::string_view name;
  std::string_view hint;
};

constexpr Habit kPythonHabits[] = {
    {TypeKind::Dict, "items", "loop over the keys with `for k in d:`, and read `d[k]`"},
    {TypeKind::Dict, "setdefault", "test with `if k not in d:`, then assign `d[k] = v`"},
    {TypeKind::Dict, "update", "merge with a spread: `d = {**d, **other}`"},
    {TypeKind::Dict, "pop", "entries cannot be removed: build a new dict with a comprehension"},
    {TypeKind::List, "sort", "write `xs = sorted(xs)`"},
    {TypeKind::List, "reverse", "write `xs = xs[::-1]`"},
    {TypeKind::List, "insert", "join slices: `xs = xs[:i] + [v] + xs[i:]`"},
    {TypeKind::List, "push", "write `xs.append(v)`"},
    {TypeKind::List, "len", "write `len(xs)`"},
    {TypeKind::List, "is_empty", "write `len(xs) == 0`"},
    {TypeKind::List, "map", "call it on an iterator: `xs.iter().map(f)`"},
    {TypeKind::List, "filter", "call it on an iterator: `xs.iter().filter(f)`"},
    {TypeKind::Scalar, "format", "use an f-string: `f\"{value}\"`"},
    {TypeKind::Option, "map", "use `match` or `if let`"},
};

ExprId field_at(BodyContext& cx, ExprId owner, TypeId type, uint32_t position, Span span) {
  return cx.tree.add(ExprKind::Field, type, span, {owner}, position);
}

ExprId tuple_element(BodyContext& cx, ExprId tuple, UInt128 magnitude, bool negative, Span span) {
  const std::vector<TypeId>& elements = cx.types[cx.type_of(tuple)].arguments;
  const UInt128 position = negative && magnitude != 0 ? elements.size() - magnitude : magnitude;
  if (position >= elements.size()) {
    return cx.refuse(span,
                     fmt::format("this tuple has only {} element{}", elements.size(), elements.size() == 1 ? "" : "s"));
  }
  return field_at(cx, tuple, elements[position], position, span);
}

ExprId required_field(BodyContext& cx, ExprId owner, std::string_view name, Span span) {
  for (const TypeId trait : sem::traits_of(cx.program, cx.type_of(owner))) {
    const std::vector<sem::Field>& fields = cx.program.decl_of(trait).fields;
    if (const auto field = std::ranges::find(fields, name, &sem::Field::name); field != fields.end()) {
      // Lowering tells places apart by this number, so a name has only one.
      std::vector<std::string_view>& names = cx.program.required_fields;
      const size_t number = std::ranges::find(names, name) - names.begin();
      if (number == names.size()) {
        names.push_back(name);
      }
      return cx.tree.add(ExprKind::RequiredField, cx.program.member_type(trait, field->type), span, {owner}, number);
    }
  }
  return {};
}

std::vector<std::string_view> member_names(BodyContext& cx, TypeId type) {
  std::vector<std::string_view> names = builtin_method_names(cx, type);
  std::vector<TypeId> holders = sem::traits_of(cx.program, type);
  if (cx.types.kind(type) == TypeKind::Nominal) {
    holders.push_back(type);
  }
  for (const TypeId holder : holders) {
    const sem::Decl& decl = cx.program.decl_of(holder);
    std::ranges::transform(decl.fields, std::back_inserter(names), &sem::Field::name);
    std::ranges::transform(decl.variants, std::back_inserter(names), &sem::Variant::name);
    std::ranges::transform(decl.methods, std::back_inserter(names),
                           [&](FunctionId id) { return cx.program.functions[id].name; });
  }
  return names;
}

std::string member_hint(BodyContext& cx, TypeId type, std::string_view name) {
  const TypeKind kind = cx.types.kind(type);
  for (const Habit& habit : kPythonHabits) {
    if (habit.kind == kind && habit.name == name) {
      return std::string(habit.hint);
    }
  }
  const std::vector<std::string_view> names = member_names(cx, type);
  if (std::ranges::count(names, name) != 0) {
    return fmt::format("to call the method, write `{}(...)`", name);
  }
  if (std::string near = did_you_mean(name, names); !near.empty()) {
    return near;
  }
  switch (kind) {
    case TypeKind::Union: return "narrow the value first, with `isinstance` or `match`";
    case TypeKind::Option: return "take the value out first, with `if let Some(x)` or `is not None`";
    case TypeKind::Result: return "take the value out first, with `?` or `match`";
    case TypeKind::Param:
      return "give the type parameter a bound that has it; a trait's default needs `@requires` for a field";
    default:
      return cx.types[type].frozen ? "a frozen value cannot change; copy it with `list(x)`, `set(x)` or `dict(x)`" : "";
  }
}

/// Any integer serves as a position.
ExprId position_of(BodyContext& cx, ast::ExprId written) {
  const ExprId value = check_expression(cx, written, sem::kInt);
  const TypeId type = cx.type_of(value);
  const bool is_size = type == sem::scalar(sem::Scalar::USize) || type == sem::scalar(sem::Scalar::ISize);
  return is_size ? call_standard(cx, "core.integer", "saturating_resize", {value}, cx.tree[value].span, {sem::kInt})
                 : coerce(cx, value, sem::kInt);
}

}  // namespace

bool can_see(const BodyContext& cx, DeclId decl, size_t field) {
  return cx.program.decls[decl].fields[field].is_public || cx.in_standard() ||
         cx.scope.owner == cx.context.decl_sources[decl].field_declarers[field];
}

std::optional<uint32_t> find_field(BodyContext& cx, TypeId nominal, ast::Name name) {
  const std::vector<sem::Field>& fields = cx.program.decl_of(nominal).fields;
  const auto found = std::ranges::find_if(
      fields, [&](const sem::Field& field) { return field.name == name.text || field.alias == name.text; });
  if (found == fields.end()) {
    return std::nullopt;
  }
  if (!can_see(cx, DeclId(cx.types[nominal].index), found - fields.begin())) {
    cx.context.error(name.span, fmt::format("the field `{}` of `{}` is private", name.text, cx.display(nominal)))
        .relate(found->span, "declared here")
        .hint("mark it `pub`, or reach it through a method");
  }
  return found - fields.begin();
}

ExprId try_member(BodyContext& cx, ExprId owner, ast::Name name, Span span) {
  const TypeId type = cx.type_of(owner);
  const TypeKind kind = cx.types.kind(type);
  if (size_t position = 0;
      kind == TypeKind::Tuple && std::from_chars(name.text.begin(), name.text.end(), position).ec == std::errc()) {
    return tuple_element(cx, owner, position, false, span);
  }
  if (name.text == "__name__" && (kind == TypeKind::Function || kind == TypeKind::Param)) {
    return call_standard(cx, "core.builtins", "function_name", {owner}, span);
  }
  if (const auto position = kind == TypeKind::Nominal ? find_field(cx, type, name) : std::nullopt) {
    return field_at(cx, owner, cx.program.member_type(type, cx.program.decl_of(type).fields[*position].type), *position,
                    span);
  }
  if (auto properties = declared_methods(cx, type, name.text, sem::FunctionKind::Property); !properties.empty()) {
    return apply(cx, function_target(cx, std::move(properties[0])), {{owner}}, {}, span);
  }
  return kind == TypeKind::Nominal ? ExprId() : required_field(cx, owner, name.text, span);
}

ExprId refuse_member(BodyContext& cx, TypeId type, ast::Name name, std::string_view what) {
  type = cx.resolve(type);
  if (type == sem::kError) {
    return cx.tree.error(name.span);
  }
  if (cx.types.kind(type) == TypeKind::Variable) {
    cx.inference.unify(type, sem::kError);
    return cx.refuse(name.span, fmt::format("the type of this value must be known before `{}` is looked up", name.text),
                     "annotate the binding that it comes from");
  }
  return cx.refuse(name.span, fmt::format("`{}` has no {} `{}`", cx.display(type), what, name.text),
                   member_hint(cx, type, name.text));
}

ExprId check_index(BodyContext& cx, ExprId owner, ast::ExprId index, Span span) {
  const TypeId type = cx.type_of(owner);
  switch (cx.types.kind(type)) {
    case TypeKind::List:
      return cx.tree.add(ExprKind::Element, cx.types.argument(type), span, {owner, position_of(cx, index)});
    case TypeKind::Bytes: {
      const ExprId byte =
          cx.tree.add(ExprKind::Element, sem::scalar(sem::Scalar::U8), span, {owner, position_of(cx, index)});
      return cx.tree.primitive(ir::Op::Cast, sem::kInt, span, {byte});
    }
    case TypeKind::Dict:
      return cx.tree.add(ExprKind::Entry, cx.types.argument(type, 1), span,
                         {owner, check_as(cx, index, cx.types.argument(type), Site::Builtin)});
    case TypeKind::Tuple: {
      const NumberLiteral literal = number_literal(cx.syntax, index);
      return literal.written != nullptr && literal.written->kind == ast::ExprKind::Integer
                 ? tuple_element(cx, owner, literal.written->integer, literal.negative, span)
                 : cx.refuse(cx.syntax[index].span, "the index of a tuple must be an integer literal");
    }
    default: break;
  }
  if (sem::is_text(type)) {
    return call_standard(cx, "core.str", "at", {owner, position_of(cx, index)}, span);
  }
  if (const ExprId item = call_hook(cx, owner, "__getitem__", {{.written = index}}, span)) {
    return item;
  }
  check_expression(cx, index, sem::kError);
  return type == sem::kError
             ? cx.tree.error(span)
             : cx.refuse(span, fmt::format("a value of type `{}` cannot be indexed", cx.display(type)),
                         cx.types.kind(type) == TypeKind::Nominal ? "give the type a `__getitem__` method" : "");
}

ExprId check_slice(BodyContext& cx, const ast::Expr& slice) {
  const ExprId owner = check_expression(cx, slice.operands[0]);
  const TypeId type = cx.type_of(owner);
  const TypeKind kind = cx.types.kind(type);
  const std::string_view module = sem::is_text(type)        ? "core.str"
                                  : kind == TypeKind::List  ? "core.list"
                                  : kind == TypeKind::Bytes ? "core.bytes"
                                                            : "";
  const auto given = [&](size_t i) { return static_cast<bool>(slice.operands[i]); };
  if (!given(3) && !module.empty() && kind != TypeKind::Bytes) {
    const ExprId start = given(1) ? position_of(cx, slice.operands[1]) : cx.tree.integer(0, slice.span);
    const ExprId stop = given(2) ? position_of(cx, slice.operands[2]) : cx.tree.integer(INT64_MAX, slice.span);
    return call_standard(cx, module, "slice_range", {owner, start, stop}, slice.span);
  }
  const TypeId bound = cx.types.make(TypeKind::Option, {sem::kInt});
  Exprs operands{owner};
  for (size_t i = 1; i <= 3; ++i) {
    operands.push_back(given(i) ? coerce(cx, position_of(cx, slice.operands[i]), bound)
                                : cx.tree.variant(bound, incnsem::kNoneVariant, slice.span));
  }
  if (!module.empty()) {
    return call_standard(cx, module, "slice", operands, slice.span);
  }
  if (const ExprId part =
          call_hook(cx, owner, "__getslice__", {{operands[1]}, {operands[2]}, {operands[3]}}, slice.span)) {
    return part;
  }
  return type == sem::kError
             ? cx.tree.error(slice.span)
             : cx.refuse(slice.span, fmt::format("a value of type `{}` cannot be sliced", cx.display(type)));
}

}  // namespace incan::check
