#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "incnsem/intrinsics.hpp"
#include "incnsem/types.hpp"
#include "receipts/support/int128.hpp"

// Portable bytecode: typed registers, places and jumps. It fixes no layout and holds no pointer.
//
// Ownership is static. The verifier enforces these rules, and the VM relies on them.
//
//  1. Before each instruction a register is either full or empty. Parameters start full and the others empty. A place
//     may be used only while its root and its positions are full. Every instruction is reachable, and control never
//     runs off the end.
//  2. A register is *owning* if its type is managed and it is not a Borrowed or Lent parameter. Where paths join, an
//     owning register has the same state on all of them. Any other register is full if it is full on all of them.
//  3. Only Move and Drop empty a register, and both need a whole owning one. An instruction that moves a register
//     mentions it in no other operand, nor as the root of a target with a path.
//  4. Operands are read before the target is written. An owning register written whole must be empty by then. Writing
//     anything else (a path, a Lent parameter, a static) releases the old value, and only Assign may do that.
//  5. Borrowed parameters and constant statics are never written or lent. No register that a Lend is rooted in is the
//     root of another Lend or a Borrow of the same instruction, unless their paths part at different fields before
//     any other kind of step. The same goes for statics. A Copy may overlap anything: it is taken first.
//  6. Call, CallValue, CallCatching and Next run other code, so they may not Borrow from a static that is not constant.
//     They may lend one. Touching a static that is lent, or not yet initialised, fails at run time.
//  7. At Return every owning register is empty, once the operand has moved. Fail needs no drops.
//  8. An instruction that fails has moved nothing, unless it had already entered its callee. The VM learns what to
//     release, when it unwinds or frees a suspended generator, from `held_registers` in verifier.hpp.
//
// The VM fuses instructions through registers that are written once and read once, so an emitter should give each
// temporary a register of its own.

// Each instruction: enumerator, name, operands, target, what `index` names, and where control goes next.
//
// Operands are one letter each, and `*` repeats the last letter any number of times, or none:
//   r  only read: a Constant, a Copy of an unmanaged place or a Borrow of any place
//   v  consumed: a Constant, a Copy or a Move
//   x  either of those
//   p  as the callee's parameter says: `v` if Owned, `r` if Borrowed, a Lend if Lent
//   m  a Move
// clang-format off
#define INCAN_INSTRUCTIONS(X)                                                                                          \
  X(Assign,       "assign",        "v",   Place,    None,      Next)                                                   \
  /* Two numbers of one type, giving that type. Overflow, a zero divisor and a non-finite `f32` or `f64` fail. */      \
  X(Add,          "add",           "rr",  Register, None,      Next)                                                   \
  X(Subtract,     "subtract",      "rr",  Register, None,      Next)                                                   \
  X(Multiply,     "multiply",      "rr",  Register, None,      Next)                                                   \
  X(Divide,       "divide",        "rr",  Register, None,      Next)   /* integers give `float` */                     \
  X(FloorDivide,  "floor_divide",  "rr",  Register, None,      Next)                                                   \
  X(Modulo,       "modulo",        "rr",  Register, None,      Next)                                                   \
  X(Power,        "power",         "rr",  Register, None,      Next)   /* two floats, or an integer and an `int` */    \
  X(BitAnd,       "bit_and",       "rr",  Register, None,      Next)   /* integers */                                  \
  X(BitOr,        "bit_or",        "rr",  Register, None,      Next)                                                   \
  X(BitXor,       "bit_xor",       "rr",  Register, None,      Next)                                                   \
  X(ShiftLeft,    "shift_left",    "rr",  Register, None,      Next)   /* an integer and an `int` */                   \
  X(ShiftRight,   "shift_right",   "rr",  Register, None,      Next)                                                   \
  X(Negate,       "negate",        "r",   Register, None,      Next)                                                   \
  X(BitNot,       "bit_not",       "r",   Register, None,      Next)                                                   \
  X(Not,          "not",           "r",   Register, None,      Next)                                                   \
  /* Two numbers, decimals, bools or strings of one type, giving `bool`. */                                            \
  X(Equal,        "equal",         "rr",  Register, None,      Next)                                                   \
  X(NotEqual,     "not_equal",     "rr",  Register, None,      Next)                                                   \
  X(Less,         "less",          "rr",  Register, None,      Next)                                                   \
  X(LessEqual,    "less_equal",    "rr",  Register, None,      Next)                                                   \
  X(Greater,      "greater",       "rr",  Register, None,      Next)                                                   \
  X(GreaterEqual, "greater_equal", "rr",  Register, None,      Next)                                                   \
  X(Cast,         "cast",          "r",   Register, None,      Next)   /* number or bool to number; decimals */        \
  X(MakeRecord,   "make_record",   "v*",  Register, None,      Next)                                                   \
  X(MakeVariant,  "make_variant",  "v*",  Register, Variant,   Next)                                                   \
  X(MakeList,     "make_list",     "v*",  Register, None,      Next)                                                   \
  /* One operand for each capture. Captures are Owned or Borrowed, and the other parameters Owned or Lent. */          \
  X(MakeClosure,  "make_closure",  "v*",  Register, Function,  Next)                                                   \
  X(Concat,       "concat",        "x*",  Register, None,      Next)   /* a moved first string grows in place */       \
  X(Tag,          "tag",           "r",   Register, None,      Next)   /* the variant number, as an `int` */           \
  X(Length,       "length",        "r",   Register, None,      Next)   /* list, dict, or string in scalars */          \
  X(Call,         "call",          "p*",  Optional, Function,  Next)                                                   \
  X(CallValue,    "call_value",    "rp*", Optional, None,      Next)                                                   \
  /* The callee gives unit. The target is an `Option[str]`, with the message if the call failed. */                    \
  X(CallCatching, "call_catching", "p*",  Register, Function,  Next)                                                   \
  X(Intrinsic,    "intrinsic",     "p*",  Optional, Intrinsic, Next)                                                   \
  X(Drop,         "drop",          "m",   None,     None,      Next)                                                   \
  X(Yield,        "yield",         "v",   None,     None,      Next)                                                   \
  /* Takes a generator's next item; when there is none it jumps, and the target stays as it was. */                    \
  X(Next,         "next",          "r",   Register, None,      Branch)                                                 \
  X(Return,       "return",        "v",   None,     None,      Stop)   /* unit, in a generator */                      \
  X(Fail,         "fail",          "r",   None,     None,      Stop)                                                   \
  X(Jump,         "jump",          "",    None,     None,      Jump)                                                   \
  X(JumpIf,       "jump_if",       "r",   None,     None,      Branch)                                                 \
  X(JumpUnless,   "jump_unless",   "r",   None,     None,      Branch)                                                 \
  X(Switch,       "switch",        "r",   None,     None,      Table)  /* one jump for each variant of an enum */      \
  /* Of `int`s: start, stop, step. Sets the target to start and jumps if the range is empty. A zero step fails. */     \
  X(RangeEnter,   "range_enter",   "rrr", Register, None,      Branch)                                                 \
  /* Stop, step. Steps the target, which must be full, and jumps back to the body while it is short of stop. */        \
  X(RangeNext,    "range_next",    "rr",  Register, None,      Branch)
// clang-format on

namespace incan::incnsem {

using Register = Id<struct RegisterTag>;
using ConstantId = Id<struct ConstantTag>;
using FunctionId = Id<struct BytecodeFunctionTag>;
using StaticId = Id<struct BytecodeStaticTag>;
using SourceId = Id<struct SourceTag>;
using InlinedId = Id<struct InlinedFrameTag>;

enum class Opcode : uint8_t {
#define INCAN_ENUMERATOR(id, name, operands, target, index, flow) id,
  INCAN_INSTRUCTIONS(INCAN_ENUMERATOR)
#undef INCAN_ENUMERATOR
};

/// `Optional` is a register that may be left out when the result's type is unmanaged.
enum class TargetForm : uint8_t { None, Register, Optional, Place };
enum class IndexForm : uint8_t { None, Variant, Function, Intrinsic };
/// `Jump` and `Branch` have one jump, and a `Branch` may also go on to the next instruction.
enum class Flow : uint8_t { Next, Stop, Jump, Branch, Table };

struct OpcodeInfo {
  std::string_view name;
  std::string_view operands;
  TargetForm target;
  IndexForm index;
  Flow flow;
};

inline constexpr OpcodeInfo kOpcodes[] = {
#define INCAN_INFO(id, name, operands, target, index, flow) \
  {name, operands, TargetForm::target, IndexForm::index, Flow::flow},
    INCAN_INSTRUCTIONS(INCAN_INFO)
#undef INCAN_INFO
};

constexpr const OpcodeInfo& info_of(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

/// Whether control may pass to the next instruction.
constexpr bool goes_on(Opcode opcode) {
  return info_of(opcode).flow == Flow::Next || info_of(opcode).flow == Flow::Branch;
}

struct Step {
  enum class Kind : uint8_t {
    Field,    ///< Field `index` of a record.
    Payload,  ///< Field `index` of an enum; fails unless the enum holds `variant`.
    Element,  ///< Of a list, at the `int` in `position`: from the end if negative; out of range is an IndexError.
    Key,      ///< Of the dict entry numbered by `position`; fails if there is none. Never written or lent.
    Value,    ///< Of the dict entry numbered by `position`; fails if there is none.
  };
  Kind kind = Kind::Field;
  uint32_t index = 0;
  uint32_t variant = 0;
  Register position;

  bool operator==(const Step&) const = default;
};

/// A register or else a static, then a path into it. Writing or lending a place makes its path unique.
struct Place {
  Register local;
  StaticId global;
  std::vector<Step> path;

  bool exists() const { return local || global; }
  bool is_register() const { return local && path.empty(); }
  bool operator==(const Place&) const = default;
};

enum class Mode : uint8_t {
  Constant,  ///< `constant`, in place of a place.
  Copy,      ///< An independent value; a managed one is shared until either side is written.
  Move,      ///< Takes the value out of an owning register.
  Borrow,    ///< Read during this instruction, with no count taken.
  Lend,      ///< Changed in place during this instruction.
};

struct Operand {
  Mode mode = Mode::Copy;
  Place place;
  ConstantId constant;
};

/// A position in source. Generated code may have no `source`.
struct Location {
  SourceId source;
  uint32_t line = 0;    ///< From 1.
  uint32_t column = 0;  ///< From 1, in scalars.
  uint32_t start = 0;   ///< The half-open byte range.
  uint32_t end = 0;
};

struct Instruction {
  Opcode opcode = Opcode::Assign;
  uint32_t index = 0;
  Place target;
  std::vector<Operand> operands;
  std::vector<uint32_t> jumps;  ///< Positions in the function's code.
  Location location;
  InlinedId inlined;  ///< The inlined call that this instruction came from, if any.
};

/// A call that was inlined, kept for tracebacks.
struct InlinedFrame {
  std::string name;  ///< Of the callee.
  bool hidden = false;
  Location call;     ///< In `parent`, or else in the function itself.
  InlinedId parent;  ///< An earlier frame.
};

struct Function {
  std::string identity;  ///< Unique in a module.
  std::string name;      ///< As tracebacks and `__name__` show it.
  bool hidden = false;   ///< Standard-library or generated code, which tracebacks skip.
  /// Calling a generator function only makes the generator, which keeps copies of Borrowed and Lent arguments.
  bool generator = false;
  std::vector<TypeId> registers;    ///< Parameters first; a closure's captures first of all.
  std::vector<Passing> parameters;  ///< One for each parameter, captures included.
  uint32_t capture_count = 0;
  TypeId result;  ///< Of a call, so `Generator[T]` for a generator.
  std::vector<Instruction> code;
  std::vector<InlinedFrame> inlined;

  /// Lies in a package, until the linker puts the definition in its place.
  bool is_imported() const { return code.empty(); }
};

struct DecimalValue {
  Int128 coefficient = 0;
  uint8_t written_scale = 0;
  auto operator<=>(const DecimalValue&) const = default;
};

/// `monostate` is the unit. A bool is the integer 0 or 1, a `u128` keeps its bits, an `f32` is already rounded, and a
/// string is a `str` (valid UTF-8) or the bytes of a `list[u8]`.
struct Constant {
  TypeId type;
  std::variant<std::monostate, Int128, double, DecimalValue, std::string> value;
};

struct Static {
  std::string identity;
  TypeId type;
  FunctionId initializer;  ///< Takes nothing and returns the first value.
  bool constant = false;   ///< Never written afterwards.
  bool exported = false;   ///< Other packages may import it by its identity.

  bool is_imported() const { return !initializer; }
};

/// What a host may call. The describing functions take `main`'s result, Owned or Borrowed, and give a `str`.
struct Entry {
  FunctionId main;            ///< Takes nothing. A library has none.
  FunctionId describe;        ///< The result's Display text, or its Debug text where it has no Display.
  FunctionId describe_error;  ///< Only when `main` returns a `Result`: the Debug text of its `Err`.
  std::string result_type;    ///< As source spells it.
};

/// A function that other packages may import by its identity. Its parameters are Owned or Lent.
struct Export {
  Entry entry;                          ///< `main` is the function. The rest is set only if there are `names`.
  std::vector<std::string> names;       ///< By which a host may call it: `area`, `circle.area`.
  std::vector<std::string> parameters;  ///< Their names.
};

/// Each id is an index into the vector of its kind.
struct Module {
  TypeTable types;
  std::vector<std::string> sources;  ///< File paths, as tracebacks show them.
  std::vector<Constant> constants;
  std::vector<Function> functions;
  std::vector<Static> statics;
  std::vector<StaticId> initialization;  ///< The order in which statics get their first values; each at most once.
  Entry entry;
  std::vector<Export> exports;
};

}  // namespace incan::incnsem
