#pragma once

#include "compiler/check/context.hpp"

// Module-level names. A name is resolved when it is first looked up.
namespace incan::check {

ModuleId enter_module(Context& context, modules::ModuleId source);
/// Enters the module.
Symbol module_symbol(Context& context, modules::ModuleId source);

/// A name that the module declares or imports.
Symbol lookup(Context& context, ModuleId module, std::string_view name);
/// A type or trait that needs no import.
Symbol lookup_prelude(Context& context, std::string_view name);
Symbol lookup_standard(Context& context, std::string_view module, std::string_view name);
/// `module.name`, as another module sees it. Reports with `code` when there is none.
Symbol lookup_export(Context& context, ModuleId module, ast::Name name, Code code);
/// `a` or `a.b.c`, through modules and to an enum's variant. Reports all but a missing first name.
Symbol lookup_path(Context& context, ModuleId module, const ast::Path& path);

std::string dotted(std::span<const ast::Name> path);
/// The names of `a.b.c`; empty for any other expression.
ast::Path path_of(const ast::Module& syntax, ast::ExprId expression);
/// Reports a name that source may not bind.
void check_bindable(Context& context, ModuleId module, ast::Name name);
void report_unknown(Context& context, ModuleId module, ast::Name name, std::string_view what,
                    std::vector<std::string_view> others);

}  // namespace incan::check
