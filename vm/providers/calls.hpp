#pragma once

#include "vm/interpreter/op.hpp"
#include "vm/vm.hpp"

// The machine's side of provider operations.
namespace incan::vm {

/// The Native of `provider_call`. `d` is the type of its arguments, and `f` that of its result.
void call_provider(const Op& op, Address frame, Machine& machine);

/// The refusal of the first operation that `main` or an initialiser may reach and that nothing serves. It runs no code.
std::optional<Failure> find_missing_host(const incnsem::Module& module, const ProviderPort* providers);

}  // namespace incan::vm
