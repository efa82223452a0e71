#include "cli/driver/codegen.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "compiler/emit/emitter.hpp"
#include "compiler/emit/ownership.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/optimize/optimize.hpp"
#include "compiler/optimize/passes.hpp"
#include "incnsem/verifier.hpp"

namespace incan::driver {

void run_passes(ir::Program& program, CodegenOptions options) {
  const auto validate_after = [&](std::string_view pass) {
    if (!options.validate_ir) return;
    if (const auto faults = ir::validate(program); !faults.empty()) {
      throw std::logic_error(fmt::format("invalid Body IR after {}: {}", pass, faults.front()));
    }
  };
  validate_after("analysis");
  if (options.optimize) {
    optimize::optimize(program);
  } else {
    optimize::keep_required_hosts(program);  // The emitter drops dead code too.
  }
  emit::infer_ownership(program);
  validate_after("optimisation");
}

incnsem::Module generate_unlinked(ir::Program& program, const SourceMap& sources, CodegenOptions options) {
  run_passes(program, options);
  incnsem::Module module = emit::emit(program, sources);
  if (const auto fault = incnsem::verify(module, incnsem::Imports::Allowed)) {
    throw std::logic_error("invalid bytecode: " + *fault);
  }
  return module;
}

}  // namespace incan::driver
