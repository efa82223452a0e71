#pragma once

#include "vm/interpreter/cursor.hpp"
#include "vm/values/strings.hpp"

// The steps that take strings apart and compare them.
namespace incan::vm {

/// Gives the shared string of an ASCII character.
template <bool kByByte>
struct TakesScalar {
  INCAN_INLINE static Flow run(auto& in) {
    const auto* text = in.template b<String*>();
    const auto index = in.template c<uint64_t>();
    if (index >= text->size || !(kByByte ? static_cast<unsigned char>(text->data()[index]) < 0x80 : text->is_ascii()))
      return Flow::Slow;
    String* shared = in.machine->store.character(text->data()[index]);
    return shared == nullptr ? Flow::Slow : in.put(retained(shared));
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    op->constant<Native>()(*op, frame, machine);
    return op + 1;
  }
};
INCAN_STEP_IS(ScalarAt, TakesScalar<false>);
INCAN_STEP_IS(ScalarAtByte, TakesScalar<true>);

/// Takes the slow path only for two strings that are longer than a word, and alike that far.
template <bool kLess>
struct TextTest {
  INCAN_INLINE static Flow run(auto& in) {
    const auto* left = in.template b<String*>();
    const auto* right = in.template c<String*>();
    if (left == right) return in.jump_if(!kLess == in.op->e);
    const Word first = strings::leading_word(left);
    const Word second = strings::leading_word(right);
    if (first != second) return in.jump_if((kLess && first < second) == in.op->e);
    if (left->size > kWord && right->size > kWord) return Flow::Slow;
    return in.jump_if((kLess ? left->size < right->size : left->size == right->size) == in.op->e);
  }
  static const Op* slow(const Op* op, Address frame, Machine&) {
    const std::string_view left = at<String*>(frame, op->b)->view();
    const std::string_view right = at<String*>(frame, op->c)->view();
    return (kLess ? left < right : left == right) == op->e ? op->jump : op + 1;
  }
};
INCAN_STEP_IS(IfTextEqual, TextTest<false>);
INCAN_STEP_IS(IfTextLess, TextTest<true>);

}  // namespace incan::vm
