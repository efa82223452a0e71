#pragma once

#include <vector>

#include "receipts/support/id.hpp"
#include "vm/interpreter/routine.hpp"

namespace incan::vm {

using Label = Id<struct LabelTag>;

/// An op that has no handler and no jump address yet.
struct Draft {
  Step step;
  Op op;
  Label target;
  Site site;
  uint32_t table = 0;  ///< Of a Switch.
};

/// Collects a routine's ops. When they are complete it shortens their jumps and gives them their handlers, pairing
/// neighbours wherever a superinstruction exists.
class Assembler {
 public:
  /// The first labels stand for the positions of the routine's instructions.
  explicit Assembler(Routine& routine);

  Label new_label();
  void bind(Label label);
  /// The ops that follow belong to this instruction.
  void start_instruction(uint32_t position);
  /// From here on, the instruction owns the value in this slot, and a failure must release it.
  void stage(Offset slot, const Layout& layout);

  Draft& emit(Step step, const Op& op, Label target = {});
  void emit_native(Native native, Op op);
  void emit_switch(Offset tag, std::vector<Label> targets);
  void move(Offset to, Offset from, Offset bytes = kWord);
  /// The last op, unless something may jump to just after it.
  Draft* last();

  void finish();
  const Op* op_at(Label label) const { return &routine_.code[labels_[label.index]]; }

 private:
  void move_word(Offset to, Offset from);
  uint32_t destination(Label label) const;
  void replace_jumps();
  void choose_handlers();

  Routine& routine_;
  std::vector<Draft> drafts_;
  std::vector<uint32_t> labels_;
  std::vector<std::vector<Label>> tables_;
  size_t last_bound_ = 0;
  Site site_;
};

/// The test that jumps exactly when this one does not.
Draft inverted(Draft test);

}  // namespace incan::vm
