#pragma once

#include <map>
#include <vector>

#include "vm/interpreter/machine.hpp"

namespace incan::vm {

struct RegisterPlan {
  const Layout* layout = nullptr;
  Offset slot = -1;
  bool by_address = false;
  uint32_t reads = 0;
  uint32_t writes = 0;

  bool is_temporary() const { return reads == 1 && writes == 1; }
};

/// A frame holds the arguments, scratch space, the registers, and last the link and arguments of its next callee. A
/// temporary is computed straight into the argument, field or variable that it is bound for, wherever that is safe.
/// A generator's frame has no link and ends with its scratch space, so that what goes unused can be cut off.
struct FramePlan {
  std::vector<RegisterPlan> registers;
  /// For each instruction, how many jumps lead to it.
  std::vector<uint32_t> jumps_to;
  /// By position: where a list or box has its contents gathered, if that is not scratch space.
  std::map<uint32_t, Offset> gathering;
  Offset scratch = 0;
  Offset unused_result_bytes = 0;  ///< The most that a result which nothing wants takes beyond the scratch in use.
  Offset outgoing = 0;
  Offset size = 0;

  const RegisterPlan& operator[](incnsem::Register id) const { return registers[id.index]; }
};

FramePlan plan_frame(Machine& machine, const Routine& routine);

/// Whether the target is a whole register with no old value to release.
bool is_plain_target(const incnsem::Function& function, const incnsem::Place& target);
const Layout& layout_of(const Machine& machine, const incnsem::Function& function, const incnsem::Operand& operand);
/// Where each operand of MakeRecord, MakeVariant, MakeList or MakeClosure lies among the new value's contents.
Offset content_offset(Machine& machine, const Layout& made, const incnsem::Instruction& instruction, size_t operand);
/// Of what Call, CallValue or CallCatching calls.
Signature signature_of(Machine& machine, const incnsem::Function& caller, const incnsem::Instruction& call);

}  // namespace incan::vm
