#pragma once

#include "compiler/ir/builder.hpp"
#include "compiler/ir/walk.hpp"

// What several passes need to know about statements and locals.
namespace incan::optimize {

/// Each local that the statement changes in place: the root of a lent operand, or of a target with a path.
template <class Visit>
void for_each_changed(const ir::Statement& statement, Visit&& visit) {
  ir::for_each_read(statement, [&](const ir::Read& read) {
    if (read.ownership == ir::Ownership::MutBorrow && read.place.local) visit(read.place.local);
  });
  if (statement.target && statement.target->local && !statement.target->path.empty()) visit(statement.target->local);
}

/// The local that the statement writes whole, if any.
inline ir::LocalId defined_by(const ir::Statement& statement) {
  return statement.target && statement.target->is_local() ? statement.target->local : ir::LocalId();
}

/// Each local that the block writes, whole or in part, at any depth.
template <class Visit>
void for_each_written(const ir::Block& block, Visit&& visit) {
  ir::for_each_statement(block, [&](const ir::Statement& statement) {
    for_each_changed(statement, visit);
    if (ir::LocalId defined = defined_by(statement)) visit(defined);
  });
}

/// Each mention of a local other than as the whole target.
template <class Visit>
void for_each_use(const ir::Statement& statement, Visit&& visit) {
  const ir::LocalId* defined = defined_by(statement) ? &statement.target->local : nullptr;
  ir::for_each_local(statement, [&](const ir::LocalId& local) {
    if (&local != defined) visit(local);
  });
}

struct Usage {
  uint32_t writes = 0;  ///< Whole or in part. A parameter has one from the start.
  uint32_t uses = 0;
};
/// By the index of each local.
std::vector<Usage> count_usage(const ir::Body& body);

/// The number of statements, at any depth.
size_t size_of(const ir::Block& block);

/// Whether the statement does nothing but give its target a value: it cannot fail, jump, or change anything else.
bool is_pure(const ir::Program& program, const ir::Body& body, const ir::Statement& statement);

bool reads_can_fail(const ir::Statement& statement);
bool has_only_fields(const ir::Place& place);
inline bool is_lent_parameter(const ir::Body& body, ir::LocalId local) {
  return body[local].passing == ir::Passing::Lent;
}

ir::LocalId add_local(ir::Body& body, ir::TypeId type, std::string name = {});

// New statements, which take their span and inlined call from `origin`.
ir::Statement make(const ir::Statement& origin, ir::Op op, uint32_t index = 0);
ir::Statement make_copy(const ir::Statement& origin, ir::LocalId target, ir::Operand value);
ir::Statement make_block(const ir::Statement& origin, uint32_t label, ir::Block inside);

void append(ir::Block& block, ir::Block more);

}  // namespace incan::optimize
