#pragma once

#include "compiler/check/context.hpp"

// What an import names: a module, something that one exports, or a part of a package.
namespace incan::check {

bool is_std(const ast::Import& import);
/// `item` is null for an `import` of a whole path.
Symbol resolve_import(Context& context, ModuleId module, const ast::Import& import, const ast::ImportItem* item);
/// Resolves every import of a module, and gives the modules that they reach.
std::vector<ModuleId> resolve_imports(Context& context, ModuleId module);

}  // namespace incan::check
