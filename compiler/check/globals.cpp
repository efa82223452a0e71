#include <algorithm>

#include "compiler/check/builtins.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/provider_operations.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {
namespace {

bool is_constructor(BodyContext& cx, ast::ExprId callee) {
  return find_builtin_variant(builtin_name(cx, callee)) != nullptr ||
         meaning_of(cx, callee).symbol.kind == Symbol::Kind::Variant ||
         cx.kind_of(meaning_of(cx, callee).type) == TypeKind::Nominal;
}

/// What keeps the expression itself from being constant; empty if only its parts could.
std::string_view obstacle(BodyContext& cx, ast::ExprId id) {
  using Kind = ast::ExprKind;
  const ast::Expr& written = cx.syntax[id];
  if (std::ranges::any_of(written.items, [](const ast::Item& item) { return item.spread != ast::Spread::None; })) {
    return "a spread";
  }
  switch (written.kind) {
    case Kind::Format: return "an f-string";
    case Kind::Call: return is_constructor(cx, written.operands[0]) ? "" : "a call";
    case Kind::Name:
    case Kind::Member: {
      const GlobalId global = meaning_of(cx, id).symbol.global;
      return global && cx.program.globals[global].kind == sem::GlobalKind::Static ? "a static" : "";
    }
    case Kind::ListComprehension:
    case Kind::DictComprehension: return "a comprehension";
    default:
      return written.kind <= Kind::Slice || (written.kind >= Kind::Tuple && written.kind <= Kind::Dict)
                 ? ""
                 : "this kind of expression";
  }
}

bool is_mutable_collection(const sem::Types& types, TypeId type) {
  return types.kind(type) >= TypeKind::List && types.kind(type) <= TypeKind::Dict && !types[type].frozen;
}

}  // namespace

void check_constant_form(BodyContext& cx, ast::ExprId value) {
  const ast::Expr& written = cx.syntax[value];
  if (const std::string_view what = obstacle(cx, value); !what.empty()) {
    cx.refuse(written.span, fmt::format("a constant value cannot contain {}", what),
              "compute it in a `static` or a function");
    return;
  }
  std::vector<ast::ExprId> parts = written.kind == ast::ExprKind::Call ? std::vector<ast::ExprId>() : written.operands;
  for (const ast::Item& item : written.items) {
    parts.insert(parts.end(), {item.key, item.value});
  }
  for (const ast::ExprId part : parts) {
    if (part) {
      check_constant_form(cx, part);
    }
  }
}

GlobalId declare_global(Context& context, ModuleId module, const ast::Global& syntax) {
  sem::Program& program = context.program;
  const TypeId type = syntax.type ? resolve_type(context, {module}, syntax.type) : TypeId();
  if (type && !syntax.is_static && is_mutable_collection(program.types, type)) {
    sem::Type frozen = program.types[type];
    frozen.frozen = true;
    context.error(context.syntax(module)[syntax.type].span, "a const collection is frozen")
        .hint(fmt::format("annotate it `{}`, or make it a `static`", program.display(program.types.intern(frozen))));
  }
  const FunctionId initializer =
      declare_thunk(context, {module}, syntax.name, {}, syntax.value, type ? type : sem::kError);
  if (!syntax.is_static) {
    context.recipes[initializer].infers_result = !type;
    context.recipes[initializer].build = [&syntax](BodyContext& cx) {
      cx.in_const = true;
      check_constant_form(cx, syntax.value);
      return check_as(cx, syntax.value, cx.result, Site::Initializer);
    };
  }
  if (syntax.capability) {
    declare_capability(context, GlobalId(program.globals.size()));
  }
  return program.globals.add({syntax.is_static ? sem::GlobalKind::Static : sem::GlobalKind::Const, syntax.name.text,
                              module, syntax.name.span, type ? type : sem::kError, initializer});
}

TypeId global_type(Context& context, GlobalId id) {
  sem::Global& global = context.program.globals[id];
  if (global.initializer && context.recipes[global.initializer].infers_result) {
    if (check_body(context, global.initializer) == nullptr) {
      context.error(global.span, fmt::format("`{}` is defined in terms of itself", global.name));
    }
    global.type = context.program.functions[global.initializer].result;
  }
  return global.type;
}

}  // namespace incan::check
