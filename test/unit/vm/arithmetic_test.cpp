#include "incnsem/number_rules.hpp"
#include "test/unit/vm/program.hpp"

// The threader picks special steps by type and by constant. Each must agree with the shared number rules.
namespace incan::vm::testing {
namespace {

using incnsem::Arithmetic;
using incnsem::Constant;
using incnsem::TypeTable;

enum class Known : uint8_t { Neither, Left, Right };
constexpr Known kAllKnown[] = {Known::Neither, Known::Left, Known::Right};

/// Prints the result of each of many operations, or its failure.
class Batch {
 public:
  void add(Opcode opcode, const Constant& left, const Constant& right, TypeId result, const std::string& expected,
           uint32_t index = 0) {
    for (const Known known : kAllKnown) {
      const Operand a = program_.constant(left);
      const Operand b = program_.constant(right);
      std::vector<Operand> operands{known == Known::Left ? a : copy(r(0))};
      if (opcode != Opcode::Cast && opcode != Opcode::BitNot)
        operands.push_back(known == Known::Right ? b : copy(r(1)));
      const uint32_t function = program_.define(
          {left.type, right.type, result, kStr}, {},
          {op(Opcode::Assign, r(0), {a}), op(Opcode::Assign, r(1), {b}), op(opcode, r(2), operands, index),
           intrinsic(Intrinsic::ScalarDisplay, r(3), {copy(r(2))}), print(borrow(r(3))), drop(3), program_.done});
      const uint32_t reporter =
          program_.define({program_.maybe}, {},
                          {op(Opcode::CallCatching, r(0), {}, function), branch(Opcode::Switch, {borrow(r(0))}, {3, 2}),
                           print(borrow(r(0, {payload(1, 0)}))), drop(0), program_.done});
      main_.push_back(op(Opcode::Call, {}, {}, reporter));
      expected_ += expected + "\n";
    }
  }

  void check() {
    main_.push_back(program_.done);
    program_.define({}, {}, main_);
    CHECK(program_.output() == expected_);
  }

 private:
  Program program_;
  std::vector<Instruction> main_;
  std::string expected_;
};

std::vector<Int128> samples(TypeKind kind) {
  std::vector<Int128> values{0, 1, 7, 8, static_cast<Int128>(incnsem::integer_max(kind))};
  if (incnsem::is_signed(kind)) values.insert(values.end(), {-1, -7, incnsem::integer_min(kind)});
  if (kind == TypeKind::I64) values.insert(values.end(), {1'000'000'007, UINT32_MAX});
  return values;
}

Opcode opcode_of(Arithmetic operation) {
  return static_cast<Opcode>(static_cast<int>(Opcode::Add) + static_cast<int>(operation));
}

void add_comparisons(Batch& batch, const Constant& left, const Constant& right, std::partial_ordering order) {
  const std::pair<Opcode, bool> outcomes[] = {{Opcode::Equal, order == 0},  {Opcode::NotEqual, order != 0},
                                              {Opcode::Less, order < 0},    {Opcode::LessEqual, order <= 0},
                                              {Opcode::Greater, order > 0}, {Opcode::GreaterEqual, order >= 0}};
  for (const auto& [opcode, holds] : outcomes) batch.add(opcode, left, right, kBool, holds ? "true" : "false");
}

TEST_CASE("integer steps agree with the number rules") {
  for (const TypeKind kind : {TypeKind::I64, TypeKind::I8, TypeKind::U32, TypeKind::U64, TypeKind::I128}) {
    const TypeId type = TypeTable::scalar(kind);
    for (const Int128 left : samples(kind)) {
      Batch batch;
      const auto add = [&](Arithmetic operation, TypeId right_type, Int128 right) {
        const auto [value, fault] = incnsem::compute_integer(operation, kind, left, right);
        batch.add(opcode_of(operation), {type, left}, {right_type, right}, type,
                  fault == incnsem::NumberFault::None ? incnsem::display_integer(value, kind)
                                                      : incnsem::fault_message(fault, kind));
      };
      using enum Arithmetic;
      for (const Int128 right : samples(kind)) {
        for (const Arithmetic operation : {Add, Subtract, Multiply, FloorDivide, Modulo, BitAnd, BitOr, BitXor}) {
          add(operation, type, right);
        }
        add_comparisons(batch, {type, left}, {type, right}, incnsem::compare_integers(left, right, kind) <=> 0);
      }
      add(BitNot, type, left);
      for (const Int128 count : {-1, 0, 3, 63, 64}) {
        for (const Arithmetic operation : {ShiftLeft, ShiftRight, Power}) add(operation, kInt, count);
      }
      batch.check();
    }
  }
}

TEST_CASE("wrapping steps and casts between integers agree with the number rules") {
  constexpr TypeKind kKinds[] = {TypeKind::I8,  TypeKind::U8,  TypeKind::I32,
                                 TypeKind::U32, TypeKind::I64, TypeKind::U64};
  for (const TypeKind kind : kKinds) {
    const TypeId type = TypeTable::scalar(kind);
    const auto wrapped = [](UInt128 bits, TypeKind to) {
      return incnsem::display_integer(incnsem::wrap_integer(static_cast<Int128>(bits), to), to);
    };
    Batch batch;
    for (const Int128 left : samples(kind)) {
      for (const TypeKind to : kKinds)
        batch.add(Opcode::Cast, {type, left}, {type, left}, TypeTable::scalar(to), wrapped(left, to));
      for (const Int128 right : {Int128{7}, samples(kind)[4], samples(kind).back()}) {
        const auto bits = static_cast<UInt128>(left);
        for (const auto& [which, result] : {std::pair{Intrinsic::WrappingAdd, bits + right},
                                            {Intrinsic::WrappingSub, bits - right},
                                            {Intrinsic::WrappingMul, bits * right}}) {
          batch.add(Opcode::Intrinsic, {type, left}, {type, right}, type, wrapped(result, kind),
                    static_cast<uint32_t>(which));
        }
      }
    }
    batch.check();
  }
}

TEST_CASE("string tests order texts by their bytes") {
  using namespace std::string_literals;
  const std::string texts[] = {"",          "\0"s,       "a", "a\0"s, "ab", "abcdefgh", "abcdefgh\0"s,
                               "abcdefghi", "abcdefghj", "b", "é"};
  Program p;
  std::vector<Instruction> code;
  std::string expected;
  for (const std::string& left : texts) {
    for (const std::string& right : texts) {
      for (const Opcode opcode : {Opcode::Equal, Opcode::Less, Opcode::LessEqual}) {
        // A new string, since equal constants are one object.
        code.insert(code.end(),
                    {op(Opcode::Concat, r(0), {p.constant({kStr, left})}),
                     op(opcode, r(1), {borrow(r(0)), p.constant({kStr, right})}), drop(0),
                     intrinsic(Intrinsic::ScalarDisplay, r(0), {copy(r(1))}), print(borrow(r(0))), drop(0)});
        const bool holds = (opcode != Opcode::Less && left == right) || (opcode != Opcode::Equal && left < right);
        expected += holds ? "true\n" : "false\n";
      }
    }
  }
  code.push_back(p.done);
  p.define({kStr, kBool}, {}, code);
  CHECK(p.output() == expected);
}

TEST_CASE("float steps agree with the number rules") {
  for (const TypeKind kind : {TypeKind::Float, TypeKind::F64}) {
    const TypeId type = TypeTable::scalar(kind);
    std::vector<double> values{0.0, -0.0, 0.1, -2.5, 1e308};
    if (kind == TypeKind::Float) values.insert(values.end(), {INFINITY, NAN});
    for (const double left : values) {
      Batch batch;
      for (const double right : values) {
        using enum Arithmetic;
        for (const Arithmetic operation : {Add, Subtract, Multiply, Divide, Modulo}) {
          const auto [value, fault] = incnsem::compute_float(operation, kind, left, right);
          batch.add(opcode_of(operation), {type, left}, {type, right}, type,
                    fault == incnsem::NumberFault::None ? incnsem::display_float(value, kind)
                                                        : incnsem::fault_message(fault, kind));
        }
        add_comparisons(batch, {type, left}, {type, right}, left <=> right);
      }
      batch.check();
    }
  }
}

TEST_CASE("a range stops short of its end in either direction, and without overflow") {
  const auto run_range = [](int64_t start, int64_t stop, int64_t step) {
    Program p;
    p.define({kInt}, {},
             {branch(Opcode::RangeEnter, {p.number(start), p.number(stop), p.number(step)}, {3}, r(0)),
              op(Opcode::Call, {}, {copy(r(0))}, p.show),
              branch(Opcode::RangeNext, {p.number(stop), p.number(step)}, {1}, r(0)), p.done});
    return p.output();
  };
  CHECK(run_range(0, 3, 1) == "0\n1\n2\n");
  CHECK(run_range(3, 3, 1).empty());
  CHECK(run_range(4, 0, -2) == "4\n2\n");
  CHECK(run_range(INT64_MAX - 1, INT64_MAX, 5) == "9223372036854775806\n");
  CHECK(run_range(0, 3, 0) == incnsem::kZeroRangeStepMessage);
}

}  // namespace
}  // namespace incan::vm::testing
