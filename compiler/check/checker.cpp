#include "compiler/check/checker.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/finish.hpp"
#include "compiler/check/imports.hpp"
#include "compiler/check/interactive.hpp"
#include "compiler/check/limits.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/tasks.hpp"
#include "compiler/check/type_names.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

/// The type with the function's own opaque result replaced.
TypeId with_revealed(sem::Types& types, TypeId type, FunctionId function, TypeId revealed) {
  if (!types.mentions(type, TypeKind::Opaque)) {
    return type;
  }
  if (types.kind(type) == TypeKind::Opaque && types[type].index == function.index) {
    return revealed;
  }
  std::vector<TypeId> arguments = types[type].arguments;
  std::ranges::transform(arguments, arguments.begin(),
                         [&](TypeId part) { return with_revealed(types, part, function, revealed); });
  return types.with_arguments(type, std::move(arguments));
}

bool imports_zen(const ast::Module& syntax) {
  return std::ranges::any_of(syntax.declarations.imports, [](const ast::Import& import) {
    return import.items.empty() && import.path.size() == 1 && import.path[0].text == "this";
  });
}

class Checker final : public CheckedModules {
 public:
  Checker(modules::ModuleLoader& loader, Diagnostics& diagnostics) : context_{loader, diagnostics} {}

  sem::Program& program() override { return context_.program; }
  FunctionId function(std::string_view module, std::string_view name) override {
    return lookup_standard(context_, module, name).functions.at(0);
  }
  DeclId decl(std::string_view module, std::string_view name) override {
    return lookup_standard(context_, module, name).decl;
  }
  sem::Body* body(FunctionId function) override { return check_body(context_, function); }

  Context& context() override { return context_; }

  void check(const std::vector<modules::ModuleId>& library, modules::ModuleId entry) {
    for (const modules::ModuleId source : library) {
      visit(enter_module(context_, source));
    }
    const ModuleId root = entry ? enter_module(context_, entry) : ModuleId();
    if (root) {
      visit(root);
    }
    for (const ModuleId module : order_) {
      declare_all(module);
    }
    for (const auto& action : std::exchange(context_.after_declarations, {})) {
      action();
    }
    for (const ModuleId module : order_) {
      schedule_initializers(module);
    }
    const GlobalId last_input = check_inputs(context_, order_);
    for (size_t i = 0; i < program().functions.size(); ++i) {
      if (!context_.is_standard(program().functions[FunctionId(i)].module)) {
        check_body(context_, FunctionId(i));
      }
    }
    if (const Symbol main = root ? lookup(context_, root, "main") : Symbol(); !main.functions.empty()) {
      program().main = synchronous_entry(context_, main.functions[0]);
    }
    rules::check_program(*this, context_.diagnostics);
    if (last_input) {
      program().initialization.push_back(last_input);
    }
  }

 private:
  /// Lists the user's modules, each after those that it imports.
  void visit(ModuleId module) {
    if (program().is_own(module) && visited_.insert(module).second) {
      const Level level(context_, {program().modules[module].file});
      if (const modules::ModuleId previous = context_.loader[context_.scopes[module].source].previous_input) {
        visit(enter_module(context_, previous));
      }
      for (const ModuleId imported : resolve_imports(context_, module)) {
        visit(imported);
      }
      order_.push_back(module);
    }
  }

  void declare_all(ModuleId module) {
    for (const auto& [name, binding] : context_.scopes[module].names) {
      // `__derives__` lists traits, which are not values.
      if (name != "__derives__") {
        lookup(context_, module, name);
      }
      // An alias is otherwise expanded only where it is used.
      if (binding.type != nullptr && binding.type->kind == ast::TypeDeclKind::Alias) {
        TypeScope scope{module};
        declare_type_params(context_, scope, binding.type->type_params);
        resolve_type(context_, scope, binding.type->underlying, {[](TypeId trait, Span) { return trait; }});
      }
    }
  }

  void schedule_zen(ModuleId module) {
    const Span span{program().modules[module].file};
    const FunctionId greeting = context_.add_function(
        {.name = "this", .kind = sem::FunctionKind::Generated, .module = module, .span = span, .result = sem::kUnit},
        {{module}, [span](BodyContext& cx) { return call_standard(cx, "core.builtins", "zen", {}, span); }});
    program().initialization.push_back(
        program().globals.add({sem::GlobalKind::Static, "this", module, span, sem::kUnit, greeting}));
  }

  void schedule_initializers(ModuleId module) {
    if (imports_zen(context_.syntax(module))) {
      schedule_zen(module);
    }
    std::vector<GlobalId> own;
    for (size_t i = 0; i < program().globals.size(); ++i) {
      if (const sem::Global& global = program().globals[GlobalId(i)]; global.module == module) {
        global_type(context_, GlobalId(i));
        if (global.kind != sem::GlobalKind::Const && global.span.end != 0) {
          own.emplace_back(i);
        }
      }
    }
    std::ranges::stable_sort(own, {}, [&](GlobalId id) { return program().globals[id].span; });
    program().initialization.insert(program().initialization.end(), own.begin(), own.end());
  }

  Context context_;
  std::set<ModuleId> visited_;
  std::vector<ModuleId> order_;
};

void declare_parameters(BodyContext& cx, const sem::Function& function) {
  for (const sem::Parameter& parameter : function.parameters) {
    const LocalId local = cx.tree.body.locals.add({parameter.name, parameter.type, parameter.span,
                                                   sem::LocalKind::Parameter, parameter.is_mut, parameter.marked});
    cx.tree.body.parameters.push_back(local);
    cx.locals.bind(parameter.name, {local});
  }
}

void build_body(Context& context, FunctionId id) {
  sem::Function& function = context.program.functions[id];
  const Recipe& recipe = context.recipes[id];
  const size_t reported = context.diagnostics.size();
  const size_t errors = context.diagnostics.error_count();
  BodyContext cx(context, recipe.scope, id);
  declare_parameters(cx, function);
  const TypeId written = function.awaited ? function.awaited : function.result;
  cx.result = recipe.infers_result ? cx.inference.fresh() : written;
  TypeId revealed;
  if (function.result_bound) {
    revealed = cx.inference.fresh();
    cx.result = with_revealed(cx.types, written, id, revealed);
    cx.obligations.push_back({revealed, function.result_bound, function.span});
  }
  if (function.is_generator) {
    cx.yielded = cx.types.argument(cx.result);
    cx.result = sem::kUnit;
  }
  ExprId root = recipe.build(cx);
  if (cx.tree[root].kind != ExprKind::Block) {
    root = cx.tree.add(ExprKind::Block, cx.tree[root].type, cx.tree[root].span, {root});
  }
  const bool has_errors = context.diagnostics.error_count() != errors || context.scopes[function.module].incomplete;
  function.body = finish_body(cx, root, has_errors);
  for (const TypeId open : {cx.result, revealed}) {
    if (open && !cx.is_known(open)) {
      cx.inference.unify(open, cx.kind_of(open) == TypeKind::Variable ? sem::kUnit : sem::kError);
    }
  }
  function.result = recipe.infers_result ? cx.resolve(cx.result) : function.result;
  function.revealed = cx.resolve(revealed);
  rules::check_body(context.program, id, context.diagnostics);
  if (context.diagnostics.size() != reported) {
    context.settled_diagnostics = context.diagnostics.size();
  }
}

}  // namespace

sem::Body* check_body(Context& context, FunctionId id) {
  const sem::Function& function = context.program.functions[id];
  if (Recipe& recipe = context.recipes[id]; recipe.build && !std::exchange(recipe.started, true)) {
    descend(context, function.span, [&] { build_body(context, id); });
  }
  return function.body.get();
}

std::unique_ptr<CheckedModules> check_modules(modules::ModuleLoader& loader,
                                              const std::vector<modules::ModuleId>& library, modules::ModuleId entry,
                                              Diagnostics& diagnostics) {
  auto checker = std::make_unique<Checker>(loader, diagnostics);
  try {
    checker->check(library, entry);
  } catch (const LimitExceeded& limit) {
    limit.report(diagnostics);
  }
  return checker;
}

std::unique_ptr<sem::Library> check_program(modules::ModuleLoader& loader, modules::ModuleId entry,
                                            Diagnostics& diagnostics) {
  return check_modules(loader, {}, entry, diagnostics);
}

}  // namespace incan::check
