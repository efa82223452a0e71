#include "compiler/checked/handles.hpp"

#include <algorithm>
#include <set>

#include "compiler/checked/traits.hpp"

namespace incan::sem {

bool is_standard_type(const Program& program, TypeId type, std::string_view path, std::string_view name) {
  if (program.types.kind(type) != TypeKind::Nominal) return false;
  const Decl& decl = program.decl_of(type);
  const Module& module = program.modules[decl.module];
  return decl.name == name && module.standard && module.path == path;
}

bool has_task_trait(Program& program, TypeId type, std::string_view trait) {
  return std::ranges::any_of(traits_of(program, type),
                             [&](TypeId adopted) { return is_standard_type(program, adopted, kTasksModule, trait); });
}

bool holds_cell(const Program& program, TypeId type) {
  std::set<TypeId> seen;
  for (std::vector<TypeId> pending{type}; !pending.empty();) {
    const TypeId next = pending.back();
    pending.pop_back();
    if (!program.types.mentions(next, TypeKind::Nominal) || program.without_cells.contains(next) ||
        !seen.insert(next).second)
      continue;
    if (is_cell(program, next)) return true;
    const Type& shape = program.types[next];
    pending.insert(pending.end(), shape.arguments.begin(), shape.arguments.end());
    if (shape.kind != TypeKind::Nominal) continue;
    for (const Field& field : program.decl_of(next).fields) pending.push_back(field.type);
    for (const Variant& variant : program.decl_of(next).variants) {
      pending.insert(pending.end(), variant.payload.begin(), variant.payload.end());
    }
  }
  program.without_cells.merge(seen);
  return false;
}

bool lends_to_task(const Program& program, const Body& body, const Expr& expr) {
  if (expr.kind != ExprKind::Call) return false;
  const Function& callee = program.functions[body.callees[expr.index].function];
  return callee.awaited && std::ranges::any_of(callee.parameters, &Parameter::marked);
}

}  // namespace incan::sem
