#include "compiler/checked/traits.hpp"

#include <algorithm>

namespace incan::sem {
namespace {

/// Supertraits first, each once.
void collect(Program& program, TypeId self, TypeId trait, std::vector<TypeId>& all) {
  if (std::ranges::count(all, trait) != 0) {
    return;
  }
  const Decl& decl = program.decl_of(trait);
  std::vector<ParamId> params = decl.type_params;
  std::vector<TypeId> arguments = program.types[trait].arguments;
  params.push_back(decl.self_param);
  arguments.push_back(self);
  for (auto adoption = decl.adoptions.rbegin(); adoption != decl.adoptions.rend(); ++adoption) {
    collect(program, self, program.types.substitute(adoption->trait, params, arguments), all);
  }
  all.push_back(trait);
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

std::vector<TypeId> traits_of(Program& program, TypeId type) {
  const std::vector<TypeId> direct = direct_traits(program, type);
  std::vector<TypeId> all;
  std::for_each(direct.rbegin(), direct.rend(), [&](TypeId trait) { collect(program, type, trait, all); });
  std::ranges::reverse(all);
  return all;
}

std::vector<Callee> methods_named(Program& program, TypeId type, std::string_view name) {
  std::vector<Callee> found;
  if (program.types.kind(type) == TypeKind::Nominal) {
    found = declared_in(program, type, type, name);
  }
  if (!found.empty()) {
    return found;
  }
  std::vector<TypeId> shadowed;
  for (const TypeId trait : traits_of(program, type)) {
    const std::vector<Callee> declared = declared_in(program, type, trait, name);
    if (!declared.empty() && std::ranges::count(shadowed, trait) == 0) {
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
  const auto candidates = [&](TypeId holder) {
    std::vector<Callee> found = declared_in(program, self, holder, function.name);
    for (Callee& candidate : found) {
      candidate.type_arguments.insert(candidate.type_arguments.end(), own_arguments, callee.type_arguments.end());
    }
    std::erase_if(found, [&](const Callee& candidate) {
      const Function& method = program.functions[candidate.function];
      return method.is_abstract || method.type_params.size() != candidate.type_arguments.size() ||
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
    std::vector<TypeId> lineage;
    collect(program, self, adopted, lineage);
    for (const Callee& candidate : candidates(adopted)) {
      if (std::ranges::count(lineage, trait) != 0 ||
          (function.is_abstract && same_signature(program, candidate, callee))) {
        return candidate;
      }
    }
  }
  return std::nullopt;
}

}  // namespace incan::sem
