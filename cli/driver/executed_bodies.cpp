#include "cli/driver/executed_bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "compiler/ir/walk.hpp"

namespace incan::driver {
namespace {

constexpr bool is_stored_as(ir::Ownership ownership, std::string_view name) {
  return incnsem::BodyFacts::kOwnershipNames[static_cast<size_t>(ownership)] == name;
}
static_assert(is_stored_as(ir::Ownership::Copy, "copy") && is_stored_as(ir::Ownership::Move, "move") &&
              is_stored_as(ir::Ownership::Clone, "clone") && is_stored_as(ir::Ownership::Borrow, "borrow") &&
              is_stored_as(ir::Ownership::MutBorrow, "mut_borrow"));

bool can_fail(const ir::Statement& statement) {
  bool indexes = false;
  ir::for_each_place(statement, [&](const ir::Place& place) {
    indexes |=
        std::ranges::any_of(place.path, [](const ir::Step& step) { return step.kind == ir::Step::Kind::Element; });
  });
  switch (statement.op) {
    case ir::Op::Add:
    case ir::Op::Subtract:
    case ir::Op::Multiply:
    case ir::Op::Divide:
    case ir::Op::FloorDivide:
    case ir::Op::Modulo:
    case ir::Op::Power:
    case ir::Op::ShiftLeft:
    case ir::Op::ShiftRight:
    case ir::Op::Negate:
    case ir::Op::Fail: return true;
    case ir::Op::Intrinsic:
      return indexes ||
             incnsem::effect_of(static_cast<incnsem::Intrinsic>(statement.index)) == incnsem::IntrinsicEffect::Fails;
    default: return indexes;
  }
}

/// `host`, and the functions that it reaches through calls which its optimised body has inlined.
std::vector<ir::FunctionId> with_inlined(const ir::Program& analysed, ir::FunctionId host, const ir::Body& optimised) {
  std::set<std::string_view> inlined;
  for (const ir::InlinedCall& call : optimised.inlined) inlined.insert(call.name);
  std::vector reached{host};
  std::set seen{host};
  for (size_t next = 0; next < reached.size(); ++next) {
    ir::for_each_statement(analysed.functions[reached[next]].body.statements, [&](const ir::Statement& statement) {
      if (!ir::names_function(statement.op)) return;
      const ir::FunctionId callee(statement.index);
      if (inlined.contains(analysed.functions[callee].body.name) && seen.insert(callee).second)
        reached.push_back(callee);
    });
  }
  return reached;
}

/// The optimiser renumbers functions; the emitter does not.
std::unordered_map<std::string_view, ir::FunctionId> by_identity(const ir::Program& analysed) {
  std::unordered_map<std::string_view, ir::FunctionId> originals;
  for (size_t index = 0; index < analysed.functions.size(); ++index) {
    originals.emplace(analysed.functions[ir::FunctionId(index)].identity, index);
  }
  return originals;
}

std::vector<incnsem::BodyFacts::Read> ownership_reads(const ir::Program& program,
                                                      std::span<const ir::FunctionId> bodies) {
  std::vector<incnsem::BodyFacts::Read> reads;
  // One read in the source can stand in several statements, and in each instance of a generic function.
  std::set<std::pair<Span, ir::Ownership>> seen;
  for (const ir::FunctionId id : bodies) {
    const ir::Body& body = program.functions[id].body;
    if (body.hidden) continue;
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      ir::for_each_read(statement, [&](const ir::Read& read) {
        if (!read.span.file || !seen.emplace(read.span, read.ownership).second) return;
        reads.push_back({read.span.start, read.span.end, static_cast<uint8_t>(read.ownership)});
      });
    });
  }
  return reads;
}

std::vector<std::string> runtime_requirements(const ir::Program& program, std::span<const ir::FunctionId> bodies) {
  std::vector<std::string> requirements;
  const auto require = [&](std::string_view name) {
    if (std::ranges::find(requirements, name) == requirements.end()) requirements.emplace_back(name);
  };
  for (const ir::FunctionId id : bodies) {
    const ir::Body& body = program.functions[id].body;
    const auto is_managed = [&](const ir::Local& local) { return program.types.is_managed(local.type); };
    if (std::ranges::any_of(body.locals, is_managed)) require("allocator");
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      if (can_fail(statement)) require("panic_strategy");
      if (statement.op != ir::Op::Intrinsic) return;
      const auto intrinsic = static_cast<incnsem::Intrinsic>(statement.index);
      if (incnsem::effect_of(intrinsic) == incnsem::IntrinsicEffect::Effect) require("hosted_std");
      require(fmt::format("runtime_helper({})", incnsem::name_of(intrinsic)));
    });
  }
  return requirements;
}

}  // namespace

std::vector<std::vector<ir::FunctionId>> bodies_behind(const ir::Program& analysed, const ir::Program& optimised) {
  const auto originals = by_identity(analysed);
  std::vector<std::vector<ir::FunctionId>> bodies;
  for (const ir::Function& function : optimised.functions) {
    const auto original = originals.find(function.identity);
    bodies.emplace_back();
    if (original != originals.end()) bodies.back() = with_inlined(analysed, original->second, function.body);
  }
  return bodies;
}

std::vector<ir::FunctionId> executed_bodies(const ir::Program& analysed, const ir::Program& optimised,
                                            std::span<const incnsem::FunctionId> executed) {
  const auto originals = by_identity(analysed);
  std::vector<ir::FunctionId> bodies;
  std::set<ir::FunctionId> listed;
  for (const incnsem::FunctionId id : executed) {
    if (id.index >= optimised.functions.size()) continue;  // It came from a package.
    const ir::Function& function = optimised.functions[ir::FunctionId(id.index)];
    const auto original = originals.find(function.identity);
    if (original == originals.end()) continue;
    for (const ir::FunctionId body : with_inlined(analysed, original->second, function.body)) {
      if (listed.insert(body).second) bodies.push_back(body);
    }
  }
  return bodies;
}

incnsem::BodyFacts facts_of(const ir::Program& program, std::span<const ir::FunctionId> bodies) {
  return {ownership_reads(program, bodies), runtime_requirements(program, bodies)};
}

}  // namespace incan::driver
