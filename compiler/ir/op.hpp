#pragma once

#include <cstdint>

namespace incan::ir {

/// What a statement does. `a`, `b`, `c` are its operands. All operands are read before the target is written.
enum class Op : uint8_t {
  Use,  ///< target = a

  // Arithmetic on two numbers of one type, giving that type. Overflow, a zero divisor and a non-finite `f32` or `f64`
  // fail with the language's messages.
  Add,
  Subtract,
  Multiply,
  Divide,  ///< Two floats; or two integers of one type, giving `float`.
  FloorDivide,
  Modulo,
  Power,  ///< Two floats; or an integer and a non-negative `int`.
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,  ///< b is an `int`.
  ShiftRight,
  Negate,
  BitNot,
  Not,
  // Comparison of two numbers, decimals, bools or strings of one type.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  /// Number or bool to number as Rust's `as`, failing on a non-finite `f32` or `f64`; decimal to a decimal that fits
  /// it.
  Cast,

  MakeRecord,   ///< The operands are the fields.
  MakeVariant,  ///< Variant `index`, with the operands as payload.
  MakeList,
  MakeClosure,  ///< Function `index`, with the operands bound to its first parameters.
  Concat,       ///< Joins any number of strings.
  Tag,          ///< The variant number of a, as an `int`.
  Length,       ///< Of a list or dict, or of a string in scalars.

  Call,          ///< Function `index`. Calling a generator function only makes the generator.
  CallValue,     ///< a is the function; the other operands are its arguments.
  CallCatching,  ///< As Call, of a function giving unit. The target is an `Option[str]`: the failure's message.
  Intrinsic,     ///< `incnsem::Intrinsic` number `index`.

  Drop,    ///< Ends the scope of local a, releasing whatever it still holds.
  Yield,   ///< Hands a to the generator's consumer.
  Next,    ///< target = the next item of generator a. When there is none, blocks[0] runs, and it must jump away.
  Return,  ///< Returns a; in a generator, where a is unit, ends it.
  Fail,    ///< Fails with message a.

  If,      ///< blocks[0] if a, else blocks[1].
  Switch,  ///< blocks[v] for variant v of enum a. There is one block for each variant.
  Block,   ///< Runs blocks[0], which `Break index` leaves.
  Loop,    ///< Repeats blocks[0]. `Break index` leaves it, and `Continue index` starts the next turn.
  /// A Loop with the target local as `int` counter, from a up to but excluding b, in steps of c. The operands are read
  /// once, c may be negative, a zero c fails, and the body never writes the counter.
  ForRange,
  Break,
  Continue,
};

}  // namespace incan::ir
