#include "compiler/check/provided_methods.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arguments.hpp"
#include "compiler/check/arithmetic.hpp"
#include "compiler/check/bounds.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/iteration.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/operators.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

using sem::Derive;

std::string_view module_of(BodyContext& cx, TypeId type) {
  switch (cx.types.kind(type)) {
    case TypeKind::Bytes: return "core.bytes";
    case TypeKind::List: return "core.list";
    case TypeKind::Set: return "core.set";
    case TypeKind::Dict: return "core.dict";
    case TypeKind::Option: return "core.option";
    case TypeKind::Result: return "core.result";
    case TypeKind::Generator: return "core.iterator";
    default:
      return sem::is_text(type)      ? "core.str"
             : sem::is_float(type)   ? "core.float"
             : sem::is_integer(type) ? "core.integer"
                                     : "";
  }
}

/// A frozen collection has few methods, and only it has `len` and `is_empty`.
bool is_offered(BodyContext& cx, TypeId type, std::string_view name) {
  if (sem::is_text(type) || cx.in_standard()) {
    return true;
  }
  const bool is_size = name == "len" || name == "is_empty";
  return cx.types[type].frozen
             ? is_size || name == "contains" || name == "contains_key" || name == "decode" || name == "iter"
             : !is_size;
}

bool takes_no_arguments(BodyContext& cx, const MethodCall& call) {
  if (!call.arguments.empty() || !call.type_arguments.empty()) {
    cx.refuse(call.span, fmt::format("`{}` takes no arguments", call.name.text));
  }
  return true;
}

ExprId resize(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  const TypeId from = cx.type_of(receiver);
  const TypeId to = call.expected ? members_of(cx.types, cx.resolve(call.expected))[0] : TypeId();
  takes_no_arguments(cx, call);
  if (!sem::is_number(to)) {
    return cx.refuse(call.span, "`resize` needs a destination with a number type",
                     "annotate the binding, as in `wide: i64 = n.resize()`");
  }
  return from == to || widens(from, to)
             ? cast_number(cx, receiver, to)
             : cx.refuse(call.span,
                         fmt::format("resizing `{}` to `{}` could lose the value", cx.display(from), cx.display(to)),
                         "use `try_resize()`, `wrapping_resize()` or `saturating_resize()`");
}

void check_resize_target(BodyContext& cx, const Target& target, const MethodCall& call) {
  const TypeId to = target.callee.type_arguments[0];
  if (call.expected && cx.kind_of(to) == TypeKind::Variable) {
    cx.inference.unify(to, members_of(cx.types, cx.resolve(call.expected))[0]);
  }
  if (!sem::is_integer(cx.resolve(to)) && cx.resolve(to) != sem::kError) {
    cx.refuse(call.span, fmt::format("`{}` needs an integer type to resize to", call.name.text),
              fmt::format("name it, as in `n.{}[u8]()`", call.name.text));
    cx.inference.unify(to, sem::kError);
  }
}

/// Mistakes that a literal argument shows before the program runs.
void check_literal_arguments(BodyContext& cx, const MethodCall& call) {
  const std::string_view name = call.name.text;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    const ast::Expr& written = cx.syntax[argument.written];
    if (const NumberLiteral size = number_literal(cx.syntax, argument.written);
        name == "batch" && size.written != nullptr && (size.negative || size.written->integer == 0)) {
      cx.refuse(written.span, "the size of a batch must be greater than zero");
    }
    if ((name != "encode" && name != "decode") || written.kind != ast::ExprKind::String) {
      continue;
    }
    std::string label(written.text);
    std::ranges::transform(label, label.begin(), [](unsigned char c) { return c == '_' ? '-' : std::tolower(c); });
    if (argument.name.text.empty() ? i == 0 : argument.name.text == "encoding") {
      if (label != "utf-8" && label != "utf8") {
        cx.refuse(written.span, "the only encoding is \"utf-8\"");
      }
    } else if (written.text != "strict" && written.text != "replace") {
      cx.refuse(written.span, "`errors` is \"strict\" or \"replace\"");
    }
  }
}

ExprId call_module_method(BodyContext& cx, std::string_view module, ExprId receiver, const MethodCall& call) {
  const bool is_resize = call.name.text.ends_with("_resize");
  const bool is_positional = module == "core.list" || module == "core.dict" || module == "core.set";
  std::vector<Target> targets;
  for (const FunctionId function : lookup_standard(cx.context, module, call.name.text).functions) {
    if (cx.program.functions[function].is_public) {
      targets.push_back(function_target(
          cx, {function, is_resize && call.type_arguments.size() == 1 ? call.type_arguments : std::vector<TypeId>()}));
    }
  }
  if (targets.empty()) {
    return {};
  }
  if (call.type_arguments.size() > (is_resize ? 1 : 0)) {
    cx.refuse(call.name.span, fmt::format("`{}` takes no such type arguments", call.name.text));
  }
  if (const auto named =
          std::ranges::find_if(call.arguments, [](const Argument& argument) { return !argument.name.text.empty(); });
      is_positional && named != call.arguments.end()) {
    cx.refuse(named->name.span, "the methods of a collection take positional arguments only");
    return abandon(cx, call.arguments, call.span);
  }
  if (is_resize) {
    check_resize_target(cx, targets[0], call);
  }
  check_literal_arguments(cx, call);
  Arguments arguments = call.arguments;
  arguments.insert(arguments.begin(), {receiver});
  return apply_overloads(cx, targets, arguments, call.expected, call.span);
}

bool has(BodyContext& cx, TypeId type, Derive derive) { return rules::implements(cx.program, type, derive); }

ExprId operation(BodyContext& cx, std::string_view name, std::vector<TypeId> type_arguments, ExprId receiver,
                 const MethodCall& call) {
  Arguments arguments = call.arguments;
  if (receiver) {
    arguments.insert(arguments.begin(), {receiver});
  }
  Target target = function_target(
      cx, {lookup_standard(cx.context, "core.operations", name).functions[0], std::move(type_arguments)});
  target.name = call.name.text;
  return apply(cx, target, arguments, call.expected, call.span);
}

ExprId reflection(BodyContext& cx, TypeId type, const MethodCall& call) {
  const std::string_view name = call.name.text;
  const bool may_have_fields = cx.has_fields(type) || cx.kind_of(type) == TypeKind::Param;
  if (!may_have_fields || (name != "__class_name__" && name != "__fields__")) {
    return {};
  }
  return operation(cx, name == "__fields__" ? "fields" : "class_name", {type}, {}, call);
}

/// `__field_items__` and `__field_value__`, whose values are of the union of the public fields' types.
ExprId field_view(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  const TypeId type = cx.type_of(receiver);
  std::vector<TypeId> members;
  for (const sem::Field& field : cx.program.decl_of(type).fields) {
    if (field.is_public) {
      members.push_back(cx.program.member_type(type, field.type));
    }
  }
  return operation(cx, call.name.text == "__field_items__" ? "field_items" : "field_value",
                   {type, members.empty() ? sem::kUnit : cx.types.union_of(members)}, receiver, call);
}

/// `T.new(...)` builds the model from its fields without defaults, and validates it.
ExprId validated_new(BodyContext& cx, TypeId type, const MethodCall& call) {
  Target target = constructor_target(cx, type);
  for (Formal& formal : target.formals) {
    formal.keyword_only = !formal.is_required();
    formal.hidden = false;
    for (const Argument& argument : call.arguments) {
      const std::string_view name = argument.name.text;
      if (formal.keyword_only && !name.empty() && (name == formal.name || name == formal.alias)) {
        cx.refuse(argument.name.span, fmt::format("`new` does not take `{}`, which has a default", name),
                  "remove the default, or write a `new` of your own");
      }
    }
  }
  const ExprId validated = call_hook(cx, apply(cx, target, call.arguments, {}, call.span), "validate", {}, call.span);
  return validated ? validated : cx.tree.error(call.span);
}

}  // namespace

ExprId builtin_method(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  const TypeId type = cx.type_of(receiver);
  const std::string_view name = call.name.text;
  if (name == "resize" && sem::is_number(type)) {
    return resize(cx, receiver, call);
  }
  if (name == "copied" && cx.types.kind(type) == TypeKind::Option && takes_no_arguments(cx, call)) {
    return copy_of(cx, receiver, type);
  }
  if (const std::string_view module = module_of(cx, type); !module.empty()) {
    return is_offered(cx, type, name) ? call_module_method(cx, module, receiver, call) : ExprId();
  }
  if (name == "iter" && standard_trait_of(cx, type, "Iterable") && takes_no_arguments(cx, call)) {
    return as_generator(cx, receiver);
  }
  const bool adapts =
      standard_trait_of(cx, type, "Iterator") && !lookup_standard(cx.context, "core.iterator", name).functions.empty();
  return adapts ? call_module_method(cx, "core.iterator", protocol_generator(cx, receiver), call) : ExprId();
}

ExprId derived_method(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  const TypeId type = cx.type_of(receiver);
  const sem::Decl* decl = cx.decl_of(type);
  const std::string_view name = call.name.text;
  if (name == "clone" && type != sem::kError && has(cx, type, Derive::Clone) && takes_no_arguments(cx, call)) {
    return copy_of(cx, receiver, type);
  }
  if (decl == nullptr && cx.types.kind(type) != TypeKind::Param && cx.types.kind(type) != TypeKind::Opaque) {
    return {};
  }
  if (name == "to_json" && has(cx, type, Derive::Serialize)) {
    return operation(cx, "to_json", {type}, receiver, call);
  }
  if ((name == "__str__" && has(cx, type, Derive::Display)) || name == "__repr__") {
    return operation(cx, name == "__str__" ? "display" : "debug", {type}, receiver, call);
  }
  if (decl != nullptr && decl->kind == sem::DeclKind::Enum && name == "message") {
    return operation(cx, "variant_name", {type}, receiver, call);
  }
  if (decl != nullptr && decl->raw_type && name == "value") {
    return operation(cx, "raw_value", {type, decl->raw_type}, receiver, call);
  }
  for (auto op = ast::Operator::Equal; is_comparison(op); op = static_cast<ast::Operator>(static_cast<int>(op) + 1)) {
    if (name == fmt::format("__{}__", hook_stem(op)) && call.arguments.size() == 1) {
      return apply_operator(cx, op, receiver, call.arguments[0].written, {}, call.span);
    }
  }
  if (cx.has_fields(type) && (name == "__field_items__" || name == "__field_value__")) {
    return field_view(cx, receiver, call);
  }
  const ExprId reflected = reflection(cx, type, call);
  return reflected ? cx.tree.valued_block({receiver}, reflected) : reflected;
}

ExprId derived_static_method(BodyContext& cx, TypeId type, const MethodCall& call) {
  type = cx.resolve(type);
  const sem::Decl* decl = cx.decl_of(type);
  const std::string_view name = call.name.text;
  if (name == "repeat" && cx.types.kind(type) == TypeKind::List) {
    const FunctionId repeat = lookup_standard(cx.context, "core.list", name).functions[0];
    return apply(cx, function_target(cx, {repeat, cx.types[type].arguments}), call.arguments, call.expected, call.span);
  }
  if ((name == "default" && has(cx, type, Derive::Default)) ||
      (name == "from_json" && has(cx, type, Derive::Deserialize))) {
    return operation(cx, name, {type}, {}, call);
  }
  if (decl != nullptr && decl->raw_type && name == "from_value") {
    return operation(cx, "from_raw_value", {type, decl->raw_type}, {}, call);
  }
  if (decl != nullptr && decl->validator && name == "from_underlying") {
    return apply(cx, function_target(cx, {decl->validator, cx.types[type].arguments}), call.arguments, call.expected,
                 call.span);
  }
  return decl != nullptr && rules::derives(cx.program, *decl, Derive::Validate) && name == "new"
             ? validated_new(cx, type, call)
             : reflection(cx, type, call);
}

std::vector<std::string_view> builtin_method_names(BodyContext& cx, TypeId type) {
  std::vector<std::string_view> names;
  if (const std::string_view module = module_of(cx, type); !module.empty()) {
    for (const auto& [name, binding] :
         cx.context.scopes[enter_module(cx.context, cx.context.loader.standard(module))].names) {
      if (binding.exported && !binding.functions.empty() && is_offered(cx, type, name)) {
        names.push_back(name);
      }
    }
  }
  return names;
}

}  // namespace incan::check
