#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/optimize/releases.hpp"

// The passes, each in the file of its name. One that returns a bool tells whether it gave the others something new to
// work on. Any may leave unreachable statements for `simplify_flow`, and stale ownership facts other than MutBorrow.
namespace incan::optimize {

/// For each function, its number of statements once it is optimised. One without a size is never copied.
using Sizes = std::vector<std::optional<size_t>>;

/// Replaces calls of small functions by their statements.
bool inline_calls(const ir::Program& program, const Sizes& sizes, ir::Body& body);

/// Runs a generator that one loop consumes as part of that loop.
bool fuse_generators(const ir::Program& program, const Sizes& sizes, ir::Body& body);

/// Carries constants, copies, earlier results, and the parts of records, variants and closures to their uses, and folds
/// what it can.
bool propagate_values(const ir::Program& program, const Releases& releases, ir::Body& body);

/// The value of an operation on constants. Nothing if it would fail.
std::optional<ir::Literal> fold_constants(const ir::Program& program, const ir::Statement& statement,
                                          ir::TypeId result);

/// Removes unreachable statements, needless jumps and blocks, and nesting under a branch whose other arms jump away.
void simplify_flow(ir::Body& body);

/// Where each way into a branch has just made the value that it tests, jumps straight to the right arm.
bool thread_jumps(const ir::Program& program, ir::Body& body);

/// Gives each field of a small record a local of its own, where that saves building the record.
bool split_records(const ir::Program& program, ir::Body& body);

/// Removes pure statements whose targets are never read.
void remove_dead_code(const ir::Program& program, ir::Body& body);

/// Removes temporaries that only carry a value from one statement to one other.
void forward_temporaries(const ir::Program& program, const Releases& releases, ir::Body& body);

/// Moves pure statements out of the loops that do not change their operands.
void hoist_invariants(const ir::Program& program, ir::Body& body);

/// Empties a place that is copied and then replaced or forgotten, so that the copy can be changed without being made.
void take_values(ir::Program& program, const Releases& releases);

/// Renumbers locals, leaving out those that nothing mentions.
void remove_unused_locals(ir::Body& body);

/// Renumbers functions and statics, leaving out those that the entry points and initialisers never reach.
void remove_unused_functions(ir::Program& program);

/// The literal that a constant's initialiser returns, if it does nothing else.
const ir::Constant* literal_of(const ir::Program& program, ir::StaticId global);

/// Starts each entry with a `provider_require` for every hosted operation that it reaches, so that whether a program
/// is refused for lack of a host does not depend on what the other passes remove.
void keep_required_hosts(ir::Program& program);

}  // namespace incan::optimize
