#include "compiler/optimize/optimize.hpp"

#include "compiler/optimize/dependencies.hpp"
#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

/// A chain of iterator adapters takes a round for each link. Most functions need one.
constexpr int kMostRounds = 16;

bool clean_up(const ir::Program& program, const Releases& releases, ir::Body& body) {
  simplify_flow(body);
  bool progress = propagate_values(program, releases, body);
  if (progress) simplify_flow(body);
  remove_dead_code(program, body);
  forward_temporaries(program, releases, body);
  return progress;
}

void optimize_body(const ir::Program& program, const Sizes& sizes, const Releases& releases, ir::Body& body) {
  releases.remove_needless_drops(body, body.statements);
  for (int round = 1;; ++round) {
    bool progress = inline_calls(program, sizes, body);
    progress |= clean_up(program, releases, body);
    if (round == kMostRounds) break;
    // Each of these wants a clean body, and leaves one that is not.
    progress |= thread_jumps(program, body) || fuse_generators(program, sizes, body) || split_records(program, body);
    if (!progress) break;
  }
  hoist_invariants(program, body);
  remove_unused_locals(body);
  ir::for_each_statement(body.statements, ir::reset_ownership);
}

}  // namespace

void optimize(ir::Program& program) {
  keep_required_hosts(program);
  Releases releases(program);
  Sizes sizes(program.functions.size());
  for (ir::FunctionId id : dependencies_first(program)) {
    if (program.functions[id].imported) continue;  // Without a size, it is never inlined or fused.
    ir::Body& body = program.functions[id].body;
    optimize_body(program, sizes, releases, body);
    if (!releases.matters_in(body)) sizes[id.index] = size_of(body.statements);
  }
  remove_unused_functions(program);
  take_values(program, releases);
}

}  // namespace incan::optimize
