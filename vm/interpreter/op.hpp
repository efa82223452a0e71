#pragma once

#include <cstdint>
#include <string_view>

#include "vm/values/objects.hpp"

// Threaded code. Each op performs one step, on operands that are byte offsets into the frame.
//
// The steps, with what the pairing of neighbours needs to know: the kind of number that a step works on, the operands
// that it may take straight from the step before, whether it writes a word to `a`, and where it may stand in a pair.
// `place` is the word at `b` when `e` is negative, and otherwise the word `e` bytes past the address in `b`.
// clang-format off
#define INCAN_STEPS(X)                                                                                                 \
  X(Move,                 Any,   "b",  Writes, Both)    /* a = b */                                                    \
  X(Move2,                Any,   "",   Writes, Both)    /* c = d; a = b */                                             \
  X(Move3,                Any,   "",   Quiet,  Both)    /* e = f; c = d; a = b */                                      \
  X(MoveWords,            Any,   "",   Quiet,  Alone)   /* c bytes */                                                  \
  X(Const,                Any,   "",   Writes, Both)    /* a = k */                                                    \
  X(Share,                Int,   "",   Quiet,  Both)    /* a = k, an object, retained */                               \
  X(AddressOf,            Any,   "",   Quiet,  Alone)   /* a = the address of place */                                 \
  X(Load,                 Any,   "b",  Writes, Both)    /* a = b[e] */                                                 \
  X(LoadByte,             Int,   "",   Writes, Alone)                                                                  \
  X(LoadHalf,             Int,   "",   Writes, Alone)                                                                  \
  X(LoadWords,            Any,   "b",  Quiet,  Both)    /* c bytes */                                                  \
  X(Store,                Any,   "a",  Quiet,  Both)    /* b[e] = a */                                                 \
  X(StoreByte,            Int,   "",   Quiet,  Alone)                                                                  \
  X(StoreWords,           Any,   "",   Quiet,  Alone)   /* c bytes */                                                  \
  X(Retain,               Int,   "b",  Quiet,  Both)                                                                   \
  X(Release,              Int,   "",   Quiet,  Both)                                                                   \
  X(RetainTagged,         Int,   "",   Quiet,  Alone)   /* retains word c if k has the bit that tag b numbers */       \
  X(ReleaseTagged,        Int,   "",   Quiet,  Alone)                                                                  \
  X(UniqueBox,            Int,   "",   Writes, Alone)   /* a = the box in place, made unique */                        \
  X(CheckVariant,         Int,   "",   Quiet,  Alone)   /* fails unless place is k */                                  \
  /* Item c of the collection in place, with stride f, and d bytes from its header to the first item's field. */       \
  /* A `Via` step has the place behind an address. A step that writes makes the collection unique. */                  \
  X(ItemAddress,          Any,   "",   Writes, Both)                                                                   \
  X(ItemAddressVia,       Any,   "",   Writes, Both)                                                                   \
  X(UniqueItemAddress,    Any,   "",   Writes, First)                                                                  \
  X(UniqueItemAddressVia, Any,   "",   Writes, First)                                                                  \
  X(LoadItem,             Any,   "c",  Writes, Both)                                                                   \
  X(LoadItemVia,          Any,   "b",  Writes, Both)                                                                   \
  X(LoadByteItem,         Int,   "",   Writes, First)                                                                  \
  X(LoadByteItemVia,      Int,   "",   Writes, First)                                                                  \
  X(StoreItem,            Any,   "a",  Quiet,  Both)    /* the item = a */                                             \
  X(StoreItemVia,         Any,   "a",  Quiet,  Both)                                                                   \
  X(StoreByteItem,        Int,   "",   Quiet,  First)                                                                  \
  X(StoreByteItemVia,     Int,   "",   Quiet,  First)                                                                  \
  X(FillItem,             Int,   "",   Quiet,  First)   /* the item = k */                                             \
  X(FillItemVia,          Int,   "",   Quiet,  First)                                                                  \
  X(FillByteItem,         Int,   "",   Quiet,  First)                                                                  \
  X(FillByteItemVia,      Int,   "",   Quiet,  First)                                                                  \
  X(Push,                 Any,   "a",  Quiet,  Both)    /* appends the word a to the list in place */                  \
  X(PushByte,             Int,   "",   Quiet,  Alone)                                                                  \
  X(PushWords,            Any,   "",   Quiet,  Alone)   /* f bytes */                                                  \
  X(Pop,                  Any,   "",   Quiet,  Alone)   /* moves the last f bytes of the list in place to a */         \
  X(Swap,                 Int,   "",   Quiet,  First)   /* elements a and c of the list of words in place */           \
  X(ScalarAt,             Int,   "",   Writes, Alone)   /* a = scalar c of the string b, or else the native k */       \
  X(ScalarAtByte,         Int,   "",   Writes, Alone)                                                                  \
  /* a = b op c, or b op k. On a fault, e is the Arithmetic or the NumberFault and f is the TypeKind. */               \
  X(Add,                  Int,   "bc", Writes, Both)                                                                   \
  X(Subtract,             Int,   "bc", Writes, Both)                                                                   \
  X(Multiply,             Int,   "bc", Writes, Both)                                                                   \
  X(FloorDivide,          Int,   "",   Writes, Alone)                                                                  \
  X(Modulo,               Int,   "b",  Writes, Both)                                                                   \
  X(And,                  Int,   "",   Writes, Alone)                                                                  \
  X(Or,                   Int,   "",   Writes, Alone)                                                                  \
  X(Xor,                  Int,   "",   Writes, Alone)                                                                  \
  X(ShiftLeft,            Int,   "",   Writes, Alone)                                                                  \
  X(ShiftRight,           Int,   "",   Writes, Alone)                                                                  \
  X(WrappingAdd,          Int,   "",   Writes, Alone)                                                                  \
  X(WrappingSubtract,     Int,   "",   Writes, Alone)                                                                  \
  X(WrappingMultiply,     Int,   "",   Writes, Alone)                                                                  \
  X(AddK,                 Int,   "b",  Writes, Both)                                                                   \
  X(MultiplyK,            Int,   "b",  Writes, Both)                                                                   \
  X(FloorDivideK,         Int,   "b",  Writes, Both)    /* by c, through its reciprocal k and the shift d */           \
  X(ModuloK,              Int,   "b",  Writes, Both)                                                                   \
  X(AndK,                 Int,   "b",  Writes, Both)                                                                   \
  X(XorK,                 Int,   "",   Writes, Alone)                                                                  \
  X(ShiftLeftK,           Int,   "",   Writes, Alone)                                                                  \
  X(ShiftRightK,          Int,   "b",  Writes, Both)                                                                   \
  X(UnsignedShiftRightK,  Int,   "",   Writes, Alone)                                                                  \
  X(CheckRange,           Int,   "",   Quiet,  Alone)   /* fails unless b - c is from 0 to k */                        \
  X(FloatAdd,             Float, "bc", Writes, Both)                                                                   \
  X(FloatSubtract,        Float, "bc", Writes, Both)                                                                   \
  X(FloatMultiply,        Float, "bc", Writes, Both)                                                                   \
  X(FloatDivide,          Float, "bc", Writes, Both)                                                                   \
  X(FloatAddK,            Float, "b",  Writes, Both)                                                                   \
  X(FloatMultiplyK,       Float, "b",  Writes, Both)                                                                   \
  X(Sqrt,                 Float, "b",  Writes, Both)                                                                   \
  X(IntToFloat,           Float, "",   Writes, First)                                                                  \
  X(FloatToInt,           Float, "",   Writes, Alone)                                                                  \
  X(CheckFinite,          Float, "",   Quiet,  Alone)                                                                  \
  /* Each integer test is beside its opposite. Any other test jumps if it gives e. */                                  \
  X(IfEqual,              Int,   "bc", Quiet,  Both)                                                                   \
  X(IfNotEqual,           Int,   "bc", Quiet,  Both)                                                                   \
  X(IfLess,               Int,   "bc", Quiet,  Both)                                                                   \
  X(IfNotLess,            Int,   "bc", Quiet,  Both)                                                                   \
  X(IfEqualK,             Int,   "b",  Quiet,  Both)                                                                   \
  X(IfNotEqualK,          Int,   "b",  Quiet,  Both)                                                                   \
  X(IfLessK,              Int,   "b",  Quiet,  Both)                                                                   \
  X(IfNotLessK,           Int,   "b",  Quiet,  Both)                                                                   \
  X(IfFloatEqual,         Float, "",   Quiet,  Alone)                                                                  \
  X(IfFloatLess,          Float, "bc", Quiet,  Both)                                                                   \
  X(IfFloatLessEqual,     Float, "",   Quiet,  Alone)                                                                  \
  X(IfFloatLessK,         Float, "b",  Quiet,  Both)                                                                   \
  X(IfFloatGreaterK,      Float, "b",  Quiet,  Both)                                                                   \
  X(IfTextEqual,          Int,   "",   Quiet,  Alone)                                                                  \
  X(IfTextLess,           Int,   "",   Quiet,  Alone)                                                                  \
  X(Jump,                 Any,   "",   Quiet,  Second)                                                                 \
  X(Switch,               Int,   "b",  Quiet,  Second)  /* by b, through the table k */                                \
  X(RangeEnter,           Int,   "",   Quiet,  Alone)   /* a = e; jumps unless it is short of b, in steps of c */      \
  X(RangeNext,            Any,   "",   Quiet,  Second)  /* a += c; jumps while it is short of b */                     \
  X(CountUp,              Any,   "",   Quiet,  Second)  /* a += 1; jumps while it is below b */                        \
  X(CountUpK,             Any,   "",   Quiet,  Second)                                                                 \
  /* The result goes to a, and the arguments wait at c. `Out` steps are those of a generator, whose frame is not */    \
  /* on the stack. */                                                                                                  \
  X(Call,                 Any,   "",   Quiet,  Second)  /* function f, linked to the code k and a frame of e bytes */  \
  X(CallOut,              Any,   "",   Quiet,  Alone)   /* with d bytes of arguments */                                \
  X(CallValue,            Any,   "",   Quiet,  Second)  /* the closure b */                                            \
  X(CallValueOut,         Any,   "",   Quiet,  Alone)                                                                  \
  X(Return0,              Any,   "",   Quiet,  Second)                                                                 \
  X(Return1,              Any,   "b",  Quiet,  Second)                                                                 \
  X(Return2,              Any,   "",   Quiet,  Second)  /* b and c */                                                  \
  X(Return,               Any,   "",   Quiet,  Alone)   /* c bytes */                                                  \
  X(Resume,               Any,   "",   Quiet,  Second)  /* the generator b, which jumps when it is exhausted */        \
  X(ResumeOut,            Any,   "",   Quiet,  Second)                                                                 \
  X(Yield1,               Any,   "b",  Quiet,  Second)                                                                 \
  X(Yield,                Any,   "",   Quiet,  Alone)   /* c bytes */                                                  \
  X(Finish,               Any,   "",   Quiet,  Alone)                                                                  \
  X(Native,               Any,   "",   Quiet,  Alone)   /* calls k */
// clang-format on

namespace incan::vm {

class Machine;

enum class Step : uint8_t {
#define INCAN_ENUMERATOR(name, domain, forwards, result, pairing) name,
  INCAN_STEPS(INCAN_ENUMERATOR)
#undef INCAN_ENUMERATOR
};

struct StepInfo {
  enum Domain : uint8_t { Any, Int, Float };
  enum Result : uint8_t { Quiet, Writes };
  enum Pairing : uint8_t { Alone = 0, First = 1, Second = 2, Both = First | Second };
  Domain domain;
  std::string_view forwards;
  Result result;
  Pairing pairing;
};

inline constexpr StepInfo kSteps[] = {
#define INCAN_INFO(name, domain, forwards, result, pairing) \
  {StepInfo::domain, forwards, StepInfo::result, StepInfo::pairing},
    INCAN_STEPS(INCAN_INFO)
#undef INCAN_INFO
};

constexpr const StepInfo& info_of(Step step) { return kSteps[static_cast<size_t>(step)]; }

using Handler = void (*)(const Op* op, Address frame, Machine* machine);
/// A step too long or too rare for a handler of its own. It may raise.
using Native = void (*)(const Op& op, Address frame, Machine& machine);

struct Op {
  Handler handler = nullptr;
  Offset a = 0;
  Offset b = 0;
  Offset c = 0;
  Offset d = 0;
  Offset e = 0;
  Offset f = 0;
  Word k = 0;
  const Op* jump = nullptr;

  template <class T>
  [[gnu::always_inline]] T constant() const {
    return std::bit_cast<T>(k);
  }
  Address place(Address frame) const { return e < 0 ? frame + b : at<Address>(frame, b) + e; }
};

template <class T>
Word to_word(T value) {
  return std::bit_cast<Word>(value);
}

/// The frame size of a function that is not threaded yet. No stack has that much room, so its first call takes the
/// slow path, which links it.
constexpr Offset kUnlinkedFrame = INT32_MAX;

/// The operand, if any, that the second step of a pair takes from the first without a trip through the frame.
enum class Forward : uint8_t { None, A, B, C };

Handler handler_of(Step step);
/// One handler that performs both an op and the next, or null if there is none for these steps.
Handler handler_of_pair(Step first, Step second, Forward forward);
/// Runs from the machine's current op until `halt`.
void execute(Machine& machine);
void halt(const Op* op, Address frame, Machine* machine);

}  // namespace incan::vm
