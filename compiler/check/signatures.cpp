#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/limits.hpp"
#include "compiler/check/provider_operations.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/statements.hpp"
#include "compiler/check/tasks.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {
namespace {

const ast::Decorator* find_decorator(const ast::Module& module, const ast::Function& syntax, std::string_view name) {
  const auto found = std::ranges::find_if(
      syntax.decorators, [&](const ast::Decorator& decorator) { return decorator_name(module, decorator) == name; });
  return found == syntax.decorators.end() ? nullptr : &*found;
}

/// Settles the kind of a method and adds its `self`. Gives the number of written parameters that it used.
size_t declare_receiver(Context& context, const TypeScope& scope, const ast::Function& syntax,
                        sem::Function& function) {
  const ast::Module& module = context.syntax(scope.module);
  const bool is_static = find_decorator(module, syntax, "staticmethod") != nullptr ||
                         find_decorator(module, syntax, "classmethod") != nullptr;
  const ast::Parameter* first =
      syntax.parameters.empty() || syntax.parameters[0].type ? nullptr : syntax.parameters.data();
  if (!function.owner) {
    if (first != nullptr || is_static) {
      context.error(first != nullptr ? first->name.span : syntax.name.span,
                    "only a method of a type has a receiver or is static");
    }
    return first != nullptr ? 1 : 0;
  }
  const bool has_self = first != nullptr && first->name.text == "self";
  if (has_self && is_static) {
    context.error(first->name.span, "a static or class method cannot take `self`")
        .hint("remove `self` or the decorator");
  }
  function.kind = syntax.is_property ? sem::FunctionKind::Property
                  : has_self         ? sem::FunctionKind::Method
                                     : sem::FunctionKind::Static;
  if (function.kind != sem::FunctionKind::Static) {
    const bool is_mut = has_self && first->is_mut;
    function.parameters.push_back({"self", scope.self, has_self ? first->name.span : syntax.name.span, is_mut, is_mut});
  }
  return first != nullptr ? 1 : 0;
}

void check_parameter_order(Context& context, const sem::Function& function, const ast::Parameter& written,
                           sem::ParameterKind kind) {
  for (const sem::Parameter& earlier : function.parameters) {
    if (earlier.name == written.name.text) {
      context.error(written.name.span, fmt::format("the parameter `{}` is declared twice", earlier.name))
          .relate(earlier.span, "first declared here");
    } else if (earlier.kind != sem::ParameterKind::Single && earlier.kind >= kind) {
      context.error(written.name.span, "`*args` and then `**kwargs` come last, once each");
    }
  }
  if (kind != sem::ParameterKind::Single && written.default_value) {
    context.error(written.name.span, "a rest parameter cannot have a default");
  }
}

sem::Parameter declare_parameter(Context& context, const TypeScope& scope, sem::Function& function,
                                 const ast::Parameter& written) {
  sem::Program& program = context.program;
  const TypeSite site{[&](TypeId trait, Span span) {
    function.type_params.push_back(program.params.add({program.decl_of(trait).name, span, {trait}, true}));
    return program.types.param(function.type_params.back());
  }};
  sem::Parameter parameter{written.name.text, resolve_type(context, scope, written.type, site), written.name.span,
                           written.is_mut};
  if (written.rest == ast::Spread::Positional) {
    parameter.kind = sem::ParameterKind::PositionalRest;
    parameter.type = program.types.make(TypeKind::List, {parameter.type});
  } else if (written.rest == ast::Spread::Keyword) {
    parameter.kind = sem::ParameterKind::KeywordRest;
    parameter.type = program.types.make(TypeKind::Dict, {sem::kStr, parameter.type});
  } else {
    parameter.marked = written.is_mut && is_markable(parameter.type);
  }
  check_bindable(context, scope.module, written.name);
  check_parameter_order(context, function, written, parameter.kind);
  return parameter;
}

void declare_result(Context& context, const TypeScope& scope, const ast::Function& syntax, FunctionId id) {
  sem::Program& program = context.program;
  sem::Function& function = program.functions[id];
  const TypeSite site{[&](TypeId trait, Span span) {
    if (function.result_bound) {
      context.error(span, "a result type can mention only one trait");
      return sem::kError;
    }
    function.result_bound = trait;
    return program.types.intern({TypeKind::Opaque, id.index, param_types(program, function.type_params)});
  }};
  function.result = resolve_type(context, scope, syntax.result, site);
  function.is_generator = syntax.yields && program.types.kind(function.result) == TypeKind::Generator;
  if (syntax.is_async) {
    declare_async(context, function);
  }
}

bool same_signature(const sem::Function& a, const sem::Function& b) {
  return a.result == b.result &&
         std::ranges::equal(a.parameters, b.parameters, {}, &sem::Parameter::type, &sem::Parameter::type);
}

}  // namespace

std::vector<TypeId> param_types(sem::Program& program, const std::vector<ParamId>& params) {
  std::vector<TypeId> types;
  std::ranges::transform(params, std::back_inserter(types), [&](ParamId id) { return program.types.param(id); });
  return types;
}

std::string decorator_name(const ast::Module& syntax, const ast::Decorator& decorator) {
  const ast::Expr& expression = syntax[decorator.expression];
  return dotted(
      path_of(syntax, expression.kind == ast::ExprKind::Call ? expression.operands[0] : decorator.expression));
}

std::vector<ParamId> declare_type_params(Context& context, TypeScope& scope,
                                         const std::vector<ast::TypeParam>& syntax) {
  std::vector<ParamId> params;
  for (const ast::TypeParam& written : syntax) {
    limit_members(syntax.size(), "type parameters", written.name.span);
    check_bindable(context, scope.module, written.name);
    if (std::ranges::any_of(params, [&](ParamId id) { return context.program.params[id].name == written.name.text; })) {
      context.error(written.name.span, fmt::format("the type parameter `{}` is declared twice", written.name.text));
    }
    params.push_back(context.program.params.add({written.name.text, written.name.span}));
    scope.params.emplace_back(written.name.text, context.program.types.param(params.back()));
  }
  return params;
}

void resolve_bounds(Context& context, const TypeScope& scope, const std::vector<ast::TypeParam>& syntax,
                    std::span<const ParamId> params) {
  for (size_t i = 0; i < syntax.size(); ++i) {
    for (const ast::TypeId written : syntax[i].bounds) {
      const TypeId bound = resolve_trait(context, scope, written, {context.program.types.param(params[i])});
      if (bound != sem::kError) {
        context.program.params[params[i]].bounds.push_back(bound);
      }
    }
  }
}

FunctionId declare_thunk(Context& context, const TypeScope& scope, ast::Name name, std::vector<ParamId> type_params,
                         ast::ExprId value, TypeId type) {
  sem::Function thunk{name.text, sem::FunctionKind::Generated, scope.module, {}, name.span};
  thunk.type_params = std::move(type_params);
  thunk.result = type;
  return context.add_function(std::move(thunk), {scope, [value](BodyContext& cx) {
                                                   return check_as(cx, value, cx.result, Site::Initializer);
                                                 }});
}

FunctionId declare_function(Context& context, TypeScope scope, const ast::Function& syntax, DeclId owner) {
  sem::Program& program = context.program;
  const ast::Module& module = context.syntax(scope.module);
  limit_members(syntax.parameters.size(), "parameters", syntax.name.span);
  const FunctionId id = context.add_function(
      {syntax.name.text, sem::FunctionKind::Free, scope.module, owner, syntax.name.span, syntax.is_public}, {});
  sem::Function& function = program.functions[id];
  const bool in_trait = owner && program.decls[owner].kind == sem::DeclKind::Trait;
  if (owner) {
    function.type_params = program.decls[owner].type_params;
  }
  if (in_trait) {
    function.type_params.insert(function.type_params.begin(), program.decls[owner].self_param);
  }
  const std::vector<ParamId> own = declare_type_params(context, scope, syntax.type_params);
  resolve_bounds(context, scope, syntax.type_params, own);
  function.type_params.insert(function.type_params.end(), own.begin(), own.end());

  const auto written = std::span(syntax.parameters).subspan(declare_receiver(context, scope, syntax, function));
  const size_t first = function.parameters.size();
  for (const ast::Parameter& parameter : written) {
    function.parameters.push_back(declare_parameter(context, scope, function, parameter));
  }
  for (size_t i = 0; i < written.size(); ++i) {
    if (sem::Parameter& parameter = function.parameters[first + i]; written[i].default_value) {
      parameter.default_value = {
          declare_thunk(context, scope, syntax.name, function.type_params, written[i].default_value, parameter.type),
          param_types(program, function.type_params)};
    }
  }
  declare_result(context, scope, syntax, id);
  if (syntax.for_trait) {
    function.for_trait = resolve_trait(context, scope, syntax.for_trait);
  }

  if (const ast::Decorator* operation = find_decorator(module, syntax, "provider_operation");
      operation != nullptr && !context.scopes[function.module].names.contains("provider_operation")) {
    declare_provider_operation(context, id, syntax, *operation);
  }

  Recipe& recipe = context.recipes[id];
  recipe.syntax = &syntax;
  recipe.scope = std::move(scope);
  if (const ast::Decorator* builtin =
          context.is_standard(function.module) ? find_decorator(module, syntax, "builtin") : nullptr) {
    const ast::Expr& call = module[builtin->expression];
    function.builtin = call.items.empty() ? function.name : module[call.items[0].value].text;
  } else if (!syntax.has_body && in_trait) {
    function.is_abstract = true;
  } else if (!syntax.has_body && function.result != sem::kUnit) {
    context.error(syntax.name.span, fmt::format("`{}` has no body", function.name))
        .note("only a trait's methods may lack one");
  } else if (in_trait && syntax.is_property) {
    context.error(syntax.name.span, "a trait can require a property, but not give it a body");
  } else {
    recipe.build = [&syntax](BodyContext& cx) { return check_function_body(cx, syntax); };
  }
  return id;
}

Symbol declare_functions(Context& context, ModuleId module, const std::vector<const ast::Function*>& overloads) {
  Symbol symbol{Symbol::Kind::Functions};
  for (const ast::Function* syntax : overloads) {
    const FunctionId id = declare_function(context, {module}, *syntax);
    if (auto decorators = user_decorators(context, module, *syntax); !decorators.empty()) {
      if (overloads.size() > 1) {
        context.error(syntax->name.span, "an overloaded function cannot be decorated");
      } else if (!context.program.functions[id].type_params.empty()) {
        context.diagnostics
            .report(Code::Unsupported, syntax->name.span,
                    "decorating a generic function is not supported by this toolchain")
            .hint("decorate a function that is not generic, and call this one from it");
      } else {
        return {.kind = Symbol::Kind::Global, .global = decorate(context, id, std::move(decorators))};
      }
    }
    const auto& functions = context.program.functions;
    const auto twin = std::ranges::find_if(
        symbol.functions, [&](FunctionId other) { return same_signature(functions[other], functions[id]); });
    if (twin == symbol.functions.end()) {
      symbol.functions.push_back(id);
    } else {
      context.error(syntax->name.span, fmt::format("`{}` is declared twice with the same signature", syntax->name.text))
          .relate(functions[*twin].span, "first declared here");
    }
  }
  return symbol;
}

}  // namespace incan::check
