#pragma once

#include <vector>

#include "compiler/emit/assembler.hpp"
#include "compiler/emit/liveness.hpp"
#include "compiler/emit/module_tables.hpp"

namespace incan::emit {

/// Writes the instruction for a statement, with whatever copies and drops the bytecode's ownership rules need around
/// it. It follows which owning registers are full, but knows nothing of nested blocks.
class InstructionWriter {
 public:
  using Label = Assembler::Label;

  /// Adds registers to `function`, whose first ones are the body's locals.
  InstructionWriter(const ir::Program& program, const ir::Body& body, const Liveness& liveness, ModuleTables& tables,
                    incnsem::Function& function, Assembler& code);

  /// The owning registers that are full. Where paths meet, the caller sets it.
  IndexSet held;

  /// Attributes the instructions that follow to this statement.
  void start(const ir::Statement& statement);
  void add(incnsem::Instruction instruction);
  void jump(Label label) { add({.opcode = incnsem::Opcode::Jump, .jumps = {label}}); }
  /// Drops whatever is held and not in `live`, latest register first.
  void keep_only(const IndexSet& live);

  /// Gives what is held where the instruction jumps.
  IndexSet write(const ir::Statement& statement, incnsem::Opcode opcode, std::vector<Label> jumps = {});
  void write_return(const ir::Statement& statement);

  incnsem::Operand operand(const ir::Operand& operand);
  /// Evaluates an operand into a new register.
  incnsem::Place save(const ir::Operand& operand);

 private:
  incnsem::Place new_register(ir::TypeId type);
  incnsem::Operand take(const incnsem::Place& temporary);
  void assign(incnsem::Place target, incnsem::Operand value);
  void note_written(const incnsem::Place& target);
  std::vector<incnsem::Operand> operands_of(const ir::Statement& statement);
  bool clones_from_dying_local(const ir::Statement& statement, const ir::Read& read) const;
  bool can_write_directly(const ir::Statement& statement, const ir::Place& target) const;
  ir::TypeId discarded_type(const ir::Statement& statement);

  const ir::Program& program_;
  const ir::Body& body_;
  const Liveness& liveness_;
  ModuleTables& tables_;
  incnsem::Function& function_;
  Assembler& code_;
  incnsem::Location location_;
  incnsem::InlinedId inlined_;
};

}  // namespace incan::emit
