#pragma once

#include "compiler/check/context.hpp"

// Turns declarations into the checked program's types, signatures and globals. Bodies wait in recipes.
namespace incan::check {

// type_declarations.cpp
/// Sets `symbol` before it resolves the members, so that they can mention the type.
void declare_type(Context& context, ModuleId module, const ast::TypeDecl& syntax, Symbol& symbol);

/// The traits that a module lists in `__derives__`.
std::vector<DeclId> derivable_traits(Context& context, ModuleId module);

// signatures.cpp
/// Adds the parameters to `scope`, without their bounds, which may mention any of them.
std::vector<ParamId> declare_type_params(Context& context, TypeScope& scope, const std::vector<ast::TypeParam>& syntax);
void resolve_bounds(Context& context, const TypeScope& scope, const std::vector<ast::TypeParam>& syntax,
                    std::span<const ParamId> params);
/// A free function, or a method of `owner`.
FunctionId declare_function(Context& context, TypeScope scope, const ast::Function& syntax, DeclId owner = {});
Symbol declare_functions(Context& context, ModuleId module, const std::vector<const ast::Function*>& overloads);
/// A function without parameters that gives the value of an expression, such as a default.
FunctionId declare_thunk(Context& context, const TypeScope& scope, ast::Name name, std::vector<ParamId> type_params,
                         ast::ExprId value, TypeId type);
std::vector<TypeId> param_types(sem::Program& program, const std::vector<ParamId>& params);
/// The name of a decorator without its arguments: "derive", "rust.extern".
std::string decorator_name(const ast::Module& syntax, const ast::Decorator& decorator);

// globals.cpp
GlobalId declare_global(Context& context, ModuleId module, const ast::Global& syntax);
/// Checks the initialiser first where that is what gives the type.
TypeId global_type(Context& context, GlobalId global);
/// Reports what a const or a module-level preset may not contain.
void check_constant_form(BodyContext& cx, ast::ExprId value);

// aliases.cpp
Symbol declare_alias(Context& context, ModuleId module, const ast::Alias& syntax);
/// Adds to `owner` a method for each of its aliases and partials.
void declare_method_aliases(Context& context, const TypeScope& scope, DeclId owner,
                            const std::vector<ast::Alias>& aliases);

// decorators.cpp
/// The decorators that are the user's own functions. Reports those of the compiler's that do not belong on a function.
std::vector<const ast::Decorator*> user_decorators(Context& context, ModuleId module, const ast::Function& syntax);
/// The global that holds a function once it has gone through its decorators.
GlobalId decorate(Context& context, FunctionId function, std::vector<const ast::Decorator*> decorators);
/// A function of `module` that calls a decorated one, with its parameters' names. No id if the global is none.
FunctionId decorated_forwarder(Context& context, ModuleId module, GlobalId global);
/// The method that forwards to a decorated one.
FunctionId decorate_method(Context& context, FunctionId method, std::vector<const ast::Decorator*> decorators);

// newtypes.cpp
/// Gives a newtype its validator, if it has constraints or a hook.
void declare_validator(Context& context, const TypeScope& scope, DeclId newtype);

// checker.cpp
/// Null for a function without a body, or one whose body is being checked.
sem::Body* check_body(Context& context, FunctionId function);

}  // namespace incan::check
