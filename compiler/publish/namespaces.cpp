#include "compiler/publish/namespaces.hpp"

#include <algorithm>

#include "compiler/check/declarations.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::publish {
namespace {

using archive::Entry;
using check::Symbol;
using Entries = std::map<std::string_view, Entry>;

/// A consumer has no syntax to expand, so it gets the type itself.
void expand_alias(check::Context& context, Symbol& symbol) {
  check::TypeScope scope{symbol.module};
  symbol.alias_params = check::declare_type_params(context, scope, symbol.alias->type_params);
  symbol.aliased =
      check::resolve_type(context, scope, symbol.alias->underlying, {[](sem::TypeId trait, Span) { return trait; }});
}

Entries entries_of(check::Context& context, sem::ModuleId module) {
  const auto& gates = context.loader[context.scopes[module].source].gates;
  Entries entries;
  for (const auto& [name, features] : gates) entries[name] = {name, {}, features};
  for (const auto& [name, binding] : context.scopes[module].names) {
    const bool is_public = binding.import != nullptr ? binding.import->is_public : binding.exported;
    Symbol symbol = is_public && name != "__derives__" ? check::lookup(context, module, name) : Symbol();
    if (symbol.kind == Symbol::Kind::Missing || symbol.kind == Symbol::Kind::Module) continue;
    if (symbol.alias != nullptr) expand_alias(context, symbol);
    entries[name].name = name;
    entries[name].symbol = std::move(symbol);
  }
  return entries;
}

bool means_the_same(const Symbol& a, const Symbol& b) {
  return a.kind == b.kind && a.functions == b.functions && a.decl == b.decl && a.variant == b.variant &&
         a.global == b.global && a.alias == b.alias;
}

/// Adds names that yield to those already there, and that are ambiguous where they disagree among themselves.
void add_secondary(Entries& entries, const std::vector<Entry>& candidates) {
  Entries added;
  for (const Entry& candidate : candidates) {
    const auto [known, is_new] = added.try_emplace(candidate.name, candidate);
    if (!is_new && !means_the_same(known->second.symbol, candidate.symbol))
      known->second = {candidate.name, {Symbol::Kind::Error}};
  }
  entries.merge(added);
}

std::vector<Entry> variants_of(const check::Context& context, const Entries& entries) {
  std::vector<Entry> variants;
  for (const auto& [name, entry] : entries) {
    if (entry.symbol.kind != Symbol::Kind::Decl) continue;
    for (const auto& [variant, number] : context.decl_sources[entry.symbol.decl].variants) {
      variants.push_back(
          {variant, {.kind = Symbol::Kind::Variant, .decl = entry.symbol.decl, .variant = number}, entry.features});
    }
  }
  return variants;
}

}  // namespace

std::vector<archive::Namespace> namespaces_of(check::Context& context, const std::vector<sem::ModuleId>& modules) {
  struct Space {
    Entries own;
    std::vector<Entry> of_children;
    std::vector<sem::DeclId> derivable;
  };
  const std::string root = "pub::" + context.loader.project().package;
  std::map<std::string, Space> spaces{{root, {}}};
  for (const sem::ModuleId module : modules) {
    const std::string& path = context.program.modules[module].path;
    if (!path.starts_with(root)) continue;
    Space& space = spaces[path];
    space.own = entries_of(context, module);
    space.derivable = check::derivable_traits(context, module);
    std::erase_if(space.derivable, [&](sem::DeclId trait) { return !context.program.decls[trait].is_public; });
    for (std::string above = path; above.size() > root.size();) {
      const bool is_parent = above == path;
      above.resize(above.rfind("::"));
      std::vector<Entry>& shown = spaces[above].of_children;
      if (is_parent)
        std::ranges::transform(space.own, std::back_inserter(shown), [](const auto& entry) { return entry.second; });
    }
  }
  std::vector<archive::Namespace> namespaces;
  for (auto& [path, space] : spaces) {
    add_secondary(space.own, space.of_children);
    add_secondary(space.own, variants_of(context, space.own));
    namespaces.push_back({path, {}, space.derivable});
    std::ranges::transform(space.own, std::back_inserter(namespaces.back().entries),
                           [](const auto& entry) { return entry.second; });
  }
  return namespaces;
}

}  // namespace incan::publish
