#include "compiler/lower/lower.hpp"

#include <algorithm>

#include "compiler/lower/expressions.hpp"
#include "compiler/lower/tasks.hpp"

namespace incan::lower {
namespace {

/// A place is lent for one call, and a generator outlives the call that makes it. So a generator function with a marked
/// parameter is an ordinary function that hands copies to the real one.
ir::Body copying_wrapper(Declaration& declaration, const sem::Function& function, ir::Body generator) {
  ir::Body wrapper{.name = generator.name, .span = generator.span, .hidden = true, .result = generator.result};
  ir::Builder build(wrapper);
  std::vector<ir::Operand> arguments;
  for (size_t i = 0; i < generator.parameter_count; ++i) {
    ir::Passing passing = function.parameters[i].marked ? ir::Passing::Lent : ir::Passing::Owned;
    arguments.push_back(ir::read(build.parameter(generator.locals[i].type, generator.locals[i].name, passing)));
  }
  uint32_t callee = declaration.callee(std::move(generator));
  build.return_value(ir::read(build.compute(ir::Op::Call, wrapper.result, std::move(arguments), callee)));
  return wrapper;
}

}  // namespace

ir::GenericFunction lower_function(sem::Library& library, sem::FunctionId id) {
  sem::Program& program = library.program();
  const sem::Body& source = *library.body(id);
  const sem::Function& function = program.functions[id];
  Declaration declaration{library, program, source, EffectTable(program, source)};
  declaration.output.bodies.emplace_back();
  if (function.awaited) {
    ir::Body body = lower_async_function(declaration, function);
    declaration.output.bodies.front() = std::move(body);
    return std::move(declaration.output);
  }

  ir::Body body{.name = std::string(function.name),
                .span = function.span,
                .kind = function.is_generator ? ir::BodyKind::Generator : ir::BodyKind::Function,
                .hidden = program.modules[function.module].standard || function.kind == sem::FunctionKind::Generated,
                .result = function.result};
  Frame frame(declaration, body);
  for (size_t i = 0; i < source.parameters.size(); ++i) {
    bool lent = function.parameters[i].marked && !function.is_generator;
    ir::LocalId parameter = frame.add_parameter(source.parameters[i], lent ? ir::Passing::Lent : ir::Passing::Owned);
    if (!lent) frame.keep_until_scope_ends(parameter);
  }
  bool is_result = frame[source.root].type != sem::kUnit && frame.result_type() != sem::kUnit;
  lower_into(frame, source.root, is_result ? Destination::caller() : Destination());
  frame.finish();

  if (function.is_generator && std::ranges::any_of(function.parameters, &sem::Parameter::marked)) {
    body = copying_wrapper(declaration, function, std::move(body));
  }
  declaration.output.bodies.front() = std::move(body);
  return std::move(declaration.output);
}

}  // namespace incan::lower
