#pragma once

#include <array>

#include "compiler/check/context.hpp"
#include "compiler/ir/generic.hpp"

// An archive stores an enumerator as its position in one of these lists. So the compiler's enums may be reordered at
// will, while a list only ever grows at its end.
namespace incan::archive {

// clang-format off
constexpr auto stored_order(sem::TypeKind /*tag*/) {
  using enum sem::TypeKind;
  return std::array{Scalar, Bytes, List, Set, Dict, Tuple, Option, Result, Union, Function, Generator, Nominal, Param,
                    Opaque, Token, Never};
}

constexpr auto stored_order(sem::Derive /*tag*/) {
  using enum sem::Derive;
  return std::array{Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Default, Validate, Serialize,
                    Deserialize};
}

constexpr auto stored_order(ir::Op /*tag*/) {
  using enum ir::Op;
  return std::array{Use, Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power, BitAnd, BitOr, BitXor, ShiftLeft,
                    ShiftRight, Negate, BitNot, Not, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Cast,
                    MakeRecord, MakeVariant, MakeList, MakeClosure, Concat, Tag, Length, Call, CallValue, CallCatching,
                    Intrinsic, Drop, Yield, Next, Return, Fail, If, Switch, Block, Loop, ForRange, Break, Continue};
}
// clang-format on

constexpr auto stored_order(sem::DeclKind /*tag*/) {
  using enum sem::DeclKind;
  return std::array{Model, Class, Enum, Newtype, Trait};
}

constexpr auto stored_order(sem::ParameterKind /*tag*/) {
  using enum sem::ParameterKind;
  return std::array{Single, PositionalRest, KeywordRest};
}

constexpr auto stored_order(sem::FunctionKind /*tag*/) {
  using enum sem::FunctionKind;
  return std::array{Free, Method, Property, Static, Generated};
}

constexpr auto stored_order(sem::GlobalKind /*tag*/) {
  using enum sem::GlobalKind;
  return std::array{Const, Static, Decorated};
}

constexpr auto stored_order(check::Symbol::Kind /*tag*/) {
  using enum check::Symbol::Kind;
  return std::array{Missing, Error, Functions, Decl, TypeAlias, Global, Variant};
}

constexpr auto stored_order(ir::Step::Kind /*tag*/) {
  using enum ir::Step::Kind;
  return std::array{Field, Payload, Element, Key, Value, Member, Required};
}

constexpr auto stored_order(ir::Ownership /*tag*/) {
  using enum ir::Ownership;
  return std::array{Copy, Move, Clone, Borrow, MutBorrow};
}

constexpr auto stored_order(ir::Passing /*tag*/) {
  using enum ir::Passing;
  return std::array{Owned, Borrowed, Lent};
}

constexpr auto stored_order(ir::BodyKind /*tag*/) {
  using enum ir::BodyKind;
  return std::array{Function, Generator};
}

// A variant is stored as the index of its alternative, so there too a new one goes last.
static_assert(std::is_same_v<ir::Literal, std::variant<std::monostate, Int128, double, ir::Decimal, std::string>>);
static_assert(std::is_same_v<ir::Operand, std::variant<ir::Read, ir::Constant>>);
static_assert(
    std::is_same_v<decltype(ir::GenericFunction::callees)::value_type, std::variant<sem::Callee, ir::NestedBody>>);

}  // namespace incan::archive
