#include <algorithm>
#include <numeric>

#include "compiler/check/closures.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/check/tasks.hpp"

namespace incan::check {
namespace {

using sem::FunctionKind;

/// A function like `shape`, with other parameters, that applies a target to them. `sources` gives, for each formal of
/// the target, the position of the parameter that it takes.
FunctionId declare_forwarder(Context& context, const TypeScope& scope, sem::Function shape, Target target,
                             std::vector<uint32_t> sources) {
  // A call that lends a place to a task must be awaited where it stands, so its forwarder is async as well.
  const TypeId awaited =
      target.form == Target::Form::Function ? context.program.functions[target.callee.function].awaited : TypeId();
  const bool awaits = awaited && std::ranges::any_of(target.formals, &Formal::marked);
  if (awaits) {
    shape.result = context.program.callee_type(target.callee, awaited);
    declare_async(context, shape);
  }
  auto build = [awaits, target = std::move(target), sources = std::move(sources)](BodyContext& cx) {
    const Span span = cx.program.functions[cx.function].span;
    Exprs operands;
    std::ranges::transform(sources, std::back_inserter(operands), [&](uint32_t source) {
      return cx.tree.implicit(cx.tree.read(cx.tree.body.parameters[source], span));
    });
    const ExprId call = cx.tree.implicit(build_application(cx, target, std::move(operands), {}, span));
    return awaits ? build_await(cx, call, span) : call;
  };
  return context.add_function(std::move(shape), {scope, std::move(build)});
}

sem::Parameter parameter_for(const Formal& formal, Span span) {
  return {formal.name, formal.type, span, formal.marked, formal.marked, formal.kind, formal.default_value};
}

void resolve_target(BodyContext& cx, Target& target) {
  const auto resolve_all = [&](std::vector<TypeId>& types) {
    std::ranges::transform(types, types.begin(), [&](TypeId type) { return cx.resolve(type); });
  };
  target.result = cx.resolve(target.result);
  resolve_all(target.callee.type_arguments);
  for (Formal& formal : target.formals) {
    formal.type = cx.resolve(formal.type);
    resolve_all(formal.default_value.type_arguments);
  }
}

/// The type parameters of the target that its presets leave open, which become the partial's own.
std::vector<ParamId> settle_type_params(BodyContext& cx, Target& target) {
  const bool is_function = target.form == Target::Form::Function;
  const std::vector<ParamId>& params = is_function ? cx.program.functions[target.callee.function].type_params
                                                   : cx.program.decl_of(target.result).type_params;
  const std::vector<TypeId>& arguments = is_function ? target.callee.type_arguments : cx.types[target.result].arguments;
  std::vector<ParamId> open;
  for (size_t i = 0; i < params.size(); ++i) {
    if (cx.inference.unify(arguments[i], cx.types.param(params[i]))) {
      open.push_back(params[i]);
    }
  }
  resolve_target(cx, target);
  return open;
}

/// `shape` has the partial's name and kind. The presets become its last parameters.
FunctionId declare_partial(BodyContext& cx, sem::Function shape, const std::vector<Target>& targets,
                           const ast::Expr& call) {
  const auto positions = preset_positions(cx, targets, call);
  if (!positions) {
    return {};
  }
  Target target = targets[0];
  for (size_t i = 0; i < positions->size(); ++i) {
    check_constant_form(cx, call.items[i].value);
    if (const TypeId type = target.formals[(*positions)[i]].type; !cx.is_known(type)) {
      check_as(cx, call.items[i].value, type);
    }
  }
  shape.type_params = settle_type_params(cx, target);
  shape.result = target.result;
  for (size_t i = 0; i < positions->size(); ++i) {
    Formal& formal = target.formals[(*positions)[i]];
    formal.default_value = {declare_thunk(cx.context, cx.scope, {shape.name, shape.span}, shape.type_params,
                                          call.items[i].value, formal.type),
                            param_types(cx.program, shape.type_params)};
    formal.keyword_only = true;
  }
  std::vector<uint32_t> sources(target.formals.size());
  uint32_t presets = 0;
  for (const bool is_preset : {false, true}) {
    for (size_t i = 0; i < sources.size(); ++i) {
      if (const Formal& formal = target.formals[i]; is_preset == (formal.keyword_only && !formal.is_required())) {
        sources[i] = shape.parameters.size();
        shape.parameters.push_back(parameter_for(formal, shape.span));
        presets += is_preset ? 1 : 0;
      }
    }
  }
  const FunctionId id =
      declare_forwarder(cx.context, cx.scope, std::move(shape), std::move(target), std::move(sources));
  cx.context.recipes[id].preset_count = presets;
  return id;
}

/// A context in which to read a declaration's expressions. Its function is never called.
BodyContext scratch_context(Context& context, const TypeScope& scope) {
  const Recipe nothing{scope, [](BodyContext& cx) { return cx.tree.unit({}); }};
  return {
      context, scope,
      context.add_function({.kind = FunctionKind::Generated, .module = scope.module, .result = sem::kUnit}, nothing)};
}

bool is_public(const Context& context, const Symbol& symbol) {
  if (symbol.global) {
    const sem::Global& global = context.program.globals[symbol.global];
    const auto& names = context.scopes[global.module].names;
    const auto binding = names.find(global.name);
    return binding == names.end() || binding->second.exported;
  }
  if (symbol.kind == Symbol::Kind::Functions) {
    return context.program.functions[symbol.functions[0]].is_public;
  }
  return symbol.decl ? context.program.decls[symbol.decl].is_public
                     : symbol.alias == nullptr || symbol.alias->is_public;
}

Symbol refuse(Context& context, Span span, std::string message) {
  context.error(span, std::move(message));
  return {Symbol::Kind::Error};
}

/// False if the target is another alias that is not declared yet.
bool declare_method_alias(Context& context, const TypeScope& scope, DeclId owner, const ast::Alias& alias) {
  sem::Program& program = context.program;
  const ast::Module& syntax = context.syntax(scope.module);
  const ast::Expr& written = syntax[alias.target];
  const ast::Expr* call = written.kind == ast::ExprKind::Partial ? &syntax[written.operands[0]] : nullptr;
  const std::string_view name = call != nullptr ? syntax[call->operands[0]].name.text : written.name.text;
  std::vector<FunctionId> methods = program.decls[owner].methods;
  std::erase_if(methods, [&](FunctionId id) { return program.functions[id].name != name; });
  for (const FunctionId id : methods) {
    const sem::Function& method = program.functions[id];
    BodyContext cx = scratch_context(context, scope);
    Target target = function_target(cx, {id, param_types(program, method.type_params)});
    sem::Function shape{.name = alias.name.text,
                        .kind = method.kind,
                        .module = scope.module,
                        .owner = owner,
                        .span = alias.name.span,
                        .type_params = method.type_params,
                        .result = method.result};
    if (call == nullptr) {
      shape.parameters = method.parameters;
      std::vector<uint32_t> sources(shape.parameters.size());
      std::iota(sources.begin(), sources.end(), 0);
      program.decls[owner].methods.push_back(
          declare_forwarder(context, scope, std::move(shape), std::move(target), std::move(sources)));
    } else if (const FunctionId partial = declare_partial(cx, std::move(shape), {target}, *call)) {
      program.decls[owner].methods.push_back(partial);
    }
  }
  return !methods.empty();
}

}  // namespace

Symbol declare_alias(Context& context, ModuleId module, const ast::Alias& syntax) {
  const ast::Module& tree = context.syntax(module);
  const ast::Expr& written = tree[syntax.target];
  const ast::Expr* call = written.kind == ast::ExprKind::Partial ? &tree[written.operands[0]] : nullptr;
  const ast::ExprId named = call == nullptr ? syntax.target : call->operands[0];
  const ast::Path path = path_of(tree, named);
  if (path.empty()) {
    return refuse(context, written.span, "an alias names a function or a type");
  }
  Symbol target = lookup_path(context, module, path);
  if (target.kind == Symbol::Kind::Missing) {
    report_unknown(context, module, path[0], "name", {});
  }
  if (target.kind == Symbol::Kind::Missing || target.kind == Symbol::Kind::Error) {
    return {Symbol::Kind::Error};
  }
  if (target.kind == Symbol::Kind::Module ||
      (target.global && context.program.globals[target.global].kind == sem::GlobalKind::Const)) {
    return refuse(context, written.span, "an alias names a function, a type or a static, not a const or a module");
  }
  if (syntax.is_public && !is_public(context, target)) {
    context.error(syntax.name.span, fmt::format("`{}` is public, but its target is not", syntax.name.text))
        .hint("mark the target `pub`");
  }
  if (call == nullptr) {
    return target;
  }
  BodyContext cx = scratch_context(context, {module});
  const std::vector<Target> targets = partial_targets(cx, named);
  const FunctionId partial = declare_partial(
      cx, {syntax.name.text, FunctionKind::Free, module, {}, syntax.name.span, syntax.is_public}, targets, *call);
  return partial ? Symbol{Symbol::Kind::Functions, {partial}} : Symbol{Symbol::Kind::Error};
}

void declare_method_aliases(Context& context, const TypeScope& scope, DeclId owner,
                            const std::vector<ast::Alias>& aliases) {
  std::vector<const ast::Alias*> pending;
  for (const ast::Alias& alias : aliases) {
    const auto& methods = context.program.decls[owner].methods;
    if (std::ranges::none_of(methods,
                             [&](FunctionId id) { return context.program.functions[id].name == alias.name.text; })) {
      pending.push_back(&alias);
    } else if (scope.owner == owner) {
      context.error(alias.name.span, fmt::format("`{}` is already a method of this type", alias.name.text));
    }
  }
  while (std::erase_if(pending, [&](const ast::Alias* alias) {
           return declare_method_alias(context, scope, owner, *alias);
         }) != 0) {
  }
  for (const ast::Alias* alias : pending) {
    context.error(context.syntax(scope.module)[alias->target].span,
                  "an alias in a type must lead to one of that type's methods");
  }
}

}  // namespace incan::check
