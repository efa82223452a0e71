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
  void add(Opcode opcode, const Constant& left, const Constant& right, TypeId result, const std::string& expected) {
    for (const Known known : kAllKnown) {
      const Operand a = program_.constant(left);
      const Operand b = program_.constant(right);
      const uint32_t function = program_.define(
          {left.type, right.type, result, kStr}, {},
          {op(Opcode::Assign, r(0), {a}), op(Opcode::Assign, r(1), {b}),
           op(opcode, r(2), {known == Known::Left ? a : copy(r(0)), known == Known::Right ? b : copy(r(1))}),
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
      for (const Int128 count : {-1, 0, 3, 63, 64}) {
        for (const Arithmetic operation : {ShiftLeft, ShiftRight, Power}) add(operation, kInt, count);
      }
      batch.check();
    }
  }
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
