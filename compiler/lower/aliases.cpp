#include "compiler/lower/aliases.hpp"

#include "compiler/ir/builder.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::lower {
namespace {

bool changes(const ir::Statement& statement, ir::LocalId local) {
  bool found = statement.target && statement.target->local == local;
  ir::for_each_read(statement, [&](const ir::Read& read) {
    found |= read.ownership == ir::Ownership::MutBorrow && read.place.local == local;
  });
  return found;
}

ir::Statement choose(const LiveAlias& alias, ir::Block if_shared, ir::Block if_own) {
  Span span = if_shared.back().span;
  return {.op = ir::Op::If,
          .operands = {ir::Read{ir::place_of(alias.is_shared), ir::Ownership::Borrow, span}},
          .blocks = {std::move(if_shared), std::move(if_own)},
          .span = span};
}

ir::Statement load(const LiveAlias& alias, ir::Place source, Span span) {
  return {.target = ir::place_of(alias.stand_in), .operands = {ir::read(std::move(source), span)}, .span = span};
}

/// Under its own name, the static may now overlap what the statement lends. Such operands get the stand-in, and the
/// result tells whether any did.
bool separate(ir::Statement& statement, const LiveAlias& alias) {
  bool found = false;
  ir::for_each_read(statement, [&](const ir::Read& lent) {
    if (lent.ownership != ir::Ownership::MutBorrow || lent.place.global != alias.shared) return;
    ir::for_each_read(statement, [&](ir::Read& other) {
      if (&other == &lent || !ir::may_overlap(other.place, lent.place)) return;
      other.place = {alias.stand_in, {}, other.place.path};
      found = true;
    });
  });
  return found;
}

/// A copy of the statement for each way in which the aliases that it changes can stand.
ir::Statement split(ir::Statement statement, std::span<const LiveAlias> aliases) {
  for (size_t i = 0; i < aliases.size(); ++i) {
    const LiveAlias& alias = aliases[i];
    if (!changes(statement, alias.stand_in)) continue;
    auto rooted_in = [&](const ir::Place& root) {
      ir::Statement copy = statement;
      ir::for_each_place(copy, [&](ir::Place& place) {
        if (place.local == alias.stand_in) place = {root.local, root.global, place.path};
      });
      ir::Block block;
      if (separate(copy, alias)) block.push_back(load(alias, root, copy.span));
      block.push_back(split(std::move(copy), aliases.subspan(i + 1)));
      return block;
    };
    return choose(alias, rooted_in(ir::place_of(alias.shared)), rooted_in(ir::place_of(alias.own)));
  }
  return statement;
}

}  // namespace

void resolve_aliases(ir::Block& block, std::span<const LiveAlias> aliases) {
  if (aliases.empty()) return;
  for (ir::Statement& statement : std::exchange(block, {})) {
    for (ir::Block& nested : statement.blocks) resolve_aliases(nested, aliases);
    for (const LiveAlias& alias : aliases) {
      if (!ir::mentions(statement, alias.stand_in) || changes(statement, alias.stand_in)) continue;
      block.push_back(choose(alias, {load(alias, ir::place_of(alias.shared), statement.span)},
                             {load(alias, ir::place_of(alias.own), statement.span)}));
    }
    block.push_back(split(std::move(statement), aliases));
  }
}

}  // namespace incan::lower
