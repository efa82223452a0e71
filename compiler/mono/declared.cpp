// What a declaration gives its type: defaults, reflection, raw values and validation.
#include <fmt/core.h>

#include "compiler/checked/traits.hpp"
#include "compiler/mono/malformed.hpp"
#include "compiler/mono/operation.hpp"
#include "compiler/rules/capabilities.hpp"

namespace incan::mono {
namespace {

using ir::Op;
using ir::read;
using sem::DeclKind;
using sem::TypeKind;

bool is_declared_as(const Operation& operation, DeclKind kind) {
  return operation.decl() && operation.decl()->kind == kind;
}

const sem::Decl& declaration(const Operation& operation, DeclKind kind) {
  require_well_formed(is_declared_as(operation, kind), "an operation is applied to the wrong kind of type");
  return *operation.decl();
}

const TypeList& own_arguments(const Operation& operation) {
  return operation.program.types[operation.subject()].arguments;
}

void write_default(Writer& writer) {
  const Operation& operation = writer.operation;
  std::vector<ir::Operand> values;
  for (const TypeId type : operation.types.variants(operation.subject())[0]) {
    const sem::FunctionId declared =
        operation.decl() ? operation.decl()->fields[values.size()].default_value : sem::FunctionId();
    values.push_back(read(writer.call(
        declared ? sem::Callee{declared, own_arguments(operation)} : operation.helper("operations", "default", {type}),
        {})));
  }
  writer.return_computed(Op::MakeRecord, std::move(values));
}

ir::Literal zero_of(const Operation& operation) {
  const TypeId type = operation.subject();
  if (type == sem::kUnit) return {};
  if (type == sem::kStr) return "";
  if (sem::is_float(type)) return 0.0;
  if (operation.program.types.is_decimal(type)) return ir::Decimal{};
  return Int128{0};
}

Plan plan_default(const Operation& operation) {
  switch (operation.kind()) {
    case TypeKind::Scalar: return Known{zero_of(operation)};
    case TypeKind::Bytes:
    case TypeKind::List: return Primitive{Op::MakeList};
    case TypeKind::Set:
    case TypeKind::Dict: return intrinsic(incnsem::Intrinsic::DictNew);
    case TypeKind::Option: return Primitive{Op::MakeVariant, incnsem::kNoneVariant};
    case TypeKind::Tuple: return write_default;
    case TypeKind::Nominal:
      if (auto hook = operation.hook(operation.subject(), "default", {}, operation.subject())) return *hook;
      if (is_declared_as(operation, DeclKind::Enum)) return operation.refuse("has no default value");
      if (rules::derives(operation.program, *operation.decl(), sem::Derive::Default)) return write_default;
      break;
    default: break;
  }
  return operation.refuse("has no default value", "Default");
}

Plan plan_class_name(const Operation& operation) {
  return Known{operation.decl() ? std::string(operation.decl()->name) : operation.program.display(operation.subject())};
}

void write_fields(Writer& writer) {
  const Operation& operation = writer.operation;
  const TypeId info = operation.types.element(operation.result);
  const TypeId optional_text = operation.program.types.make(TypeKind::Option, {sem::kStr});
  const auto optional = [&](const std::optional<std::string>& text) {
    return text ? writer.construct(optional_text, incnsem::kSomeVariant, {ir::str_constant(*text)})
                : writer.construct(optional_text, incnsem::kNoneVariant, {});
  };
  const ir::LocalId extra = writer.compute(incnsem::Intrinsic::DictNew, operation.types.variants(info)[0].back(), {});
  std::vector<ir::Operand> infos;
  for (const sem::Field& field : operation.decl()->fields) {
    if (!field.is_public) continue;
    const std::string name(field.name);
    infos.push_back(writer.construct(
        info, 0,
        {ir::str_constant(name), optional(field.alias), optional(field.description),
         ir::str_constant(field.alias.value_or(name)), ir::str_constant(operation.program.display(field.type)),
         ir::bool_constant(static_cast<bool>(field.default_value)), read(extra)}));
  }
  writer.return_computed(Op::MakeList, std::move(infos));
}

Plan plan_fields(const Operation& operation) {
  if (is_declared_as(operation, DeclKind::Model) || is_declared_as(operation, DeclKind::Class)) return write_fields;
  return operation.refuse("is not a model or a class, so it has no `__fields__()`");
}

void write_field_items(Writer& writer) {
  const Operation& operation = writer.operation;
  const TypeList types = operation.types.variants(operation.subject())[0];
  std::vector<ir::Operand> items;
  for (uint32_t i = 0; i < types.size(); ++i) {
    const sem::Field& field = operation.decl()->fields[i];
    if (!field.is_public) continue;
    const ir::LocalId value = writer.call(operation.helper("operations", "convert", {types[i], operation.arguments[1]}),
                                          {read(ir::field_of(Writer::argument(0), i))});
    items.push_back(writer.construct(operation.types.element(operation.result), 0,
                                     {ir::str_constant(std::string(field.name)), read(value)}));
  }
  writer.return_computed(Op::MakeList, std::move(items));
}

Generated per_variant(ir::Literal (*value_of)(const sem::Variant&)) {
  return [value_of](Writer& writer) {
    const Operation& operation = writer.operation;
    const sem::Decl& decl = declaration(operation, DeclKind::Enum);
    writer.for_each_variant(Writer::argument(0), operation.subject(), [&](uint32_t variant, const TypeList&) {
      writer.return_value(ir::Constant{operation.result, value_of(decl.variants[variant])});
    });
  };
}

Plan plan_variant_name(const Operation&) {
  return per_variant([](const sem::Variant& variant) -> ir::Literal { return std::string(variant.name); });
}

Plan plan_raw_value(const Operation& operation) {
  if (is_declared_as(operation, DeclKind::Enum)) {
    return per_variant([](const sem::Variant& variant) { return variant.raw; });
  }
  return [](Writer& writer) { writer.return_value(read(ir::field_of(Writer::argument(0), 0))); };
}

void write_from_raw_value(Writer& writer) {
  const Operation& operation = writer.operation;
  const std::vector<sem::Variant>& variants = declaration(operation, DeclKind::Enum).variants;
  for (uint32_t i = 0; i < variants.size(); ++i) {
    const ir::Constant raw{operation.parameters[0], variants[i].raw};
    writer.if_then(read(writer.compute(Op::Equal, sem::kBool, {read(Writer::argument(0)), raw})), [&] {
      writer.return_computed(Op::MakeVariant, {writer.construct(operation.subject(), i, {})}, incnsem::kSomeVariant);
    });
  }
  writer.return_computed(Op::MakeVariant, {}, incnsem::kNoneVariant);
}

Plan plan_validate(const Operation& operation) {
  if (const sem::FunctionId validator = declaration(operation, DeclKind::Newtype).validator) {
    return sem::Callee{validator, own_arguments(operation)};
  }
  return [](Writer& writer) {
    const ir::Operand wrapped = writer.construct(writer.operation.subject(), 0, {read(Writer::argument(0))});
    writer.return_computed(Op::MakeVariant, {wrapped}, incnsem::kOkVariant);
  };
}

Plan plan_validator_name(const Operation& operation) {
  const bool has_hook = !sem::methods_named(operation.program, operation.subject(), "from_underlying").empty();
  return Known{
      fmt::format("{}{}", declaration(operation, DeclKind::Newtype).name, has_hook ? "::from_underlying" : "")};
}

Plan plan_sum_items(const Operation& operation) {
  const TypeId type = operation.subject();
  if (sem::is_number(type)) return operation.helper("summing", "sum_numbers", {type});
  if (auto hook = operation.hook(type, "sum", operation.parameters, type)) return *hook;
  if (is_declared_as(operation, DeclKind::Newtype)) {
    return operation.helper("summing", "sum_newtypes", {type, operation.types.variants(type)[0][0]});
  }
  Unsupported refusal = operation.refuse("cannot be summed");
  refusal.hint = "`sum()` takes numbers, newtypes of them, and types that adopt `Sum`";
  return refusal;
}

}  // namespace

Planners declared_type_planners() {
  return {
      {"default", plan_default},     {"class_name", plan_class_name},
      {"fields", plan_fields},       {"variant_name", plan_variant_name},
      {"raw_value", plan_raw_value}, {"from_raw_value", [](const Operation&) -> Plan { return write_from_raw_value; }},
      {"validate", plan_validate},   {"validator_name", plan_validator_name},
      {"sum_items", plan_sum_items}, {"field_items", [](const Operation&) -> Plan { return write_field_items; }},
  };
}

}  // namespace incan::mono
