#include "compiler/check/imports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/archive/reader.hpp"
#include "compiler/check/scopes.hpp"

namespace incan::check {
namespace {

using Kind = Symbol::Kind;

/// Modules of the language's standard library that this toolchain does not have.
constexpr std::string_view kAbsentModules[] = {"compression", "interop", "registry", "toml", "web"};

bool is_absent(const ast::Path& standard_path) {
  return standard_path.size() > 1 && std::ranges::count(kAbsentModules, standard_path[1].text) != 0;
}

void report_missing_module(Context& context, ModuleId importer, const ast::Import& import, const ast::Path& path) {
  Diagnostics& diagnostics = context.diagnostics;
  const auto unsupported = [&](const std::string& what) {
    diagnostics.report(Code::Unsupported, import.span, what + " is not supported by this toolchain");
    context.scopes[importer].incomplete = true;
  };
  if (import.root == ast::ImportRoot::Python) {
    diagnostics.report(Code::Import, import.span, "Python modules cannot be imported");
  } else if (import.root == ast::ImportRoot::Rust) {
    unsupported("Rust interop (`rust::`)");
  } else if (is_std(import) && is_absent(path)) {
    unsupported(fmt::format("`std.{}`", path[1].text));
  } else {
    diagnostics.report(Code::Import, import.span, fmt::format("there is no module `{}`", dotted(path)))
        .hint(is_std(import) ? "`std` holds only modules, such as `std.math` and `std.derives.string`"
                             : "a module is a `.incn` file beside this one or under the source root");
  }
}

Symbol package_root(Context& context, ModuleId importer, ast::Name name) {
  const auto& dependencies = context.loader.project().dependencies;
  const auto link = dependencies.find(name.text);
  ModuleId root;
  if (link == dependencies.end()) {
    context.diagnostics.report(Code::Import, name.span, fmt::format("there is no dependency `{}`", name.text))
        .hint(fmt::format(R"(add `{} = {{ path = "..." }}` under [dependencies] in loaf.toml)", name.text));
  } else if (link->second.package.empty()) {
    Diagnostic obstacle = link->second.obstacle;
    obstacle.span = name.span;
    context.diagnostics.report(obstacle.code, name.span, {}) = obstacle;
  } else {
    root = archive::import_package(context, link->second.package, name.span);
  }
  context.scopes[importer].incomplete = context.scopes[importer].incomplete || !root;
  return {.kind = root ? Kind::Module : Kind::Error, .module = root};
}

/// In the middle of a path a namespace wins over a declaration of the same name.
Symbol resolve_package_import(Context& context, ModuleId importer, const ast::Path& path) {
  Symbol symbol = package_root(context, importer, path[0]);
  for (size_t i = 1; i < path.size() && symbol.kind != Kind::Error; ++i) {
    if (symbol.kind != Kind::Module) {
      context.diagnostics.report(Code::Import, path[i - 1].span, fmt::format("`{}` is not a module", path[i - 1].text));
      return {Kind::Error};
    }
    const auto& children = context.scopes[symbol.module].children;
    if (const auto child = children.find(path[i].text); child != children.end() && i + 1 < path.size()) {
      symbol.module = child->second;
    } else {
      symbol = lookup_export(context, symbol.module, path[i], Code::Import);
    }
  }
  return symbol;
}

}  // namespace

bool is_std(const ast::Import& import) {
  return import.root == ast::ImportRoot::Nearby && !import.path.empty() && import.path[0].text == "std";
}

Symbol resolve_import(Context& context, ModuleId module, const ast::Import& import, const ast::ImportItem* item) {
  const modules::ModuleId importer = context.scopes[module].source;
  ast::Path path = import.path;
  if (item != nullptr) {
    path.push_back(item->name);
  }
  if (import.root == ast::ImportRoot::Package) {
    return resolve_package_import(context, module, path);
  }
  const auto find = [&](size_t length) {
    const modules::ModuleId found = context.loader.resolve(importer, import, std::span(path).first(length));
    if (found == importer && !context.is_standard(module)) {
      context.error(import.span, "a module cannot import itself");
    }
    return found;
  };
  const modules::ModuleId parent = path.size() > 1 && item != nullptr ? find(path.size() - 1) : modules::ModuleId();
  const bool parent_has_name = parent && context.scopes[enter_module(context, parent)].names.contains(path.back().text);
  if (!parent_has_name && !path.empty()) {
    if (const modules::ModuleId whole = find(path.size())) {
      return module_symbol(context, whole);
    }
  }
  const modules::ModuleId holder = item != nullptr || path.size() < 2 ? parent : find(path.size() - 1);
  if (!holder || (is_std(import) && is_absent(path))) {
    report_missing_module(context, module, import, is_std(import) && import.path.size() == 1 ? path : import.path);
    return {Kind::Error};
  }
  return holder == importer ? Symbol{Kind::Error}
                            : lookup_export(context, enter_module(context, holder), path.back(), Code::Import);
}

std::vector<ModuleId> resolve_imports(Context& context, ModuleId module) {
  std::vector<ModuleId> reached;
  for (const ast::Import& import : context.syntax(module).declarations.imports) {
    if (import.root == ast::ImportRoot::Python || import.root == ast::ImportRoot::Rust) {
      report_missing_module(context, module, import, import.path);
    }
    Symbol whole = import.items.empty() ? lookup(context, module, import.bound.text) : Symbol{};
    if (whole.kind == Kind::Module) {
      reached.push_back(whole.module);
      continue;
    }
    const size_t length = import.path.size() - (import.items.empty() && !import.path.empty() ? 1 : 0);
    if (const auto source =
            context.loader.resolve(context.scopes[module].source, import, std::span(import.path).first(length))) {
      reached.push_back(enter_module(context, source));
    }
    for (const ast::ImportItem& item : import.items) {
      if (const Symbol symbol = lookup(context, module, item.bound.text); symbol.kind == Kind::Module) {
        reached.push_back(symbol.module);
      }
    }
  }
  return reached;
}

}  // namespace incan::check
