#pragma once

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/rules/body_map.hpp"

// The passes, each in the file that its comment names. They share no state.
namespace incan::rules {

// Over one body.

/// mutation.cpp: only what is mutable may be changed.
void check_mutation(const BodyMap& map, Diagnostics& diagnostics);
/// holding.cpp: a marked parameter is not kept under another name or in another value.
void check_holding(const BodyMap& map, Diagnostics& diagnostics);
/// consumption.cpp: a consumed iterator or task is not used again.
void check_consumption(const BodyMap& map, Diagnostics& diagnostics);
/// exhaustiveness.cpp: every `match` has an arm for every value.
void check_exhaustiveness(const BodyMap& map, Diagnostics& diagnostics);
/// tasks.cpp: only an async body suspends, and tasks and their handles are not copied or lent out.
void check_tasks(const BodyMap& map, Diagnostics& diagnostics);
/// unreachable.cpp: warns of code after `return`.
void check_reachability(const BodyMap& map, Diagnostics& diagnostics);

// Over all the user's bodies.

using Bodies = std::vector<BodyMap>;
class Changes;

/// marked_arguments.cpp: what a call changes is something that the caller may change.
void check_marked_arguments(const Bodies& bodies, const Changes& changes, Diagnostics& diagnostics);
/// overlaps.cpp: a call does not change one place through two `mut` arguments. It adds nodes to the bodies, so it comes
/// last.
void separate_marked_arguments(const Bodies& bodies, const Changes& changes, Diagnostics& diagnostics);
/// captures.cpp: a closure that captures goes only where it is called or keeps its own type.
void check_captures(const Bodies& bodies, Diagnostics& diagnostics);
/// initialization.cpp: consts have no cycles, and statics reach only earlier ones.
void check_initialization(sem::Program& program, const Bodies& bodies, Diagnostics& diagnostics);
/// inferred_bounds.cpp: each type argument supports what the generic body does with it.
void check_inferred_bounds(const Bodies& bodies, Diagnostics& diagnostics);
/// well_formed.cpp: keys are hashable, and the arguments of a generic type meet its bounds.
void check_well_formed_types(sem::Program& program, const Bodies& bodies, Diagnostics& diagnostics);

// Over declarations.

/// conformance.cpp: a type has what its traits ask for, and no two methods that a call could not tell apart.
void check_conformance(sem::Program& program, sem::DeclId decl, Diagnostics& diagnostics);
/// tasks.cpp: only the standard library's types are `Awaitable`.
void check_awaitable_adoption(sem::Program& program, sem::DeclId decl, Diagnostics& diagnostics);
/// derives.cpp: the fields support each derive, written or automatic.
void check_derives(sem::Program& program, sem::DeclId decl, Diagnostics& diagnostics);
/// declarations.cpp: raw values are unique, no type contains itself, and `main` can be run.
void check_declarations(sem::Program& program, Diagnostics& diagnostics);

}  // namespace incan::rules
