#pragma once

#include "compiler/modules/module_loader.hpp"

// What `std.testing` adds to a module's syntax: markers, fixtures and the `module tests:` block.
namespace incan::modules {

/// The name in `std.testing` that a name, a member or the callee of a call refers to; empty if it is anything else.
std::string_view testing_name(const ast::Module& syntax, ast::ExprId expression);

/// Adds the declarations of `module tests:` to the module's own.
void include_inline_tests(ast::Module& syntax);

/// Moves the decorators that only the test runner reads to `Module::markers`, and makes each fixture that yields a
/// function that can be resumed: a generator function, or an async function with a handover.
void set_markers_aside(Module& module);

/// An async function cannot also be a generator. So such a fixture gets a first parameter, a `Handover`, to which it
/// gives its value before it suspends.
inline bool has_handover(const ast::Function& fixture) { return fixture.is_async && fixture.yields; }

}  // namespace incan::modules
