#include "vm/interpreter/routine.hpp"

#include <algorithm>

#include "incnsem/verifier.hpp"
#include "vm/values/store.hpp"

namespace incan::vm {
namespace {

/// A larger Borrowed argument is passed by its address.
constexpr Offset kMaxBorrowedByValue = 3 * kWord;
constexpr Offset kMaxArgumentBytes = 64 << 20;

void place(Parameter& parameter, Offset& end) {
  parameter.offset = end;
  end += parameter.size();
  if (end > kMaxArgumentBytes) raise_out_of_memory();
}

}  // namespace

Signature Signature::of_function(const Store& store, const incnsem::Function& function) {
  Signature signature;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    Parameter parameter{&store.layout(function.registers[index]), function.parameters[index]};
    if (index >= function.capture_count) {
      parameter.by_address = parameter.passing == Passing::Lent ||
                             (parameter.passing == Passing::Borrowed && parameter.layout->size > kMaxBorrowedByValue);
      place(parameter, signature.argument_bytes);
    }
    signature.parameters.push_back(parameter);
  }
  Offset end = signature.argument_bytes;
  for (size_t index = 0; index < function.capture_count; ++index) place(signature.parameters[index], end);
  signature.capture_bytes = end - signature.argument_bytes;
  return signature;
}

Signature Signature::of_function_type(const Store& store, const incnsem::Type& type) {
  Signature signature;
  for (size_t index = 0; index + 1 < type.arguments.size(); ++index) {
    const bool lent = index < type.lent.size() && type.lent[index];
    signature.parameters.push_back(
        {&store.layout(type.arguments[index]), lent ? Passing::Lent : Passing::Owned, 0, lent});
    place(signature.parameters.back(), signature.argument_bytes);
  }
  return signature;
}

Routine::Routine(const Store& store, const incnsem::Module& module, incnsem::FunctionId id)
    : signature(Signature::of_function(store, module.functions[id.index])),
      module(module),
      function(module.functions[id.index]),
      id(id) {
  for (size_t index = 0; index < function.capture_count; ++index) {
    const Parameter& capture = signature.parameters[index];
    captures.add(*capture.layout, capture.offset - signature.argument_bytes);
  }
}

const Shape& Routine::held(uint32_t position, bool transferred) {
  const auto [found, is_new] = held_.try_emplace({position, transferred}, kept);
  if (!is_new) return found->second;
  for (const incnsem::Register owner : incnsem::held_registers(module, id, position)) {
    const bool moved = transferred && std::ranges::any_of(function.code[position].operands, [&](const auto& operand) {
                         return operand.mode == incnsem::Mode::Move && operand.place.local == owner;
                       });
    if (!moved) found->second.add(*registers[owner.index].layout, registers[owner.index].offset);
  }
  return found->second;
}

const Shape& Routine::held_while_suspended(const Op* resume) {
  if (resume == finish) return nothing_;
  return resume == body ? held(0, false) : held(site_of(resume - 1).position, true);
}

}  // namespace incan::vm
