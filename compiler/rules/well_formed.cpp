#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::rules {

using namespace sem;

namespace {

bool meets_bound(Program& program, TypeId type, TypeId bound) {
  const Decl& trait = program.decl_of(bound);
  const TypeKind kind = program.types.kind(type);
  if (trait.capability) {
    // A type's declared bound is never inferred: a type parameter has to repeat it.
    return kind == TypeKind::Param ? adopts(program, type, *trait.capability)
                                   : implements(program, type, *trait.capability);
  }
  if (kind != TypeKind::Nominal && kind != TypeKind::Param && kind != TypeKind::Opaque) {
    // Which standard traits the builtin types meet is settled where a value is made.
    return is_standard(program, trait) || type == kNever;
  }
  const std::vector<TypeId> traits = traits_of(program, type);
  return std::find(traits.begin(), traits.end(), bound) != traits.end();
}

/// Checks the types of one declaration or function, reporting each fault where it first shows.
class TypeCheck {
 public:
  TypeCheck(Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  void check_written(TypeId type, Span span) {
    if (!seen_.insert(type).second) return;
    for (TypeId argument : program_.types[type].arguments) check_written(argument, span);
    check_outermost(type, span);
  }

  /// A value is made here. Its parts were made or written elsewhere, and are checked there.
  void check_made(TypeId type, Span span) {
    if (!seen_.contains(type)) check_outermost(type, span);
  }

 private:
  void check_outermost(TypeId id, Span span) {
    const Type& type = program_.types[id];
    if (has_error(program_, id)) return;
    if ((type.kind == TypeKind::Set || type.kind == TypeKind::Dict) && !type.frozen) check_key(type, span);
    if (type.kind == TypeKind::Nominal) check_bounds(id, span);
  }

  void check_key(const Type& collection, Span span) {
    const TypeId key = collection.arguments[0];
    const TypeId lacking = key_support_of(program_, key).lacking;
    if (!lacking || !reported_.emplace(key, TypeId()).second) return;
    diagnostics_
        .report(Code::KeyNotHashable, span,
                fmt::format("`{}` cannot be a {}: that needs `Eq` and `Hash`", program_.display(key),
                            collection.kind == TypeKind::Set ? "set element" : "dict key"))
        .note(lacking != key ? fmt::format("it holds a `{}`, which lacks them", program_.display(lacking)) : "")
        .hint(how_to_become_key(program_, lacking));
  }

  void check_bounds(TypeId type, Span span) {
    const Decl& decl = program_.decl_of(type);
    const std::vector<TypeId>& arguments = program_.types[type].arguments;
    for (size_t i = 0; i < std::min(arguments.size(), decl.type_params.size()); ++i) {
      const TypeParam& param = program_.params[decl.type_params[i]];
      for (TypeId declared : param.bounds) {
        const TypeId bound = program_.member_type(type, declared);
        if (has_error(program_, bound) || meets_bound(program_, arguments[i], bound)) continue;
        if (!reported_.emplace(arguments[i], bound).second) continue;
        const bool has_no_display =
            program_.decl_of(bound).capability == Derive::Display && !is_printable(program_, arguments[i]);
        diagnostics_
            .report(has_no_display ? Code::NoDisplay : Code::Type, span,
                    fmt::format("`{}` does not meet the bound `{}` of `{}`", program_.display(arguments[i]),
                                program_.display(bound), decl.name))
            .relate(param.span, "the bound is declared here")
            .hint(how_to_meet(arguments[i], bound));
      }
    }
  }

  std::string how_to_meet(TypeId type, TypeId bound) const {
    const TypeKind kind = program_.types.kind(type);
    const std::string adoption = fmt::format("`{} with {}`", program_.display(type), program_.display(bound));
    if (kind == TypeKind::Param) return "repeat the bound on the type parameter: " + adoption;
    if (const auto capability = program_.decl_of(bound).capability) return how_to_gain(program_, type, *capability);
    return kind == TypeKind::Nominal ? "adopt the trait where the type is declared: " + adoption : "";
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::set<TypeId> seen_;
  std::set<std::pair<TypeId, TypeId>> reported_;
};

void check_decl(Program& program, const Decl& decl, Diagnostics& diagnostics) {
  TypeCheck check(program, diagnostics);
  for (const Field& field : decl.fields) check.check_written(field.type, field.span);
  for (const Variant& variant : decl.variants) {
    for (TypeId part : variant.payload) check.check_written(part, variant.span);
  }
}

void check_signature(const Function& function, TypeCheck& check) {
  for (const Parameter& parameter : function.parameters) check.check_written(parameter.type, parameter.span);
  check.check_written(function.result, function.span);
}

/// Literals, comprehensions and `set(...)` are all calls into the standard library.
bool makes_value(const BodyMap& map, ExprId expr) {
  const TypeKind kind = map.program.types.kind(map[expr].type);
  if (map[expr].kind == ExprKind::Primitive) return kind == TypeKind::Nominal;
  if (map[expr].kind != ExprKind::Call) return false;
  const Function& callee = map.program.functions[map.callee_of(expr).function];
  return is_from_core(map.program, callee, "set") ||
         (is_from_core(map.program, callee, "dict") && callee.name == "new");
}

void check_function(const BodyMap& map, Diagnostics& diagnostics) {
  // A default's or an initialiser's type is written, and reported, at its field, parameter or static.
  Diagnostics elsewhere;
  const bool is_generated = map.function.kind == FunctionKind::Generated;
  TypeCheck signature(map.program, elsewhere);
  if (is_generated) check_signature(map.function, signature);
  if (elsewhere.size() > 0) return;

  TypeCheck check(map.program, diagnostics);
  check_signature(map.function, check);
  for (const auto& [type, span] : map.body.annotations) check.check_written(type, span);
  if (!map.mentions(TypeKind::Nominal) && !map.mentions(TypeKind::Set) && !map.mentions(TypeKind::Dict)) return;
  for (ExprId expr : map.nodes()) {
    if (makes_value(map, expr)) check.check_made(map[expr].type, map[expr].span);
  }
}

}  // namespace

void check_well_formed_types(Program& program, const Bodies& bodies, Diagnostics& diagnostics) {
  for (const Decl& decl : program.decls) {
    if (program.is_own(decl.module)) check_decl(program, decl, diagnostics);
  }
  for (const Function& function : program.functions) {
    if (!function.is_abstract || !program.is_own(function.module)) continue;
    TypeCheck check(program, diagnostics);
    check_signature(function, check);
  }
  // The collections of a const are frozen, and those ask nothing of their keys.
  std::set<FunctionId> constants;
  for (const Global& global : program.globals) {
    if (global.kind == GlobalKind::Const) constants.insert(global.initializer);
    if (global.kind == GlobalKind::Static) TypeCheck(program, diagnostics).check_written(global.type, global.span);
  }
  for (const BodyMap& map : bodies) {
    if (!constants.contains(map.id)) check_function(map, diagnostics);
  }
}

}  // namespace incan::rules
