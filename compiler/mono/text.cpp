// Display and Debug.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/checked/traits.hpp"
#include "compiler/mono/operation.hpp"
#include "compiler/mono/outline.hpp"
#include "compiler/rules/capabilities.hpp"

namespace incan::mono {
namespace {

using incnsem::Intrinsic;
using sem::TypeKind;

Outline debug_outline(const Operation& operation, uint32_t variant, size_t field_count) {
  const sem::Decl* decl = operation.decl();
  if (operation.kind() == TypeKind::Union) return {};
  if (operation.kind() == TypeKind::Tuple) return {"(", ", ", field_count == 1 ? ",)" : ")"};
  const std::string name(variant_name(operation, variant));
  if (field_count == 0) return {name};
  if (!decl || decl->kind == sem::DeclKind::Enum || decl->kind == sem::DeclKind::Newtype) {
    return {name + "(", ", ", ")"};
  }
  Outline outline{name + " { ", ", ", " }"};
  for (const sem::Field& field : decl->fields) outline.labels.push_back(fmt::format("{}: ", field.name));
  return outline;
}

Generated write_fixed(std::string text) {
  return [text = std::move(text)](Writer& writer) {
    writer.perform(Intrinsic::StrAppend, {ir::lend(Writer::argument(0)), ir::str_constant(text)});
    writer.return_value(ir::unit_constant());
  };
}

/// Takes every type, so that a value with a function inside it still shows.
Plan plan_write_debug(const Operation& operation) {
  const TypeId type = operation.subject();
  const TypeList& arguments = operation.program.types[type].arguments;
  switch (operation.kind()) {
    case TypeKind::Scalar:
    case TypeKind::Never: return operation.helper("formatting", "write_scalar", {type});
    case TypeKind::Bytes:
    case TypeKind::List: return operation.helper("formatting", "write_list", {operation.types.element(type)});
    case TypeKind::Set: return operation.helper("formatting", "write_set", arguments);
    case TypeKind::Dict: return operation.helper("formatting", "write_dict", arguments);
    case TypeKind::Function: return write_fixed("<function>");
    case TypeKind::Generator: return write_fixed("<generator>");
    case TypeKind::Token: return write_fixed(operation.program.display(type));
    default: return write_outlined("formatting", "write_debug", debug_outline);
  }
}

Plan plan_debug_any(const Operation& operation) {
  const TypeId type = operation.subject();
  if (type == sem::kUnit || type == sem::kNever) return Known{"()"};
  if (type == sem::kStr) return intrinsic(Intrinsic::StrDebug);
  if (operation.kind() == TypeKind::Scalar) return intrinsic(Intrinsic::ScalarDebug);
  return operation.helper("formatting", "debug_text", {type});
}

Plan plan_debug(const Operation& operation) {
  if (operation.kind() == TypeKind::Function || operation.kind() == TypeKind::Generator) {
    return operation.refuse("has no Debug text");
  }
  return plan_debug_any(operation);
}

bool adopts_error(const Operation& operation) {
  const sem::DeclId error = operation.library.decl("core.prelude", "Error");
  return std::ranges::any_of(sem::traits_of(operation.program, operation.subject()),
                             [&](TypeId trait) { return operation.program.types[trait].index == error.index; });
}

std::optional<Plan> plan_declared_display(const Operation& operation) {
  const TypeId type = operation.subject();
  const sem::Decl& decl = *operation.decl();
  if (auto hook = operation.hook(type, "__str__", {type}, sem::kStr)) return *hook;
  if (decl.raw_type) return operation.helper("formatting", "display_raw_value", {type, decl.raw_type});
  if (rules::derives(operation.program, decl, sem::Derive::Display)) return plan_debug_any(operation);
  if (!adopts_error(operation)) return std::nullopt;
  return operation.hook(type, "message", {type}, sem::kStr);
}

std::optional<Plan> display_if_any(const Operation& operation) {
  const TypeId type = operation.subject();
  if (type == sem::kUnit || type == sem::kNever) return Known{"None"};
  switch (operation.kind()) {
    case TypeKind::Scalar: return type == sem::kStr ? Primitive{} : intrinsic(Intrinsic::ScalarDisplay);
    case TypeKind::List:
    case TypeKind::Set:
    case TypeKind::Dict:
    case TypeKind::Tuple:
    case TypeKind::Option:
    case TypeKind::Result: return plan_debug_any(operation);
    case TypeKind::Nominal: return plan_declared_display(operation);
    default: return std::nullopt;
  }
}

Plan plan_display(const Operation& operation) {
  if (std::optional<Plan> plan = display_if_any(operation)) return *plan;
  Unsupported refusal = operation.refuse("has no Display text", "Display");
  refusal.code = Code::NoDisplay;
  return refusal;
}

Plan plan_describe(const Operation& operation) {
  std::optional<Plan> plan = display_if_any(operation);
  return plan ? *plan : plan_debug_any(operation);
}

}  // namespace

Planners text_planners() {
  return {
      {"display", plan_display},         {"debug", plan_debug},
      {"debug_any", plan_debug_any},     {"describe", plan_describe},
      {"write_debug", plan_write_debug},
  };
}

}  // namespace incan::mono
