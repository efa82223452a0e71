#include "compiler/check/scopes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "compiler/check/declarations.hpp"
#include "compiler/check/imports.hpp"
#include "compiler/check/interactive.hpp"
#include "compiler/check/limits.hpp"

namespace incan::check {
namespace {

using Kind = Symbol::Kind;
using NamePair = std::pair<std::string_view, std::string_view>;

constexpr size_t kMostOverloads = 1000;
/// A suggestion looks at every name, and few read past this many errors.
constexpr size_t kMostErrorsWithSuggestions = 100;

constexpr NamePair kPrelude[] = {
    {"Error", "core.prelude"},
    {"ValidationError", "core.prelude"},
    {"ValueError", "core.prelude"},
    {"TypeError", "core.prelude"},
    {"KeyError", "core.prelude"},
    {"IndexError", "core.prelude"},
    {"AssertionError", "core.prelude"},
    {"ZeroDivisionError", "core.prelude"},
    {"JSONDecodeError", "core.prelude"},
    {"PartialEq", "derives.comparison"},
    {"Eq", "derives.comparison"},
    {"PartialOrd", "derives.comparison"},
    {"Ord", "derives.comparison"},
    {"Hash", "derives.comparison"},
    {"Clone", "derives.copying"},
    {"Copy", "derives.copying"},
    {"Default", "derives.copying"},
    {"Debug", "derives.string"},
    {"Display", "derives.string"},
    {"Iterator", "derives.collection"},
    {"Iterable", "derives.collection"},
    {"Sum", "derives.collection"},
    {"From", "traits.convert"},
    {"Into", "traits.convert"},
    {"TryFrom", "traits.convert"},
    {"TryInto", "traits.convert"},
    {"log", "logging"},
    {"Awaitable", "core.tasks"},
};

constexpr NamePair kPythonNames[] = {
    {"try", "there are no exceptions: return a `Result`, and handle it with `match` or `?`"},
    {"lambda", "write a closure as `(x) => x + 1`"},
    {"self", "`self` exists only in a method that declares it as its first parameter"},
    {"round", "call it as a method: `x.round()`"},
    {"any", "call it on an iterator: `xs.iter().any((x) => x > 0)`"},
    {"all", "call it on an iterator: `xs.iter().all((x) => x > 0)`"},
    {"map", "call it on an iterator: `xs.iter().map(f).collect()`"},
    {"filter", "call it on an iterator: `xs.iter().filter(f).collect()`"},
    {"reversed", "reverse a list with a slice: `xs[::-1]`"},
    {"repr", "format the value with `f\"{value:?}\"`"},
    {"exit", "a program ends when `main` returns, and a REPL session at Ctrl-D"},
    {"math", "add `import std.math`"},
    {"Optional", "write `Option[T]` or `T | None`"},
};

enum class Binder : uint8_t { Declaration, Function, Import };

Binding* bind(Context& context, ModuleId module, ast::Name name, bool exported, Binder binder) {
  if (binder != Binder::Import || name.text != "std") {
    check_bindable(context, module, name);
  }
  count_declaration(context, name.span);
  auto [entry, added] = context.scopes[module].names.try_emplace(name.text, Binding{name, exported});
  Binding& binding = entry->second;
  if (added || (binder == Binder::Function && !binding.functions.empty())) {
    return &binding;
  }
  const auto [first, second] = std::minmax(binding.name.span, name.span);
  context.diagnostics
      .report(binding.import != nullptr ? Code::Import : Code::Type, second,
              fmt::format("`{}` is bound twice in this module", name.text))
      .relate(first, "first bound here")
      .hint("rename one of them; an import can be renamed with `as`");
  return nullptr;
}

void bind_import(Context& context, ModuleId module, const ast::Import& import) {
  const auto bind_name = [&](ast::Name name, const ast::ImportItem* item) {
    if (name.text == "std" && (item != nullptr || !is_std(import))) {
      context.diagnostics.report(Code::Import, name.span, "`std` is reserved for the standard library")
          .hint("choose another name with `as`");
    } else if (Binding* binding = bind(context, module, name, item != nullptr, Binder::Import)) {
      binding->import = &import;
      binding->item = item;
    }
  };
  const bool is_std_root = is_std(import) && import.path.size() == 1 && import.bound.text == "std";
  if (import.items.empty() && !import.bound.text.empty() && import.bound.text != "this" && !is_std_root) {
    bind_name(import.bound, nullptr);
  }
  for (const ast::ImportItem& item : import.items) {
    bind_name(item.bound, &item);
  }
}

Symbol declare(Context& context, ModuleId module, Binding& binding) {
  if (binding.resolving) {
    context.diagnostics.report(binding.import != nullptr ? Code::Import : Code::Type, binding.name.span,
                               fmt::format("`{}` is defined in terms of itself", binding.name.text));
    return binding.symbol = {Kind::Error};
  }
  if (binding.type != nullptr) {
    declare_type(context, module, *binding.type, binding.symbol);
    return binding.symbol;
  }
  binding.resolving = true;
  Symbol symbol;
  if (binding.import != nullptr) {
    symbol = resolve_import(context, module, *binding.import, binding.item);
  } else if (binding.global != nullptr) {
    symbol = {.kind = Kind::Global, .global = declare_global(context, module, *binding.global)};
  } else if (binding.alias != nullptr) {
    symbol = declare_alias(context, module, *binding.alias);
  } else {
    symbol = declare_functions(context, module, binding.functions);
  }
  binding.resolving = false;
  if (binding.symbol.kind == Kind::Missing) {
    binding.symbol = std::move(symbol);
  }
  return binding.symbol;
}

Symbol resolve(Context& context, ModuleId module, Binding& binding) {
  return binding.symbol.kind != Kind::Missing
             ? binding.symbol
             : descend(context, binding.name.span, [&] { return declare(context, module, binding); });
}

bool declares(const ast::Declarations& declarations, std::string_view name) {
  const auto named = [&](const ast::Declaration& declaration) { return declaration.name.text == name; };
  const auto imports = [&](const ast::Import& import) {
    return std::ranges::any_of(import.items, [&](const ast::ImportItem& item) { return item.bound.text == name; });
  };
  return std::ranges::any_of(declarations.functions, named) || std::ranges::any_of(declarations.types, named) ||
         std::ranges::any_of(declarations.globals, named) || std::ranges::any_of(declarations.aliases, named) ||
         std::ranges::any_of(declarations.imports, imports);
}

/// A hint that names the features under which the module would declare `name`.
std::string feature_hint(const ast::Module& syntax, std::string_view name) {
  for (const ast::Gated& gated : syntax.gated) {
    if (declares(gated.declarations, name)) {
      std::string features;
      for (const std::string& feature : gated.features) {
        features += (features.empty() ? "" : ",") + feature;
      }
      return fmt::format("it is declared under `when feature`: enable it with `--features {}`", features);
    }
  }
  return {};
}

/// Whether a declaration that was refused could have bound the name: it then stands on an unindented line.
bool may_have_been_declared(Context& context, ModuleId module, std::string_view name) {
  if (!context.syntax(module).declarations.unsupported.empty()) {
    return true;
  }
  const std::string_view text = context.loader.sources()[context.program.modules[module].file].text;
  const auto is_word = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const char first = text[text.rfind('\n', at) + 1];
    if (first != ' ' && first != '\t' && first != '#' && !is_word(at - 1) && !is_word(at + name.size())) {
      return true;
    }
  }
  return false;
}

Symbol variant_of(Context& context, DeclId decl, std::string_view name) {
  const auto& variants = context.decl_sources[decl].variants;
  const auto found = variants.find(name);
  return found == variants.end() ? Symbol{} : Symbol{.kind = Kind::Variant, .decl = decl, .variant = found->second};
}

Symbol exported_variant(Context& context, ModuleId module, std::string_view name) {
  for (const ast::TypeDecl& type : context.syntax(module).declarations.types) {
    if (type.is_public && type.kind == ast::TypeDeclKind::Enum) {
      const Symbol owner = lookup(context, module, type.name.text);
      if (Symbol variant = owner.decl ? variant_of(context, owner.decl, name) : Symbol{}; variant.decl) {
        return variant;
      }
    }
  }
  return {};
}

}  // namespace

ModuleId enter_module(Context& context, modules::ModuleId source) {
  if (const auto known = context.entered.find(source); known != context.entered.end()) {
    return known->second;
  }
  const modules::Module& loaded = context.loader[source];
  const ModuleId module = context.program.modules.add({loaded.path, loaded.file, loaded.standard, loaded.interactive});
  const ast::Declarations& declarations = loaded.syntax.declarations;
  context.scopes.add({source, {}, loaded.has_syntax_errors || !declarations.unsupported.empty()});
  context.entered[source] = module;
  for (const ast::Unsupported& construct : declarations.unsupported) {
    context.diagnostics.report(Code::Unsupported, construct.span,
                               construct.what + " is not supported by this toolchain");
  }
  for (const ast::Function& function : declarations.functions) {
    if (Binding* binding = bind(context, module, function.name, function.is_public, Binder::Function)) {
      if (binding->functions.size() == kMostOverloads) {
        throw LimitExceeded(fmt::format("`{}` has more than {} overloads", function.name.text, kMostOverloads),
                            "give some of them other names, or use a trait", function.name.span);
      }
      binding->functions.push_back(&function);
    }
  }
  const auto bind_all = [&](const auto& all, auto member) {
    for (const auto& declaration : all) {
      if (Binding* binding = bind(context, module, declaration.name, declaration.is_public, Binder::Declaration)) {
        binding->*member = &declaration;
      }
    }
  };
  bind_all(declarations.types, &Binding::type);
  bind_all(declarations.globals, &Binding::global);
  bind_all(declarations.aliases, &Binding::alias);
  for (const ast::Import& import : declarations.imports) {
    bind_import(context, module, import);
  }
  inherit_names(context, module);
  return module;
}

Symbol module_symbol(Context& context, modules::ModuleId source) {
  return {.kind = Kind::Module, .module = enter_module(context, source)};
}

Symbol lookup(Context& context, ModuleId module, std::string_view name) {
  auto& names = context.scopes[module].names;
  const auto found = names.find(name);
  return found == names.end() ? Symbol{} : resolve(context, module, found->second);
}

Symbol lookup_prelude(Context& context, std::string_view name) {
  const auto* found = std::ranges::find(kPrelude, name, &NamePair::first);
  return found == std::end(kPrelude) ? Symbol{} : lookup_standard(context, found->second, name);
}

Symbol lookup_standard(Context& context, std::string_view module, std::string_view name) {
  const modules::ModuleId source = context.loader.standard(module);
  assert(source);
  return lookup(context, enter_module(context, source), name);
}

Symbol lookup_export(Context& context, ModuleId module, ast::Name name, Code code) {
  ModuleScope& scope = context.scopes[module];
  const std::string path = context.program.modules[module].path;
  if (const auto found = scope.names.find(name.text); found != scope.names.end()) {
    Binding& binding = found->second;
    if (!binding.exported) {
      context.diagnostics.report(code, name.span, fmt::format("`{}` is private to the module `{}`", name.text, path))
          .relate(binding.name.span, "declared here")
          .hint(binding.import == nullptr ? "mark the declaration `pub`" : "import that module directly");
    }
    return resolve(context, module, binding);
  }
  if (const auto found = scope.unavailable.find(name.text); found != scope.unavailable.end()) {
    Diagnostic obstacle = found->second;
    obstacle.span = name.span;
    context.diagnostics.report(obstacle.code, name.span, {}) = obstacle;
    return {Kind::Error};
  }
  if (const auto child = scope.children.find(name.text); child != scope.children.end()) {
    return {.kind = Kind::Module, .module = child->second};
  }
  if (Symbol variant = exported_variant(context, module, name.text); variant.decl) {
    return variant;
  }
  if (const auto child =
          context.is_standard(module) ? context.loader.standard_child(scope.source, name.text) : modules::ModuleId()) {
    return module_symbol(context, child);
  }
  if (std::string hint = feature_hint(context.syntax(module), name.text); !hint.empty()) {
    context.diagnostics
        .report(Code::InactiveFeature, name.span, fmt::format("`{}` needs a feature that is not enabled", name.text))
        .hint(std::move(hint));
  } else if (!scope.incomplete) {
    std::vector<std::string_view> exports;
    for (const auto& [text, binding] : scope.names) {
      if (binding.exported) {
        exports.push_back(text);
      }
    }
    context.diagnostics.report(code, name.span, fmt::format("the module `{}` has no `{}`", path, name.text))
        .hint(did_you_mean(name.text, exports));
  }
  return {Kind::Error};
}

Symbol lookup_path(Context& context, ModuleId module, const ast::Path& path) {
  Symbol symbol = lookup(context, module, path[0].text);
  if (symbol.kind == Kind::Missing) {
    symbol = path[0].text == "std" ? module_symbol(context, context.loader.standard(""))
                                   : lookup_prelude(context, path[0].text);
  }
  for (size_t i = 1; i < path.size() && symbol.kind != Kind::Missing && symbol.kind != Kind::Error; ++i) {
    if (symbol.kind == Kind::Module) {
      symbol = lookup_export(context, symbol.module, path[i], Code::Type);
    } else if (Symbol variant = symbol.kind == Kind::Decl ? variant_of(context, symbol.decl, path[i].text) : Symbol{};
               variant.decl) {
      symbol = variant;
    } else {
      context.error(path[i].span, fmt::format("`{}` has no `{}`", dotted(std::span(path).first(i)), path[i].text));
      return {Kind::Error};
    }
  }
  return symbol;
}

std::string dotted(std::span<const ast::Name> path) {
  std::string text;
  for (const ast::Name& name : path) {
    text += text.empty() ? "" : ".";
    text += name.text;
  }
  return text;
}

ast::Path path_of(const ast::Module& syntax, ast::ExprId expression) {
  ast::Path path;
  for (; syntax[expression].kind == ast::ExprKind::Member; expression = syntax[expression].operands[0]) {
    path.push_back(syntax[expression].name);
  }
  if (syntax[expression].kind != ast::ExprKind::Name) {
    return {};
  }
  path.push_back(syntax[expression].name);
  std::ranges::reverse(path);
  return path;
}

void check_bindable(Context& context, ModuleId module, ast::Name name) {
  if (context.is_standard(module)) {
    return;
  }
  if (name.text.starts_with("__incan_")) {
    context.diagnostics
        .report(Code::ReservedName, name.span,
                fmt::format("`{}` starts with the reserved prefix `__incan_`", name.text))
        .hint("choose another name");
  } else if (name.text == "std" || name.text == "rust") {
    context.error(name.span, fmt::format("`{}` is reserved for imports", name.text)).hint("choose another name");
  }
}

void report_unknown(Context& context, ModuleId module, ast::Name name, std::string_view what,
                    std::vector<std::string_view> others) {
  if (context.scopes[module].incomplete && may_have_been_declared(context, module, name.text)) {
    return;
  }
  std::string hint = feature_hint(context.syntax(module), name.text);
  if (const auto* habit = std::ranges::find(kPythonNames, name.text, &NamePair::first);
      habit != std::end(kPythonNames)) {
    hint = habit->second;
  }
  if (hint.empty() && context.diagnostics.error_count() < kMostErrorsWithSuggestions) {
    for (const auto& entry : context.scopes[module].names) {
      others.push_back(entry.first);
    }
    hint = did_you_mean(name.text, others);
  }
  context.error(name.span, fmt::format("unknown {} `{}`", what, name.text)).hint(std::move(hint));
}

}  // namespace incan::check
