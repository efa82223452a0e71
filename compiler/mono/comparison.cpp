// Equality and order, and the searching and sorting that depend on them.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/mono/operation.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::mono {
namespace {

using ir::Op;
using ir::read;
using sem::TypeKind;

constexpr auto kLeft = 0;
constexpr auto kRight = 1;

/// Whether an instruction compares two values of the type.
bool is_comparable_scalar(const Operation& operation, TypeId type) {
  return operation.program.types.kind(type) == TypeKind::Scalar && type != sem::kUnit;
}

bool is_unit(const Operation& operation) {
  return operation.subject() == sem::kUnit || operation.kind() == TypeKind::Never;
}

std::optional<sem::Callee> comparison_hook(const Operation& operation, TypeId type, std::string_view name) {
  return operation.hook(type, name, {type, type}, sem::kBool);
}

std::vector<ir::Operand> tags(Writer& writer) {
  const auto tag = [&](size_t side) {
    return read(writer.compute(Op::Tag, sem::kInt, {read(Writer::argument(side))}));
  };
  return {tag(kLeft), tag(kRight)};
}

/// Calls `visit(type, {left, right})` on each pair of fields of two values that hold the same variant.
void for_each_field_pair(Writer& writer, const std::function<void(TypeId, std::vector<ir::Operand>)>& visit) {
  const TypeId type = writer.operation.subject();
  writer.for_each_variant(Writer::argument(kLeft), type, [&](uint32_t variant, const TypeList& fields) {
    for (uint32_t i = 0; i < fields.size(); ++i) {
      visit(fields[i], {read(writer.field(Writer::argument(kLeft), type, variant, i)),
                        read(writer.field(Writer::argument(kRight), type, variant, i))});
    }
  });
}

void write_equal(Writer& writer) {
  const Operation& operation = writer.operation;
  const auto require = [&](ir::LocalId same) {
    writer.if_else(
        read(same), [] {}, [&] { writer.return_value(ir::bool_constant(false)); });
  };
  if (!operation.types.is_record(operation.subject())) {
    const ir::LocalId same = writer.compute(Op::Equal, sem::kBool, tags(writer));
    if (std::ranges::all_of(operation.types.variants(operation.subject()), &TypeList::empty)) {
      return writer.return_value(read(same));
    }
    require(same);
  }
  for_each_field_pair(writer, [&](TypeId type, std::vector<ir::Operand> pair) {
    require(writer.call(operation.helper("operations", "equal", {type}), std::move(pair)));
  });
  writer.return_value(ir::bool_constant(true));
}

void write_compare(Writer& writer) {
  const Operation& operation = writer.operation;
  const auto decide = [&](TypeId type, std::vector<ir::Operand> pair) {
    const ir::LocalId order = writer.call(operation.helper("comparing", "compare", {type}), std::move(pair));
    writer.if_then(read(writer.compute(Op::NotEqual, sem::kBool, {read(order), ir::int_constant(0)})),
                   [&] { writer.return_value(read(order)); });
  };
  if (!operation.types.is_record(operation.subject())) decide(sem::kInt, tags(writer));
  for_each_field_pair(writer, decide);
  writer.return_value(ir::int_constant(0));
}

/// Whether the subject is a record of scalars with the derived order. Sort keys and heap entries mostly are.
bool is_ordered_by_scalars(const Operation& operation) {
  const bool derived = operation.kind() == TypeKind::Nominal &&
                       rules::derives(operation.program, *operation.decl(), sem::Derive::PartialOrd);
  if ((operation.kind() != TypeKind::Tuple && !derived) || !operation.types.is_record(operation.subject()))
    return false;
  const TypeList fields = operation.types.variants(operation.subject()).front();
  return !fields.empty() &&
         std::ranges::all_of(fields, [&](TypeId field) { return is_comparable_scalar(operation, field); });
}

/// The first fields that differ decide, and otherwise the last.
void write_scalar_order(Writer& writer, Op op) {
  size_t left = writer.operation.types.variants(writer.operation.subject()).front().size();
  for_each_field_pair(writer, [&](TypeId, std::vector<ir::Operand> pair) {
    if (--left == 0) return writer.return_computed(op, std::move(pair));
    writer.if_then(read(writer.compute(Op::NotEqual, sem::kBool, pair)), [&] { writer.return_computed(op, pair); });
  });
}

Plan plan_equal(const Operation& operation) {
  const TypeId type = operation.subject();
  if (is_unit(operation)) return Known{Int128{1}};
  switch (operation.kind()) {
    case TypeKind::Scalar: return Primitive{Op::Equal};
    case TypeKind::Bytes:
    case TypeKind::List:
      if (is_comparable_scalar(operation, operation.types.element(type))) {
        return intrinsic(incnsem::Intrinsic::ValueEqual);
      }
      return operation.helper("comparing", "lists_equal", {operation.types.element(type)});
    case TypeKind::Set:
    case TypeKind::Dict:
      return operation.helper("dict", "dicts_equal", {operation.types.element(type), operation.types.mapped(type)});
    case TypeKind::Tuple:
    case TypeKind::Option:
    case TypeKind::Result:
    case TypeKind::Union: return write_equal;
    case TypeKind::Nominal:
      if (auto hook = comparison_hook(operation, type, "__eq__")) return *hook;
      if (rules::supports(operation.program, type, sem::Derive::PartialEq)) return write_equal;
      break;
    default: break;
  }
  return operation.refuse("cannot be compared with `==`", "PartialEq");
}

Plan plan_not_equal(const Operation& operation) {
  if (is_comparable_scalar(operation, operation.subject())) return Primitive{Op::NotEqual};
  if (auto hook = comparison_hook(operation, operation.subject(), "__ne__")) return *hook;
  return operation.helper("comparing", "differ", {operation.subject()});
}

Plan plan_compare(const Operation& operation) {
  const TypeId type = operation.subject();
  if (is_unit(operation)) return Known{Int128{0}};
  switch (operation.kind()) {
    case TypeKind::Scalar: return operation.helper("comparing", "compare_scalars", {type});
    case TypeKind::Bytes:
    case TypeKind::List: return operation.helper("comparing", "compare_lists", {operation.types.element(type)});
    case TypeKind::Tuple:
    case TypeKind::Option:
    case TypeKind::Result: return write_compare;
    case TypeKind::Nominal:
      if (comparison_hook(operation, type, "__lt__")) return operation.helper("comparing", "compare_by_hook", {type});
      if (rules::derives(operation.program, *operation.decl(), sem::Derive::PartialOrd)) return write_compare;
      break;
    default: break;
  }
  return operation.refuse("has no order", "Ord");
}

Plan plan_order(const Operation& operation, Op op, std::string_view hook_name, std::string_view helper) {
  const TypeId type = operation.subject();
  if (is_comparable_scalar(operation, type)) return Primitive{op};
  if (auto hook = comparison_hook(operation, type, hook_name)) return *hook;
  if (comparison_hook(operation, type, "__lt__")) {
    Unsupported refusal = operation.refuse(fmt::format("has `__lt__` but no `{}`", hook_name));
    refusal.hint = "adopt `Ord` from `std.derives.comparison` to get the other comparisons";
    return refusal;
  }
  if (is_ordered_by_scalars(operation)) return [op](Writer& writer) { write_scalar_order(writer, op); };
  return operation.helper("comparing", helper, {type});
}

Plan plan_find_key(const Operation& operation) {
  const TypeId key = operation.parameters[1];
  // The intrinsic compares field by field, and cannot call a hook.
  if (operation.types.holds(key, [&](TypeId part) { return comparison_hook(operation, part, "__eq__").has_value(); })) {
    return operation.helper("dict", "find_by_hook", {key, operation.types.mapped(operation.parameters[0])});
  }
  return intrinsic(incnsem::Intrinsic::DictFind);
}

Plan plan_sorted(const Operation& operation) {
  const bool native = is_comparable_scalar(operation, operation.subject());
  return operation.helper("sorting", native ? "sorted_scalars" : "merge_sorted", {operation.subject()});
}

}  // namespace

Planners comparison_planners() {
  return {
      {"equal", plan_equal},
      {"not_equal", plan_not_equal},
      {"compare", plan_compare},
      {"less", [](const Operation& o) { return plan_order(o, Op::Less, "__lt__", "is_less"); }},
      {"less_equal", [](const Operation& o) { return plan_order(o, Op::LessEqual, "__le__", "is_less_equal"); }},
      {"greater", [](const Operation& o) { return plan_order(o, Op::Greater, "__gt__", "is_greater"); }},
      {"greater_equal",
       [](const Operation& o) { return plan_order(o, Op::GreaterEqual, "__ge__", "is_greater_equal"); }},
      {"find_key", plan_find_key},
      {"sorted", plan_sorted},
  };
}

}  // namespace incan::mono
