#include "compiler/mono/plan.hpp"

#include <fmt/core.h>

#include "compiler/checked/traits.hpp"
#include "compiler/mono/operation.hpp"
#include "compiler/mono/provider_operations.hpp"

namespace incan::mono {
namespace {

using sem::TypeKind;

Plan plan_builtin(std::string_view name, const Operation& operation) {
  static const Planners kPlanners = [] {
    Planners all;
    for (auto* group : {comparison_planners, declared_type_planners, json_planners, library_trait_planners,
                        primitive_planners, text_planners, union_planners}) {
      all.merge(group());
    }
    return all;
  }();
  if (const auto planner = kPlanners.find(name); planner != kPlanners.end()) return planner->second(operation);
  if (const auto found = incnsem::find_intrinsic(name)) return intrinsic(*found);
  throw std::logic_error(fmt::format("the standard library names an unknown builtin, `{}`", name));
}

/// The operations that stand in for a trait's method where `Self` has it by a builtin rule or a derive.
const std::map<std::string_view, std::string_view> kStandIns = {
    {"__eq__", "equal"},
    {"__lt__", "less"},
    {"__str__", "display"},
    {"default", "default"},
    {"__len__", "length"},
    {"__call__", "call_value"},
    {"__contains__", "has_item"},
    {"__iter__", "iterate"},
    {"__next__", "next_item"},
    {"try_from", "parse_text"},
    {"ordinal_encoding", "key_encoding"},
    {"ordinal_bytes", "key_bytes"},
    {"from_ordinal_bytes", "key_from_bytes"},
};

/// The function's own parameters, as the operands of a call that is lent those marked.
std::vector<ir::Operand> forwarded(const std::vector<bool>& lent) {
  std::vector<ir::Operand> operands;
  operands.reserve(lent.size());
  for (size_t i = 0; i < lent.size(); ++i) {
    operands.push_back(lent[i] ? ir::lend(Writer::argument(i)) : ir::read(Writer::argument(i)));
  }
  return operands;
}

/// A generator over a value of a type that has `__next__`.
ir::LocalId as_generator(Writer& writer, ir::LocalId source, const sem::Callee& next) {
  const Operation& operation = writer.operation;
  const TypeId state = writer.body()[source].type;
  const TypeId item = operation.program.types.argument(operation.result);
  const sem::Callee drive = operation.helper("iterator", "from_protocol", {state, item});
  const TypeId step_type = Operation(operation.library, operation.types, drive).parameters[1];
  const ir::LocalId step = writer.compute(ir::Op::MakeClosure, step_type, {}, writer.refer_to(next));
  return writer.call(drive, {ir::read(source), ir::read(step)});
}

/// An adopter's method may take `self` less strictly than the trait does, and `__iter__` may give an iterator type.
Plan bridge(const Operation& wanted, const sem::Callee& implementation) {
  const Operation offered(wanted.library, wanted.types, implementation);
  if (offered.lent == wanted.lent && offered.result == wanted.result) return implementation;
  std::optional<sem::Callee> next;
  if (offered.result != wanted.result) {
    if (wanted.program.types.kind(wanted.result) != TypeKind::Generator ||
        sem::methods_named(wanted.program, offered.result, "__next__").empty()) {
      return wanted.refuse(fmt::format("has a `{}` that does not return `{}`",
                                       wanted.program.functions[implementation.function].name,
                                       wanted.program.display(wanted.result)));
    }
    next = sem::Callee{wanted.program.decls[wanted.library.decl("derives.collection", "Iterator")].methods[0],
                       {offered.result, wanted.program.types.argument(wanted.result)}};
  }
  return [implementation, next, lent = offered.lent](Writer& writer) {
    const ir::LocalId result = writer.call(implementation, forwarded(lent));
    writer.return_value(ir::read(next ? as_generator(writer, result, *next) : result));
  };
}

Plan plan_step(sem::Library& library, GroundTypes& types, const sem::Callee& callee) {
  sem::Program& program = library.program();
  const sem::Function& function = program.functions[callee.function];
  if (!function.builtin.empty()) return plan_builtin(function.builtin, Operation(library, types, callee));
  if (!function.provider_operation.empty() && program.has_hosts) return plan_provider_operation(function);
  const sem::Callee implementation = sem::implementation_of(program, callee).value_or(callee);
  if (implementation != callee) return bridge(Operation(library, types, callee), implementation);
  if (!function.is_abstract) return callee;
  const Operation operation(library, types, callee);
  const auto stand_in = kStandIns.find(function.name);
  if (stand_in == kStandIns.end() || !program.modules[function.module].standard) {
    return operation.refuse(fmt::format("has no method `{}`", function.name));
  }
  return plan_builtin(stand_in->second, operation);
}

}  // namespace

Plan plan_call(sem::Library& library, GroundTypes& types, const sem::Callee& callee) {
  Plan plan = plan_step(library, types, callee);
  const auto* next = std::get_if<sem::Callee>(&plan);
  if (!next || library.program().functions[next->function].builtin.empty()) return plan;
  return plan_call(library, types, *next);
}

ir::GenericFunction write_function(sem::Library& library, GroundTypes& types, const sem::Callee& callee,
                                   const Generated* generate) {
  const sem::Function& declared = library.program().functions[callee.function];
  const Operation operation(library, types, callee);
  ir::GenericFunction function;
  function.bodies.push_back({.name = std::string(declared.name), .span = declared.span, .hidden = true});
  Writer writer(operation, function);
  if (generate) {
    (*generate)(writer);
    if (!declared.provider_operation.empty()) mention_defaults(library.program(), declared, function);
    return function;
  }
  writer.return_value(ir::read(writer.call(callee, forwarded(operation.lent))));
  return function;
}

}  // namespace incan::mono
