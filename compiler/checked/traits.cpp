#include "compiler/checked/traits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/diagnostics/limit.hpp"

namespace incan::sem {
namespace {

constexpr size_t kMostTraits = 1000;

struct Lineage {
  std::set<TypeId> seen;
  std::vector<TypeId> ordered;  ///< Supertraits first.
};

void collect(Program& program, TypeId self, TypeId trait, Lineage& all) {
  if (!all.seen.insert(trait).second) {
    return;
  }
  const Decl& decl = program.decl_of(trait);
  limit_traits(all.seen.size(), decl.span);
  std::vector<ParamId> params = decl.type_params;
  std::vector<TypeId> arguments = program.types[trait].arguments;
  params.push_back(decl.self_param);
  arguments.push_back(self);
  for (auto adoption = decl.adoptions.rbegin(); adoption != decl.adoptions.rend(); ++adoption) {
    collect(program, self, program.types.substitute(adoption->trait, params, arguments), all);
  }
  all.ordered.push_back(trait);
}

std::vector<TypeId> direct_traits(Program& program, TypeId type) {
  const Type& shape = program.types[type];
  std::vector<TypeId> traits;
  if (shape.kind == TypeKind::Param) {
    traits = program.params[ParamId(shape.index)].bounds;
  } else if (shape.kind == TypeKind::Opaque) {
    const FunctionId function(shape.index);
    traits.push_back(program.callee_type({function, shape.arguments}, program.functions[function].result_bound));
  } else if (shape.kind == TypeKind::Nominal) {
    for (const Adoption& adoption : program.decl_of(type).adoptions) {
      traits.push_back(program.member_type(type, adoption.trait));
    }
  }
  return traits;
}

/// The methods of that name that `holder`, a type or a trait of `self`, declares.
std::vector<Callee> declared_in(Program& program, TypeId self, TypeId holder, std::string_view name) {
  std::vector<Callee> found;
  const Decl& decl = program.decl_of(holder);
  for (const FunctionId method : decl.methods) {
    if (program.functions[method].name == name) {
      found.push_back({method, program.types[holder].arguments});
      if (decl.kind == DeclKind::Trait) {
        found.back().type_arguments.insert(found.back().type_arguments.begin(), self);
      }
    }
  }
  return found;
}

bool same_parameters(Program& program, const Callee& a, const Callee& b) {
  return std::ranges::equal(program.functions[a.function].parameters, program.functions[b.function].parameters,
                            [&](const Parameter& left, const Parameter& right) {
                              return program.callee_type(a, left.type) == program.callee_type(b, right.type);
                            });
}

bool same_signature(Program& program, const Callee& a, const Callee& b) {
  return same_parameters(program, a, b) && program.callee_type(a, program.functions[a.function].result) ==
                                               program.callee_type(b, program.functions[b.function].result);
}

}  // namespace

void limit_traits(size_t count, Span span) {
  if (count > kMostTraits) {
    throw LimitExceeded(fmt::format("a type has more than {} traits, counting their supertraits", kMostTraits), {},
                        span);
  }
}

std::vector<TypeId> traits_of(Program& program, TypeId type) {
  const std::vector<TypeId> direct = direct_traits(program, type);
  Lineage all;
  std::for_each(direct.rbegin(), direct.rend(), [&](TypeId trait) { collect(program, type, trait, all); });
  std::ranges::reverse(all.ordered);
  return std::move(all.ordered);
}

std::vector<Callee> methods_named(Program& program, TypeId type, std::string_view name) {
  std::vector<Callee> found;
  if (program.types.kind(type) == TypeKind::Nominal) {
    found = declared_in(program, type, type, name);
  }
  if (!found.empty()) {
    return found;
  }
  Lineage shadowed;
  for (const TypeId trait : traits_of(program, type)) {
    const std::vector<Callee> declared = declared_in(program, type, trait, name);
    if (!declared.empty() && !shadowed.seen.contains(trait)) {
      found.insert(found.end(), declared.begin(), declared.end());
      collect(program, type, trait, shadowed);
    }
  }
  // One trait's default serves for another's abstract method of the same signature.
  const std::vector<Callee> all = found;
  std::erase_if(found, [&](const Callee& callee) {
    return program.functions[callee.function].is_abstract && std::ranges::any_of(all, [&](const Callee& other) {
             return (!program.functions[other.function].is_abstract || other < callee) &&
                    same_signature(program, callee, other);
           });
  });
  return found;
}

std::optional<Callee> implementation_of(Program& program, const Callee& callee) {
  const Function& function = program.functions[callee.function];
  if (!function.owner || program.decls[function.owner].kind != DeclKind::Trait ||
      function.kind == FunctionKind::Generated || program.types.kind(callee.type_arguments[0]) != TypeKind::Nominal) {
    return callee;
  }
  const TypeId self = callee.type_arguments[0];
  const auto own_arguments = callee.type_arguments.begin() + 1 + std::ssize(program.decls[function.owner].type_params);
  const TypeId trait = program.types.nominal(function.owner, {callee.type_arguments.begin() + 1, own_arguments});
  // A type can have such a trait without adopting it, and then a method of the same name need not be the trait's.
  const bool may_be_derived = program.decls[function.owner].capability && !function.is_abstract;
  const auto candidates = [&](TypeId holder) {
    std::vector<Callee> found = declared_in(program, self, holder, function.name);
    for (Callee& candidate : found) {
      candidate.type_arguments.insert(candidate.type_arguments.end(), own_arguments, callee.type_arguments.end());
    }
    std::erase_if(found, [&](const Callee& candidate) {
      const Function& method = program.functions[candidate.function];
      return method.is_abstract || method.type_params.size() != candidate.type_arguments.size() ||
             (may_be_derived && !same_signature(program, candidate, callee)) ||
             (method.kind == FunctionKind::Static) != (function.kind == FunctionKind::Static) ||
             (method.for_trait && program.callee_type(candidate, method.for_trait) != trait);
    });
    return found;
  };
  const std::vector<Callee> own = candidates(self);
  const auto rank = [&](const Callee& candidate) {
    return std::tuple(static_cast<bool>(program.functions[candidate.function].for_trait),
                      same_signature(program, candidate, callee), same_parameters(program, candidate, callee));
  };
  if (!own.empty()) {
    return std::ranges::max(own, {}, rank);
  }
  for (const TypeId adopted : traits_of(program, self)) {
    Lineage lineage;
    for (const Callee& candidate : candidates(adopted)) {
      collect(program, self, adopted, lineage);
      if (lineage.seen.contains(trait) || (function.is_abstract && same_signature(program, candidate, callee))) {
        return candidate;
      }
    }
  }
  return std::nullopt;
}

}  // namespace incan::sem
