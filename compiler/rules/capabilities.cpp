#include "compiler/rules/capabilities.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/checked/handles.hpp"
#include "compiler/checked/traits.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::rules {

using namespace sem;

namespace {

bool is_in(Derive capability, std::initializer_list<Derive> set) {
  return std::find(set.begin(), set.end(), capability) != set.end();
}

/// Builtin scalars, text, and containers of them.
bool is_plain_data(const Program& program, TypeId type) {
  const auto mentions = [&](TypeKind kind) { return program.types.mentions(type, kind); };
  return !(mentions(TypeKind::Nominal) || mentions(TypeKind::Param) || mentions(TypeKind::Function) ||
           mentions(TypeKind::Generator) || mentions(TypeKind::Union));
}

/// Whether a builtin type has the capability, provided that its type arguments do.
bool builtin_has(const Program& program, TypeId id, Derive capability) {
  using enum Derive;
  const Type& type = program.types[id];
  if (capability == Validate) return false;
  if (is_json(capability) && (type.frozen || program.types.is_decimal(id))) return false;
  switch (type.kind) {
    case TypeKind::Scalar:
      if (is_float(id)) return !is_in(capability, {Eq, Ord, Hash});
      return id != kStr || capability != Copy;
    case TypeKind::Bytes: return capability != Display && (capability != Copy || type.frozen);
    case TypeKind::List: return !is_in(capability, {Display, Copy}) && (capability != Hash || !type.frozen);
    case TypeKind::Set:
    case TypeKind::Dict: return !is_in(capability, {Display, Copy, Hash, PartialOrd, Ord});
    case TypeKind::Tuple:
    case TypeKind::Option: return capability != Display;
    case TypeKind::Result: return !is_in(capability, {Display, Default});
    case TypeKind::Union: return !is_in(capability, {Display, Default, Copy, PartialOrd, Ord});
    case TypeKind::Function:
    case TypeKind::Token: return is_in(capability, {Clone, Copy});
    case TypeKind::Generator: return false;
    default: return true;
  }
}

class SupportSearch {
 public:
  SupportSearch(Program& program, Derive capability) : program_(program), capability_(capability) {}

  Support run(TypeId type) {
    visit(type);
    return std::move(support_);
  }

 private:
  void visit(TypeId id) {
    if (support_.lacking || !seen_.insert(id).second) return;
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Nominal: return visit_declared(id);
      case TypeKind::Param:
        if (!is_provided(id)) support_.assumed.emplace_back(type.index);
        return;
      case TypeKind::Opaque:
        if (!is_provided(id) && !is_in(capability_, {Derive::Debug, Derive::Clone})) support_.lacking = id;
        return;
      default: break;
    }
    if (!builtin_has(program_, id, capability_)) {
      support_.lacking = id;
      return;
    }
    const bool starts_empty = capability_ == Derive::Default && type.kind != TypeKind::Tuple;
    if (!starts_empty && type.kind != TypeKind::Function && type.kind != TypeKind::Token) visit_arguments(id);
  }

  void visit_arguments(TypeId id) {
    for (TypeId argument : program_.types[id].arguments) visit(argument);
  }

  void visit_declared(TypeId id) {
    const Decl& decl = program_.decl_of(id);
    const bool is_automatic = is_standard(program_, decl) && is_in(capability_, {Derive::Clone, Derive::Debug});
    if (is_automatic && has_task_trait(program_, id, "SharedHandle")) return;
    if (is_automatic && has_task_trait(program_, id, "MoveOnly")) {
      support_.lacking = id;
    } else if (capability_ == Derive::Display) {
      if (!decl.raw_type && !derives(program_, decl, capability_) && !is_provided(id)) support_.lacking = id;
    } else if (derives(program_, decl, capability_)) {
      visit_arguments(id);
    } else if (is_provided(id)) {
      if (is_json(capability_)) visit_arguments(id);
    } else if (inherits_from_contents(decl)) {
      visit_contents(id, decl);
    } else {
      support_.lacking = id;
    }
  }

  bool inherits_from_contents(const Decl& decl) const {
    if (decl.kind == DeclKind::Newtype && is_in(capability_, {Derive::Debug, Derive::Clone, Derive::Copy})) return true;
    return (decl.kind == DeclKind::Newtype || decl.kind == DeclKind::Enum) && is_json(capability_);
  }

  void visit_contents(TypeId id, const Decl& decl) {
    // A type may mention itself with ever larger arguments.
    if (!open_.insert(&decl).second) return visit_arguments(id);
    for (const Field& field : decl.fields) visit(program_.member_type(id, field.type));
    for (const Variant& variant : decl.variants) {
      for (TypeId part : variant.payload) visit(program_.member_type(id, part));
    }
    open_.erase(&decl);
  }

  /// By a trait or a hook.
  bool is_provided(TypeId id) {
    if (adopts(program_, id, capability_)) return true;
    const auto has = [&](std::string_view hook) { return !methods_named(program_, id, hook).empty(); };
    switch (capability_) {
      case Derive::PartialEq: return has("__eq__");
      case Derive::PartialOrd: return has("__lt__");
      case Derive::Display: return has("__str__") || is_error(id);
      default: return false;
    }
  }

  bool is_error(TypeId id) {
    const std::vector<TypeId> traits = traits_of(program_, id);
    return std::any_of(traits.begin(), traits.end(), [&](TypeId trait) {
      return program_.decl_of(trait).name == "Error" && is_standard(program_, program_.decl_of(trait));
    });
  }

  Program& program_;
  Derive capability_;
  Support support_;
  std::set<TypeId> seen_;
  std::set<const Decl*> open_;
};

const Decl* user_decl(const Program& program, TypeId type) {
  if (program.types.kind(type) != TypeKind::Nominal || is_standard(program, program.decl_of(type))) return nullptr;
  return &program.decl_of(type);
}

}  // namespace

bool implies(Derive held, Derive wanted) {
  using enum Derive;
  switch (held) {
    case Ord: return is_in(wanted, {Ord, PartialOrd, Eq, PartialEq});
    case PartialOrd:
    case Eq: return wanted == held || wanted == PartialEq;
    case Copy: return is_in(wanted, {Copy, Clone});
    default: return held == wanted;
  }
}

bool derives(const Program& program, const Decl& decl, Derive capability) {
  for (const auto& [written, span] : decl.derives) {
    if (implies(written, capability)) return true;
  }
  if (decl.kind == DeclKind::Newtype || decl.kind == DeclKind::Trait) return false;
  if (capability != Derive::PartialEq) return is_in(capability, {Derive::Debug, Derive::Clone});
  return decl.kind == DeclKind::Enum && std::all_of(decl.variants.begin(), decl.variants.end(), [&](const Variant& v) {
           return std::all_of(v.payload.begin(), v.payload.end(),
                              [&](TypeId part) { return is_plain_data(program, part); });
         });
}

bool adopts(Program& program, TypeId type, Derive capability) {
  const std::vector<TypeId> traits = traits_of(program, type);
  return std::any_of(traits.begin(), traits.end(), [&](TypeId trait) {
    const std::optional<Derive>& given = program.decl_of(trait).capability;
    return given && implies(*given, capability);
  });
}

Support support_of(Program& program, TypeId type, Derive capability) {
  return SupportSearch(program, capability).run(type);
}

Support key_support_of(Program& program, TypeId type) {
  Support hash = support_of(program, type, Derive::Hash);
  if (hash.lacking) return hash;
  Support equality = support_of(program, type, Derive::Eq);
  equality.assumed.insert(equality.assumed.end(), hash.assumed.begin(), hash.assumed.end());
  return equality;
}

std::string how_to_gain(const Program& program, TypeId lacking, Derive capability) {
  if (const Decl* decl = user_decl(program, lacking)) {
    if (capability == Derive::Default && decl->kind == DeclKind::Enum) return "give the field a default value";
    if (is_in(capability, {Derive::Eq, Derive::Ord}) && own_method(program, *decl, "__eq__") != nullptr) {
      return fmt::format("declare it `{} with {}`", decl->name, name_of(capability));
    }
    return fmt::format("put `@derive({})` on `{}`",
                       capability == Derive::PartialOrd ? "PartialEq, PartialOrd" : name_of(capability), decl->name);
  }
  if (is_float(lacking) && is_in(capability, {Derive::Eq, Derive::Ord})) {
    return fmt::format("floats have only `Partial{}`, because NaN is not equal to itself", name_of(capability));
  }
  return capability == Derive::Default ? "give the field a default value" : "";
}

std::string how_to_become_key(const Program& program, TypeId lacking) {
  if (const Decl* decl = user_decl(program, lacking)) {
    return own_method(program, *decl, "__eq__") != nullptr
               ? fmt::format("declare it `{} with Eq`, and put `@derive(Hash)` on it", decl->name)
               : fmt::format("put `@derive(Eq, Hash)` on `{}`", decl->name);
  }
  if (is_float(lacking)) return "floats cannot be hashed; use an `int`, a `decimal` or a `str`";
  const TypeKind kind = program.types.kind(lacking);
  return kind == TypeKind::Set || kind == TypeKind::Dict ? "use a sorted list or a tuple of its items instead" : "";
}

bool supports(Program& program, TypeId type, Derive capability) {
  using enum Derive;
  // A text const is written as the `str` that it converts to.
  if (type == kFrozenStr && capability == Serialize) return true;
  const Support support = support_of(program, type, capability);
  const bool can_be_inferred = !is_in(capability, {Display, Default, Validate, Serialize, Deserialize});
  return !support.lacking && (can_be_inferred || support.assumed.empty());
}

bool implements(Program& program, TypeId type, Derive capability) {
  if (!supports(program, type, capability)) return false;
  if (!is_json(capability) || type == kNever || adopts(program, type, capability)) return true;
  if (program.types.kind(type) != TypeKind::Nominal) return false;
  // A standard type that has a JSON form, such as `JsonValue`, has the traits too.
  return is_standard(program, program.decl_of(type)) || derives(program, program.decl_of(type), capability);
}

bool is_printable(Program& program, TypeId type) {
  switch (program.types.kind(type)) {
    case TypeKind::List:
    case TypeKind::Set:
    case TypeKind::Dict:
    case TypeKind::Tuple:
    case TypeKind::Option:
    case TypeKind::Result: return supports(program, type, Derive::Debug);
    // What each type argument turns out to be is checked where it is given.
    case TypeKind::Param: return true;
    // Narrowing to `str` can leave both forms of text.
    case TypeKind::Union: return std::ranges::all_of(program.types[type].arguments, is_text);
    default: return supports(program, type, Derive::Display);
  }
}

}  // namespace incan::rules
