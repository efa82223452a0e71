#pragma once

#include "incnsem/bytecode.hpp"

namespace incan::incnsem {

/// Replaces each id in the function that points into its module's tables by what `map` gives for it. `map` takes a
/// TypeId, ConstantId, FunctionId, StaticId or SourceId.
template <class Map>
void map_references(Function& function, Map&& map) {
  const auto map_if_set = [&](auto& id) {
    if (id) id = map(id);
  };
  for (TypeId& type : function.registers) type = map(type);
  function.result = map(function.result);
  for (InlinedFrame& frame : function.inlined) map_if_set(frame.call.source);
  for (Instruction& instruction : function.code) {
    if (info_of(instruction.opcode).index == IndexForm::Function) {
      instruction.index = map(FunctionId(instruction.index)).index;
    }
    map_if_set(instruction.location.source);
    map_if_set(instruction.target.global);
    for (Operand& operand : instruction.operands) {
      map_if_set(operand.constant);
      map_if_set(operand.place.global);
    }
  }
}

}  // namespace incan::incnsem
