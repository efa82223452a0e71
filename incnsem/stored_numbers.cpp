// The numbers that packages and recordings hold, as docs/package-format.md gives them. They never change: a new
// enumerator goes last. This file has no code, and stops the build if one has moved.
#include <algorithm>
#include <initializer_list>

#include "incnsem/package/semantic_file.hpp"
#include "incnsem/task_events.hpp"

namespace incan::incnsem {
namespace {

template <class Enum>
constexpr bool count_from_zero(std::initializer_list<Enum> enumerators) {
  size_t number = 0;
  return std::ranges::all_of(enumerators, [&](Enum each) { return static_cast<size_t>(each) == number++; });
}

// clang-format off
static_assert([] {
  using enum Opcode;
  return count_from_zero({
      Assign, Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
      Negate, BitNot, Not, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Cast, MakeRecord, MakeVariant,
      MakeList, MakeClosure, Concat, Tag, Length, Call, CallValue, CallCatching, Intrinsic, Drop, Yield, Next, Return,
      Fail, Jump, JumpIf, JumpUnless, Switch, RangeEnter, RangeNext});
}());
static_assert([] {
  using enum TypeKind;
  return count_from_zero({
      Unit, Bool, I8, I16, I32, I64, I128, ISize, U8, U16, U32, U64, U128, USize, F32, F64, Float, Decimal, Str, List,
      Dict, Record, Enum, Function, Generator, Cell});
}());
static_assert([] {
  using enum TaskEventKind;
  return count_from_zero({
      Constructed, Polled, Completed, Cancelled, AwaitSuspended, AwaitResumed, RaceSuspended, RaceResumed, RaceWinner});
}());
// clang-format on
static_assert(count_from_zero({Passing::Owned, Passing::Borrowed, Passing::Lent}));
static_assert(count_from_zero({Mode::Constant, Mode::Copy, Mode::Move, Mode::Borrow, Mode::Lend}));
static_assert(count_from_zero({Step::Kind::Field, Step::Kind::Payload, Step::Kind::Element, Step::Kind::Key,
                               Step::Kind::Value}));
static_assert(count_from_zero({Coverage::Covered, Coverage::TypeContext, Coverage::PrivateDependency,
                               Coverage::RequiredDeclarationUnavailable}));
static_assert(count_from_zero({Table::Types, Table::Constants, Table::Statics, Table::Functions}));
static_assert(kNoneVariant == 0 && kSomeVariant == 1 && kOkVariant == 0 && kErrVariant == 1);
static_assert(
    std::is_same_v<decltype(Constant::value), std::variant<std::monostate, Int128, double, DecimalValue, std::string>>);

}  // namespace
}  // namespace incan::incnsem
