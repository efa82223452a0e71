#include "compiler/optimize/releases.hpp"

#include <algorithm>

#include "compiler/ir/holders.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::TypeId;

/// With the generators and closures, which hold their locals and captures.
ir::Holders find_holders(const ir::Program& program) {
  ir::Holders holders = ir::holders_of(program.types);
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
  if (!pending.empty()) matters_ = ir::with_holders(find_holders(program), std::move(pending));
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
