#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/checked/program.hpp"
#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/modules/module_loader.hpp"

namespace incan::check {

using sem::DeclId;
using sem::ExprId;
using sem::FunctionId;
using sem::GlobalId;
using sem::LocalId;
using sem::ModuleId;
using sem::ParamId;
using sem::TypeId;
using sem::TypeKind;

/// What a module-level name means.
struct Symbol {
  enum class Kind : uint8_t { Missing, Error, Functions, Decl, TypeAlias, Global, Variant, Module };
  Kind kind = Kind::Missing;
  std::vector<FunctionId> functions;  ///< Overloads.
  DeclId decl;
  uint32_t variant = 0;
  GlobalId global;
  ModuleId module;  ///< The module itself, or the one that declares a type alias.
  const ast::TypeDecl* alias = nullptr;
  TypeId aliased;  ///< Of a package's type alias, which has no syntax; in terms of `alias_params`.
  std::vector<ParamId> alias_params;
};

/// A module-level name, with the syntax that gives it a meaning once it is first used.
struct Binding {
  ast::Name name;
  bool exported = false;
  std::vector<const ast::Function*> functions;
  const ast::TypeDecl* type = nullptr;
  const ast::Global* global = nullptr;
  const ast::Alias* alias = nullptr;
  const ast::Import* import = nullptr;
  const ast::ImportItem* item = nullptr;
  bool resolving = false;
  Symbol symbol;
};

struct ModuleScope {
  modules::ModuleId source;
  std::map<std::string_view, Binding> names;
  /// An import or declaration was refused, so an unknown name may be no mistake of its own.
  bool incomplete = false;
  // Of a package's namespace.
  std::map<std::string_view, ModuleId> children;
  std::map<std::string_view, Diagnostic> unavailable;  ///< Names that are ambiguous or need a feature.
  std::vector<DeclId> derivable;
};

/// A package's entities, in the order of its archive.
struct ImportedPackage {
  ModuleId root;  ///< No id while it is being read, or if that failed.
  std::vector<DeclId> decls;
  std::vector<FunctionId> functions;
  std::vector<GlobalId> globals;
  std::deque<std::string> names;
};

/// Where a type or a body is written.
struct TypeScope {
  ModuleId module;
  DeclId owner;  ///< The declaration whose text it is in: for an inherited method, the ancestor.
  TypeId self;
  std::vector<std::pair<std::string_view, TypeId>> params;
};

struct BodyContext;

/// How to make a function's body when it is first needed.
struct Recipe {
  TypeScope scope;
  std::function<ExprId(BodyContext&)> build;
  const ast::Function* syntax = nullptr;
  uint32_t preset_count = 0;  ///< Of a partial, whose presets are its last parameters.
  bool infers_result = false;
  bool started = false;
};

/// What only the checker needs to know of a declared type.
struct DeclSource {
  const ast::TypeDecl* syntax = nullptr;
  std::vector<DeclId> field_declarers;
  std::map<std::string_view, uint32_t> variants;  ///< Aliases too.
  bool coerces = true;
  bool has_hook = false;
};

/// The state of one check of a program.
struct Context {
  modules::ModuleLoader& loader;
  Diagnostics& diagnostics;
  sem::Program program;
  Arena<ModuleId, ModuleScope> scopes;
  std::map<modules::ModuleId, ModuleId> entered;
  Arena<FunctionId, Recipe> recipes;
  Arena<DeclId, DeclSource> decl_sources;
  std::map<GlobalId, FunctionId> undecorated;
  std::map<std::string, ImportedPackage, std::less<>> packages;
  std::set<const ast::TypeDecl*> expanding_aliases;
  std::map<std::pair<const ast::TypeDecl*, std::vector<TypeId>>, TypeId> expanded_aliases;
  /// Decorated methods get their signatures from expressions, which must wait until every type is declared.
  std::vector<std::function<void()>> after_declarations;
  /// Diagnostics up to here include those of a finished body, which a trial that needed it must not discard.
  size_t settled_diagnostics = 0;
  // What limits.hpp counts.
  size_t declaration_count = 0;
  size_t depth = 0;
  size_t open_trials = 0;

  const ast::Module& syntax(ModuleId module) const { return loader[scopes[module].source].syntax; }
  bool is_standard(ModuleId module) const { return program.modules[module].standard; }
  Diagnostic& error(Span span, std::string message) { return diagnostics.report(Code::Type, span, std::move(message)); }
  FunctionId add_function(sem::Function function, Recipe recipe) {
    recipes.add(std::move(recipe));
    return program.functions.add(std::move(function));
  }
};

}  // namespace incan::check
