// The library's traits that some types meet without adopting them: `TryFrom[str]` and `OrdinalKey`.
#include <fmt/core.h>

#include "compiler/mono/operation.hpp"

namespace incan::mono {
namespace {

constexpr std::string_view kKeys = "ordinal_keys";

Plan plan_parse_text(const Operation& operation) {
  const TypeId type = operation.subject();
  const auto by = [&](std::string_view name, TypeList types) {
    return operation.helper("parsing", name, std::move(types));
  };
  if (type == sem::kStr) return by("parse_str", {});
  if (type == sem::kBool) return by("parse_bool", {});
  if (sem::is_number(type)) return by(sem::is_float(type) ? "parse_float" : "parse_integer", {type});
  if (operation.decl() && operation.decl()->kind == sem::DeclKind::Newtype) {
    return by("parse_newtype", {type, operation.types.variants(type)[0][0]});
  }
  return operation.refuse("cannot be parsed from text");
}

/// The helper that is named after the subject's family, as in `integer_bytes`.
Plan key_helper(const Operation& operation, std::string_view job) {
  const TypeId type = operation.subject();
  const auto by = [&](std::string_view family, TypeList types) {
    return operation.helper(kKeys, fmt::format("{}_{}", family, job), std::move(types));
  };
  if (type == sem::kStr) return by("str", {});
  if (type == sem::kBytes) return by("raw", {});
  if (type == sem::kBool) return by("bool", {});
  if (operation.program.types.is_decimal(type)) return by("decimal", {type});
  if (operation.decl() && operation.decl()->raw_type) return by("enum", {type, operation.decl()->raw_type});
  if (sem::is_number(type)) return by("integer", {type});
  return operation.refuse("is not an `OrdinalKey`");
}

Plan plan_key_encoding(const Operation& operation) {
  const sem::Decl* decl = operation.decl();
  if (!decl || !decl->raw_type) return key_helper(operation, "encoding");
  std::string values;
  for (const sem::Variant& variant : decl->variants) {
    const auto* text = std::get_if<std::string>(&variant.raw);
    values += text ? fmt::format("{}:{};", text->size(), *text)
                   : fmt::format("{};", static_cast<int64_t>(std::get<Int128>(variant.raw)));
  }
  return Known{fmt::format("value-enum:{}:{}.{}:{}:v1", operation.program.display(decl->raw_type),
                           operation.program.modules[decl->module].path, decl->name, values)};
}

Plan plan_key_from_bytes(const Operation& operation) {
  if (operation.program.types.is_decimal(operation.subject())) return operation.refuse("cannot be read from bytes");
  return key_helper(operation, "from_bytes");
}

}  // namespace

Planners library_trait_planners() {
  return {
      {"parse_text", plan_parse_text},
      {"key_encoding", plan_key_encoding},
      {"key_bytes", [](const Operation& operation) { return key_helper(operation, "bytes"); }},
      {"key_from_bytes", plan_key_from_bytes},
  };
}

}  // namespace incan::mono
