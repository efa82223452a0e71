#include "compiler/mono/operation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/checked/traits.hpp"

namespace incan::mono {

Operation::Operation(sem::Library& library, GroundTypes& types, const sem::Callee& callee)
    : library(library), program(library.program()), types(types) {
  const sem::Function& function = program.functions[callee.function];
  for (const TypeId argument : callee.type_arguments) arguments.push_back(types.canonical(argument));
  for (const sem::Parameter& parameter : function.parameters) {
    parameters.push_back(types.canonical(program.callee_type(callee, parameter.type)));
    lent.push_back(parameter.marked);
  }
  result = types.canonical(program.callee_type(callee, function.result));
}

const sem::Decl* Operation::decl() const {
  return kind() == sem::TypeKind::Nominal ? &program.decl_of(subject()) : nullptr;
}

sem::Callee Operation::helper(std::string_view module, std::string_view name, TypeList type_arguments) const {
  return {library.function(fmt::format("core.{}", module), name), std::move(type_arguments)};
}

std::optional<sem::Callee> Operation::hook(TypeId type, std::string_view name, const TypeList& takes,
                                           TypeId gives) const {
  for (const sem::Callee& method : sem::methods_named(program, type, name)) {
    if (method.type_arguments.size() != program.functions[method.function].type_params.size()) continue;
    std::optional<sem::Callee> implementation = sem::implementation_of(program, method);
    if (!implementation) continue;
    const Operation found(library, types, *implementation);
    if (found.parameters == takes && found.result == gives && std::ranges::count(found.lent, true) == 0) {
      return implementation;
    }
  }
  return std::nullopt;
}

Unsupported Operation::refuse(std::string_view complaint, std::string_view derive) const {
  Unsupported refusal{.message = fmt::format("`{}` {}", program.display(subject()), complaint)};
  if (decl() && !derive.empty()) refusal.hint = fmt::format("add `@derive({})` to `{}`", derive, decl()->name);
  return refusal;
}

Writer::Writer(const Operation& operation, ir::GenericFunction& function)
    : Builder(function.bodies[0]), operation(operation), function_(function) {
  for (size_t i = 0; i < operation.parameters.size(); ++i) {
    parameter(operation.parameters[i], {}, operation.lent[i] ? ir::Passing::Lent : ir::Passing::Owned);
  }
  body().result = operation.result;
}

uint32_t Writer::refer_to(sem::Callee callee) {
  function_.callees.emplace_back(std::move(callee));
  return function_.callees.size() - 1;
}

ir::LocalId Writer::call(const sem::Callee& callee, std::vector<ir::Operand> operands) {
  sem::Program& program = operation.program;
  const TypeId result = program.callee_type(callee, program.functions[callee.function].result);
  return compute(ir::Op::Call, operation.types.canonical(result), std::move(operands), refer_to(callee));
}

void Writer::return_computed(ir::Op op, std::vector<ir::Operand> operands, uint32_t index) {
  return_value(ir::read(compute(op, operation.result, std::move(operands), index)));
}

void Writer::for_each_variant(const ir::Place& value, TypeId type,
                              const std::function<void(uint32_t, const TypeList&)>& inside) {
  const std::vector<TypeList>& variants = operation.types.variants(type);
  if (operation.types.is_record(type)) return inside(0, variants[0]);
  switch_on(ir::read(value), variants.size(), [&](uint32_t variant) { inside(variant, variants[variant]); });
}

ir::Place Writer::field(const ir::Place& value, TypeId type, uint32_t variant, uint32_t index) const {
  return operation.types.is_record(type) ? ir::field_of(value, index) : ir::payload_of(value, variant, index);
}

ir::Operand Writer::construct(TypeId type, uint32_t variant, std::vector<ir::Operand> fields) {
  const ir::Op op = operation.types.is_record(type) ? ir::Op::MakeRecord : ir::Op::MakeVariant;
  return ir::read(compute(op, type, std::move(fields), variant));
}

}  // namespace incan::mono
