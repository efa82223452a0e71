#include "incnsem/verifier.hpp"

#include <fmt/core.h>

#include "incnsem/disassembler.hpp"
#include "incnsem/verify/checks.hpp"

namespace incan::incnsem {
namespace {

void check_code(const Module& module, const Function& function) {
  if (function.is_imported()) return;
  for (uint32_t position = 0; position < function.code.size(); ++position) {
    try {
      checks::check_instruction(module, function, function.code[position]);
    } catch (checks::Fault& fault) {
      fault.position = position;
      throw;
    }
  }
  checks::check_flow(module, function);
}

void check_linked(const Module& module) {
  for (const Function& function : module.functions) {
    if (function.is_imported()) throw checks::Fault{function.identity + ": there is no code"};
  }
  for (const Static& global : module.statics) {
    if (global.is_imported()) throw checks::Fault{global.identity + ": there is no initialiser"};
  }
}

}  // namespace

std::optional<std::string> verify(const Module& module, Imports imports) {
  const Function* current = nullptr;
  try {
    if (imports == Imports::Refused) check_linked(module);
    checks::check_tables(module);
    // Every header comes first, because checking a call trusts its callee's.
    for (const auto check : {checks::check_header, check_code}) {
      for (const Function& function : module.functions) {
        current = &function;
        check(module, function);
      }
    }
    return std::nullopt;
  } catch (const checks::Fault& fault) {
    if (!current) return fault.reason;
    if (!fault.position) return fmt::format("{}: {}", current->identity, fault.reason);
    return fmt::format("{}, instruction {} (`{}`): {}", current->identity, *fault.position,
                       disassemble(module, current->code[*fault.position]), fault.reason);
  }
}

}  // namespace incan::incnsem
