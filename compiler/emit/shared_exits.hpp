#pragma once

#include <map>
#include <optional>

#include "compiler/emit/instruction_writer.hpp"

namespace incan::emit {

/// The registers that are dead in a block, if it is a plain return and they are too many to drop first; else none.
std::vector<uint32_t> left_to_return(const ir::Block& block, const IndexSet& held, const IndexSet& live);

/// The early returns of a function that holds many values. Dropping them all at each return would take code quadratic
/// in the function's length, so such returns jump into one tree of drops, whose root returns.
class SharedExits {
 public:
  SharedExits(const ir::Body& body, incnsem::Function& function, InstructionWriter& writer, Assembler& code)
      : body_(body), function_(function), writer_(writer), code_(code) {}

  /// If the block is such a return, takes over the registers that are dead in it, and gives the label that drops them.
  std::optional<Assembler::Label> claim(const ir::Block& block, const IndexSet& live);
  /// Writes the block's last statement.
  void leave(const ir::Statement& return_statement, Assembler::Label exit);
  /// Comes after the rest of the function.
  void emit();

 private:
  using Label = Assembler::Label;

  incnsem::Operand take(const incnsem::Place& place) const;

  const ir::Body& body_;
  incnsem::Function& function_;
  InstructionWriter& writer_;
  Assembler& code_;
  incnsem::Place result_;
  bool result_is_owned_ = false;
  Label root_ = 0;
  /// By the label that follows a drop, and the register that it drops.
  std::map<std::pair<Label, uint32_t>, Label> drops_;
};

}  // namespace incan::emit
