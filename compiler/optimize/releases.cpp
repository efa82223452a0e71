#include "compiler/optimize/releases.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"

namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::TypeId;

/// For each type, those whose values can directly hold one of it.
std::vector<std::vector<TypeId>> find_holders(const ir::Program& program) {
  std::vector<std::vector<TypeId>> holders(program.types.size());
  for (TypeId id(0); id.index < holders.size(); ++id.index) {
    const incnsem::Type& type = program.types[id];
    if (type.kind == TypeKind::List || type.kind == TypeKind::Dict) {
      for (TypeId argument : type.arguments) holders[argument.index].push_back(id);
    }
    for (const incnsem::Fields& fields : program.types.variants(id)) {
      for (TypeId field : fields) holders[field.index].push_back(id);
    }
  }
  for (const ir::Function& function : program.functions) {
    const ir::Body& body = function.body;
    if (body.kind == ir::BodyKind::Generator) {
      for (const ir::Local& local : body.locals) holders[local.type.index].push_back(body.result);
    }
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      if (statement.op != ir::Op::MakeClosure) return;
      for (const ir::Operand& capture : statement.operands) {
        holders[type_of(program, body, capture).index].push_back(body[statement.target->local].type);
      }
    });
  }
  return holders;
}

}  // namespace

Releases::Releases(const ir::Program& program) : matters_(program.types.size()) {
  // Nothing is known of what the generators and closures of another package hold.
  bool is_open = !program.exports.empty() || std::ranges::any_of(program.functions, &ir::Function::imported);
  std::vector<TypeId> pending;
  for (TypeId id(0); id.index < matters_.size(); ++id.index) {
    TypeKind kind = program.types[id].kind;
    if (kind == TypeKind::Cell || (is_open && (kind == TypeKind::Generator || kind == TypeKind::Function)))
      pending.push_back(id);
  }
  if (pending.empty()) return;
  std::vector<std::vector<TypeId>> holders = find_holders(program);
  while (!pending.empty()) {
    uint32_t index = pending.back().index;
    pending.pop_back();
    if (!matters_[index]) pending.insert(pending.end(), holders[index].begin(), holders[index].end());
    matters_[index] = true;
  }
}

bool Releases::matters_in(const ir::Body& body) const {
  return std::ranges::any_of(body.locals, [&](const ir::Local& local) { return matters_[local.type.index]; });
}

void Releases::remove_needless_drops(const ir::Body& body, ir::Block& block) const {
  std::erase_if(block, [&](const ir::Statement& statement) {
    return statement.op == ir::Op::Drop && !matters(body, ir::local_of(statement.operands[0]));
  });
  for (ir::Statement& statement : block) {
    for (ir::Block& nested : statement.blocks) remove_needless_drops(body, nested);
  }
}

}  // namespace incan::optimize
