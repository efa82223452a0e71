#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "compiler/checked/body.hpp"

namespace incan::ir {
struct GenericFunction;
}

// The checked program: declarations with resolved signatures. The standard library joins it piece by piece, as it is
// used.
namespace incan::sem {

using ModuleId = Id<struct ModuleTag>;

struct Module {
  std::string path;  ///< `main`, `db::models`, `std::math`
  FileId file;
  bool standard = false;
  bool interactive = false;  ///< An input of an interactive session.
  std::string package;       ///< The baked package that it was read from, if any. It then has no source.
};

struct TypeParam {
  std::string_view name;
  Span span;
  std::vector<TypeId> bounds;  ///< Traits, as Nominal types. A trait's `Self` is bound by that trait.
  bool hidden = false;         ///< Stands for a parameter whose declared type is a trait.
};

enum class DeclKind : uint8_t { Model, Class, Enum, Newtype, Trait };

/// What `@derive` gives, and what the standard traits of the same names ask for.
enum class Derive : uint8_t {
  Debug,
  Clone,
  Copy,
  PartialEq,
  Eq,
  PartialOrd,
  Ord,
  Hash,
  Display,
  Default,
  Validate,
  Serialize,
  Deserialize,
};

constexpr std::string_view kDeriveNames[] = {"Debug",      "Clone",     "Copy",       "PartialEq", "Eq",
                                             "PartialOrd", "Ord",       "Hash",       "Display",   "Default",
                                             "Validate",   "Serialize", "Deserialize"};

struct Field {
  std::string_view name;
  TypeId type = kError;
  Span span;
  bool is_public = false;    ///< Visible outside the methods of its type.
  FunctionId default_value;  ///< Takes nothing; generic over the type's parameters.
  std::optional<std::string> alias;
  std::optional<std::string> description;
};

struct Variant {
  std::string_view name;
  Span span;
  std::vector<TypeId> payload;
  ir::Literal raw;  ///< In a value enum.
};

struct Adoption {
  TypeId trait;  ///< A Nominal type.
  Span span;
};

struct Decl {
  DeclKind kind = DeclKind::Model;
  std::string_view name;
  ModuleId module;
  Span span;  ///< Of the name.
  bool is_public = false;
  std::vector<ParamId> type_params;
  ParamId self_param;         ///< Of a trait.
  std::vector<Field> fields;  ///< Inherited ones first. A newtype has one; a trait has those that it `@requires`.
  std::vector<Variant> variants;
  TypeId raw_type;                  ///< Of a value enum.
  DeclId parent;                    ///< Of a class.
  std::vector<Adoption> adoptions;  ///< As written, with a parent's; for a trait, its supertraits.
  /// Own and inherited methods and properties; an inherited one is a Function of its own, checked for this type.
  std::vector<FunctionId> methods;
  std::vector<std::pair<Derive, Span>> derives;  ///< As written: `Ord` does not list the three that it implies.
  std::optional<Derive> capability;              ///< Of a standard trait that a derive also satisfies.
  /// Of a validated newtype, `(underlying) -> Result[Self, ValidationError]`: its constraints, then its own hook.
  FunctionId validator;
};

enum class ParameterKind : uint8_t { Single, PositionalRest, KeywordRest };

struct Parameter {
  std::string_view name;
  TypeId type = kError;  ///< For a rest parameter, the list or dict.
  Span span;
  bool is_mut = false;
  bool marked = false;  ///< Is the caller's place.
  ParameterKind kind = ParameterKind::Single;
  Callee default_value;  ///< Takes nothing. Its type arguments are in terms of the function's parameters.
};

enum class FunctionKind : uint8_t {
  Free,
  Method,    ///< The first parameter is `self`.
  Property,  ///< Likewise.
  Static,    ///< A static or class method; `cls` is no parameter.
  /// Made by the checker: an initialiser, a default, a partial, a validator. Its body is ordinary.
  Generated,
};

struct Function {
  std::string_view name;
  FunctionKind kind = FunctionKind::Free;
  ModuleId module;  ///< Where its text is.
  DeclId owner;
  Span span;  ///< Of the name.
  bool is_public = false;
  bool is_generator = false;
  bool is_abstract = false;  ///< A trait's method without a body.
  bool is_decorated = false;
  /// Of a `@builtin` function, which has no body: an intrinsic's name, or that of an operation that the monomorphiser
  /// writes for each type.
  std::string builtin;
  std::string provider_operation;  ///< Its descriptor, if a host performs the function.
  /// A trait's `Self`, then the owner's parameters, its own, and the hidden ones.
  std::vector<ParamId> type_params;
  std::vector<Parameter> parameters;
  TypeId result = kError;
  TypeId for_trait;     ///< From `def m(self) for Trait`.
  TypeId result_bound;  ///< The trait behind which an Opaque result hides.
  TypeId revealed;      ///< The type behind it, once the body is checked.
  TypeId awaited;       ///< Of an async function: the written result. `result` is the Future that a call gives.
  std::unique_ptr<Body> body;
  // A function of a package has one of these instead of a body.
  std::string symbol;  ///< The identity by which the linker finds its code.
  std::shared_ptr<const ir::GenericFunction> published;
};

enum class GlobalKind : uint8_t { Const, Static, Decorated };

struct Global {
  GlobalKind kind = GlobalKind::Const;
  std::string_view name;
  ModuleId module;
  Span span;
  TypeId type = kError;
  FunctionId initializer;  ///< No id if it is linked from a package.
};

struct Program {
  Types types;
  Arena<ModuleId, Module> modules;
  Arena<DeclId, Decl> decls;
  Arena<FunctionId, Function> functions;
  Arena<GlobalId, Global> globals;
  Arena<ParamId, TypeParam> params;
  std::vector<std::string_view> required_fields;
  /// The statics and decorated functions of the user's modules: dependencies first, then in order of declaration.
  std::vector<GlobalId> initialization;
  mutable std::set<TypeId> without_cells;  ///< What `holds_cell` has searched in vain.
  bool has_provider_operations = false;
  bool has_hosts = true;  ///< A native program has none, and runs the bodies of its provider operations.
  FunctionId main;        ///< Of the entry module, if it has one.

  /// Whether the module's source is part of the program being compiled, rather than of `std` or a package.
  bool is_own(ModuleId module) const { return !modules[module].standard && modules[module].package.empty(); }
  const Decl& decl_of(TypeId nominal) const { return decls[DeclId(types[nominal].index)]; }
  /// A type from the declaration of `nominal`, with that type's arguments put in.
  TypeId member_type(TypeId nominal, TypeId declared);
  /// A type from the signature or body of the callee, with its type arguments put in.
  TypeId callee_type(const Callee& callee, TypeId declared);
  /// The type as source spells it.
  std::string display(TypeId type) const;
};

}  // namespace incan::sem
