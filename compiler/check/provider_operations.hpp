#pragma once

#include "compiler/check/context.hpp"

// Capabilities, and the functions that hosts perform under them. A capability is bound, imported and exported as a
// const is, but it has no value.
namespace incan::check {

/// Null unless the global is a capability.
const ast::Capability* capability_of(Context& context, GlobalId global);
/// Checks what the capability requires, and its scope, once everything is declared.
void declare_capability(Context& context, GlobalId global);
/// Gives the function its `provider_operation`, or reports why the decorator does not suit it.
void declare_provider_operation(Context& context, FunctionId id, const ast::Function& syntax,
                                const ast::Decorator& decorator);

}  // namespace incan::check
