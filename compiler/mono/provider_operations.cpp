#include "compiler/mono/provider_operations.hpp"

#include "compiler/mono/operation.hpp"

namespace incan::mono {

Plan plan_provider_operation(const sem::Function& function) {
  return [descriptor = function.provider_operation](Writer& writer) {
    const TypeList& parameters = writer.operation.parameters;
    std::vector<ir::Operand> arguments;
    for (size_t i = 0; i < parameters.size(); ++i) arguments.push_back(ir::read(Writer::argument(i)));
    ir::Operand packed = ir::unit_constant();
    if (!arguments.empty()) {
      const TypeId tuple = writer.operation.program.types.make(sem::TypeKind::Tuple, parameters);
      packed = ir::read(writer.compute(ir::Op::MakeRecord, tuple, std::move(arguments)));
    }
    writer.return_value(ir::read(writer.compute(incnsem::Intrinsic::ProviderCall, writer.operation.result,
                                                {ir::str_constant(descriptor), packed})));
  };
}

void mention_defaults(sem::Program& program, const sem::Function& function, ir::GenericFunction& lowered) {
  if (!program.has_provider_operations) return;
  ir::Body& body = lowered.bodies[0];
  for (const sem::Parameter& parameter : function.parameters) {
    if (!parameter.default_value.function) continue;
    body.locals.push_back({program.types.function({}, parameter.type)});
    ir::Statement mention{
        .op = ir::Op::MakeClosure, .index = static_cast<uint32_t>(lowered.callees.size()), .span = parameter.span};
    mention.target = ir::place_of(ir::LocalId(body.locals.size() - 1));
    body.statements.insert(body.statements.begin(), std::move(mention));
    lowered.callees.emplace_back(parameter.default_value);
  }
}

}  // namespace incan::mono
