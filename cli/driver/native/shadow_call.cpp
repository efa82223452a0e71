#include "cli/driver/native/shadow_call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/driver/native/shadow_values.hpp"
#include "compiler/checked/program.hpp"
#include "compiler/rust/text.hpp"
#include "receipts/shadow.hpp"
#include "receipts/support/sha256.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver {
namespace {

struct Signature {
  std::vector<incnsem::Type> parameters;
  size_t required = 0;
  incnsem::Type result;
  bool is_async = false;
};

incnsem::Type scalar_of(const sem::Program& program, sem::TypeId id, std::string_view role) {
  const sem::Type& type = program.types[id];
  if (type.kind != sem::TypeKind::Scalar) {
    throw ShadowObstacle(fmt::format("{} is `{}`, and only scalars can be compared", role, program.display(id)));
  }
  return {.kind = static_cast<incnsem::TypeKind>(type.index), .precision = type.precision, .scale = type.scale};
}

Signature signature_of(const sem::Program& program, const std::string& name) {
  if (program.main) {
    throw ShadowObstacle(
        "the module has a `main`, whose result a legacy process does not expose; move the function "
        "to a module without one");
  }
  std::vector<const sem::Function*> found;
  for (const sem::Function& function : program.functions) {
    const bool in_entry = function.kind == sem::FunctionKind::Free && program.modules[function.module].path == "main";
    if (in_entry && function.name == name) found.push_back(&function);
  }
  if (found.empty()) throw ShadowObstacle(fmt::format("the module declares no free function {}", debug_quote(name)));
  if (found.size() > 1) throw ShadowObstacle(fmt::format("`{}` is overloaded", name));
  if (!found[0]->type_params.empty()) throw ShadowObstacle(fmt::format("`{}` is generic", name));

  Signature signature{.is_async = bool(found[0]->awaited)};
  signature.result = scalar_of(program, signature.is_async ? found[0]->awaited : found[0]->result, "the result");
  for (const sem::Parameter& parameter : found[0]->parameters) {
    signature.parameters.push_back(
        scalar_of(program, parameter.type, fmt::format("the parameter `{}`", parameter.name)));
    if (!parameter.default_value.function) signature.required = signature.parameters.size();
  }
  return signature;
}

}  // namespace

std::string first_error(const Session& session) {
  const auto all = session.diagnostics().sorted();
  const Diagnostic& first = *std::ranges::find_if(all, &Diagnostic::is_error);
  if (!first.span.file) return first.message;
  const Position position = session.sources().position(first.span.file, first.span.start);
  return fmt::format("{}:{}:{}: {}", session.sources()[first.span.file].path, position.line, position.column,
                     first.message);
}

ShadowCall prepare_call(const ShadowRequest& request) {
  Signature signature;
  Input input = request.input;
  input.on_checked = [&](const sem::Program& program) { signature = signature_of(program, request.function); };
  Session session;
  const auto analysis = session.analyse(input);
  if (!analysis) throw ShadowObstacle("the module is refused: " + first_error(session));
  if (request.arguments.size() < signature.required || request.arguments.size() > signature.parameters.size()) {
    throw ShadowObstacle(fmt::format("`{}` has {} parameters, {} of them required, and `--arg` gives {}",
                                     request.function, signature.parameters.size(), signature.required,
                                     request.arguments.size()));
  }

  std::vector<std::string> expressions;
  std::vector<std::string> spellings;
  for (size_t i = 0; i < request.arguments.size(); ++i) {
    const auto argument = parse_argument(signature.parameters[i], request.arguments[i]);
    if (!argument) {
      throw ShadowObstacle(fmt::format("argument {}, {}, is not a value of type `{}`", i + 1,
                                       debug_quote(request.arguments[i]), source_name(signature.parameters[i])));
    }
    expressions.push_back(argument->expression);
    spellings.push_back(argument->spelling);
  }

  const std::string& source = session.sources()[analysis->entry].text;
  ShadowCall call{.input = request.input, .source_identity = identity_of(source), .result = signature.result};
  call.project_root = analysis->project_root;
  call.profile_identity = receipts::joined_identity(
      {std::string(receipts::kShadowProfileKind), source, request.function, receipts::joined_identity(spellings)});
  call.input.text =
      fmt::format("{}\n\n{}def main() -> {}:\n    return {}{}({})\n", source, signature.is_async ? "async " : "",
                  source_name(call.result), signature.is_async ? "await " : "", request.function,
                  rust::comma_separated(expressions));
  return call;
}

}  // namespace incan::driver
