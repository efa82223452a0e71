#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "incnsem/verify/checks.hpp"

namespace incan::incnsem::checks {
namespace {

constexpr TypeId kUnit = TypeTable::scalar(TypeKind::Unit);
constexpr TypeId kBool = TypeTable::scalar(TypeKind::Bool);
constexpr TypeId kInt = TypeTable::scalar(TypeKind::I64);
constexpr TypeId kFloat = TypeTable::scalar(TypeKind::Float);
constexpr TypeId kStr = TypeTable::scalar(TypeKind::Str);

/// The part of a value that a Borrow or Lend may touch: its root, and the fields named before any other step.
struct Region {
  Register local;
  StaticId global;
  std::vector<uint32_t> fields;
  bool lent = false;

  auto operator<=>(const Region&) const = default;
  bool encloses(const Region& other) const {
    return local == other.local && global == other.global && fields.size() <= other.fields.size() &&
           std::equal(fields.begin(), fields.end(), other.fields.begin());
  }
};

void check_overlap(const std::vector<Operand>& operands) {
  if (std::none_of(operands.begin(), operands.end(), [](const Operand& each) { return each.mode == Mode::Lend; }))
    return;
  std::vector<Region> regions;
  for (const Operand& operand : operands) {
    if (operand.mode != Mode::Borrow && operand.mode != Mode::Lend) continue;
    Region region{operand.place.local, operand.place.global, {}, operand.mode == Mode::Lend};
    for (const Step& step : operand.place.path) {
      if (step.kind != Step::Kind::Field) break;
      region.fields.push_back(step.index);
    }
    regions.push_back(std::move(region));
  }
  // Sorted, each region is followed directly by those it encloses.
  std::sort(regions.begin(), regions.end());
  const Region* outer = nullptr;
  for (const Region& region : regions) {
    if (outer && outer->encloses(region)) {
      require(!outer->lent && !region.lent, "a lent place overlaps another argument");
    } else {
      outer = &region;
    }
  }
}

class InstructionChecker {
 public:
  InstructionChecker(const Module& module, const Function& function, const Instruction& instruction)
      : module_(module),
        types_(module.types),
        function_(function),
        instruction_(instruction),
        info_(info_of(instruction.opcode)) {}

  void check() {
    check_form();
    for (size_t i = 0; i < instruction_.operands.size(); ++i) check_operand(i);
    check_target();
    check_overlap(instruction_.operands);
    check_types();
  }

 private:
  void check_form() const {
    const size_t count = instruction_.operands.size();
    require(info_.operands.ends_with('*') ? count + 2 >= info_.operands.size() : count == info_.operands.size(),
            "wrong number of operands");
    const size_t jump_count = info_.flow == Flow::Jump || info_.flow == Flow::Branch ? 1 : 0;
    require(info_.flow == Flow::Table || instruction_.jumps.size() == jump_count, "wrong number of jumps");
    for (const uint32_t jump : instruction_.jumps) require(jump < function_.code.size(), "a jump leaves the function");
    const uint32_t index = instruction_.index;
    require(info_.index != IndexForm::None || index == 0, "this instruction takes no index");
    require(info_.index != IndexForm::Function || index < module_.functions.size(), "there is no such function");
    require(info_.index != IndexForm::Intrinsic || index < intrinsic_count(), "there is no such intrinsic");
    check_origin(module_, instruction_.location, instruction_.inlined, function_.inlined.size());
  }

  TypeId type_of(Register id) const {
    require(id.index < function_.registers.size(), "there is no such register");
    return function_.registers[id.index];
  }

  const Fields& fields_of(TypeId type, TypeKind kind, uint32_t variant) const {
    require(types_[type].kind == kind, kind == TypeKind::Record ? "expected a record" : "expected an enum");
    require(variant < types_.variants(type).size(), "there is no such variant");
    return types_.variants(type)[variant];
  }

  TypeId argument_of(TypeId type, TypeKind kind, size_t index, std::string_view otherwise) const {
    require(types_[type].kind == kind, otherwise);
    return types_[type].arguments[index];
  }

  TypeId type_after(TypeId type, const Step& step) const {
    if (step.kind == Step::Kind::Field || step.kind == Step::Kind::Payload) {
      require(!step.position, "a field takes no position");
      const Fields& fields =
          fields_of(type, step.kind == Step::Kind::Field ? TypeKind::Record : TypeKind::Enum, step.variant);
      require(step.index < fields.size(), "there is no such field");
      return fields[step.index];
    }
    require(type_of(step.position) == kInt, "a position must be an int");
    if (step.kind == Step::Kind::Element) return argument_of(type, TypeKind::List, 0, "expected a list");
    require(step.kind == Step::Kind::Key || step.kind == Step::Kind::Value, "there is no such step");
    return argument_of(type, TypeKind::Dict, step.kind == Step::Kind::Key ? 0 : 1, "expected a dict");
  }

  TypeId type_of(const Place& place) const {
    require(!place.local != !place.global, "a place needs one root");
    require(place.local || place.global.index < module_.statics.size(), "there is no such static");
    TypeId type = place.local ? type_of(place.local) : module_.statics[place.global.index].type;
    for (const Step& step : place.path) type = type_after(type, step);
    return type;
  }

  void check_writable(const Place& place) const {
    require(place.local ? passing_of(function_, place.local) != Passing::Borrowed
                        : !module_.statics[place.global.index].constant,
            "a borrowed parameter or a constant is written");
    for (const Step& step : place.path) require(step.kind != Step::Kind::Key, "a dict's key is written");
  }

  void check_operand(size_t index) {
    const Operand& operand = instruction_.operands[index];
    if (operand.mode == Mode::Constant) {
      require(operand.constant.index < module_.constants.size(), "there is no such constant");
      require(operand.place == Place(), "a constant has no place");
      operands_.push_back(module_.constants[operand.constant.index].type);
    } else {
      require(operand.mode <= Mode::Lend, "there is no such mode");
      operands_.push_back(type_of(operand.place));
    }
    if (operand.mode == Mode::Move) {
      require(operand.place.is_register() && is_owning(module_, function_, operand.place.local),
              "only a whole owning register can move");
    }
    if (operand.mode == Mode::Lend) check_writable(operand.place);
    if (operand.mode == Mode::Borrow && operand.place.global && runs_other_code()) {
      require(module_.statics[operand.place.global.index].constant, "a static is borrowed while other code runs");
    }
    const size_t last_letter = info_.operands.size() - (info_.operands.ends_with('*') ? 2 : 1);
    switch (info_.operands[std::min(index, last_letter)]) {
      case 'r': return check_mode(index, Passing::Borrowed);
      case 'v': return check_mode(index, Passing::Owned);
      case 'x': return require(operand.mode != Mode::Lend, "this operand cannot be lent");
      case 'm': return require(operand.mode == Mode::Move, "this operand must move");
      default: return;  // The callee decides.
    }
  }

  bool runs_other_code() const {
    const Opcode opcode = instruction_.opcode;
    return opcode == Opcode::Call || opcode == Opcode::CallValue || opcode == Opcode::CallCatching ||
           opcode == Opcode::Next;
  }

  void check_mode(size_t index, Passing passing) const {
    const Mode mode = instruction_.operands[index].mode;
    switch (passing) {
      case Passing::Owned: return require(mode != Mode::Borrow && mode != Mode::Lend, "an operand must be consumed");
      case Passing::Lent: return require(mode == Mode::Lend, "an operand must be lent");
      case Passing::Borrowed:
        return require(mode == Mode::Constant || mode == Mode::Borrow ||
                           (mode == Mode::Copy && !types_.is_managed(operands_[index])),
                       "an operand may only be read");
    }
  }

  void check_target() {
    const Place& target = instruction_.target;
    if (target == Place()) {
      require(info_.target == TargetForm::None || info_.target == TargetForm::Optional, "the target is missing");
      return;
    }
    require(info_.target != TargetForm::None, "this instruction takes no target");
    target_ = type_of(target);
    check_writable(target);
    require(info_.target == TargetForm::Place ||
                (target.is_register() && passing_of(function_, target.local) == Passing::Owned),
            "only assign may write anything but a register of the function's own");
  }

  void expect(TypeId found, TypeId wanted) const {
    if (found == wanted) return;
    throw Fault{fmt::format("expected {}, found {}", types_.display(wanted), types_.display(found))};
  }

  void expect_operands(std::span<const TypeId> wanted, size_t first = 0) const {
    require(operands_.size() == first + wanted.size(), "wrong number of operands");
    for (size_t i = 0; i < wanted.size(); ++i) expect(operands_[first + i], wanted[i]);
  }

  void expect_all(TypeId wanted) const {
    for (const TypeId operand : operands_) expect(operand, wanted);
  }

  void gives(TypeId result) const {
    if (target_) return expect(target_, result);
    require(result && !types_.is_managed(result), "a managed result needs a target");
  }

  TypeKind first_kind() const { return types_[operands_[0]].kind; }

  void check_arithmetic(bool (*allowed)(TypeKind), bool second_is_int = false) const {
    require(allowed(first_kind()), "this arithmetic does not apply to the operand's type");
    if (operands_.size() > 1) expect(operands_[1], second_is_int ? kInt : operands_[0]);
    gives(instruction_.opcode == Opcode::Divide && is_integer(first_kind()) ? kFloat : operands_[0]);
  }

  void check_cast() const {
    const TypeKind to = types_[target_].kind;
    const TypeKind from = first_kind();
    require(from == TypeKind::Decimal ? to == from : is_number(to) && (is_number(from) || from == TypeKind::Bool),
            "there is no such cast");
  }

  const Function& callee() const { return module_.functions[instruction_.index]; }

  void check_arguments() const {
    const std::vector<Passing>& parameters = callee().parameters;
    expect_operands(std::span(callee().registers).first(parameters.size()));
    for (size_t i = 0; i < parameters.size(); ++i) check_mode(i, parameters[i]);
  }

  void check_closure() const {
    const Function& code = callee();
    expect_operands(std::span(code.registers).first(code.capture_count));
    const Type& type = types_[target_];
    require(type.kind == TypeKind::Function && type.lent.size() == code.parameters.size() - code.capture_count,
            "the target is not of the function's type");
    for (size_t i = 0; i < type.lent.size(); ++i) {
      expect(code.registers[code.capture_count + i], type.arguments[i]);
      require(code.parameters[code.capture_count + i] == (type.lent[i] ? Passing::Lent : Passing::Owned),
              "a parameter is not passed as the function's type says");
    }
    expect(code.result, type.arguments.back());
  }

  void check_call_value() const {
    const Type& type = types_[operands_[0]];
    require(type.kind == TypeKind::Function, "expected a function");
    expect_operands(std::span(type.arguments).first(type.lent.size()), 1);
    for (size_t i = 0; i < type.lent.size(); ++i) check_mode(i + 1, type.lent[i] ? Passing::Lent : Passing::Owned);
    gives(type.arguments.back());
  }

  void check_intrinsic() const {
    const auto intrinsic = static_cast<Intrinsic>(instruction_.index);
    TypeId result = target_;
    if (!result) {
      const std::optional<Type> implied = result_of(types_, intrinsic, operands_);
      require(implied.has_value(), "the types do not fit the intrinsic");
      result = types_.find(*implied);
      gives(result);
    }
    require(accepts(types_, intrinsic, operands_, result), "the types do not fit the intrinsic");
    for (size_t i = 0; i < operands_.size(); ++i) check_mode(i, parameters_of(intrinsic)[i]);
  }

  void check_types() const {
    switch (instruction_.opcode) {
      case Opcode::Assign: return gives(operands_[0]);
      case Opcode::Add:
      case Opcode::Subtract:
      case Opcode::Multiply:
      case Opcode::Divide:
      case Opcode::FloorDivide:
      case Opcode::Modulo:
      case Opcode::Negate: return check_arithmetic(is_number);
      case Opcode::Power: return check_arithmetic(is_number, is_integer(first_kind()));
      case Opcode::BitAnd:
      case Opcode::BitOr:
      case Opcode::BitXor:
      case Opcode::BitNot: return check_arithmetic(is_integer);
      case Opcode::ShiftLeft:
      case Opcode::ShiftRight: return check_arithmetic(is_integer, true);
      case Opcode::Not: expect_all(kBool); return gives(kBool);
      case Opcode::Equal:
      case Opcode::NotEqual:
      case Opcode::Less:
      case Opcode::LessEqual:
      case Opcode::Greater:
      case Opcode::GreaterEqual:
        require(first_kind() >= TypeKind::Bool && first_kind() <= TypeKind::Str, "only scalars can be compared");
        expect_all(operands_[0]);
        return gives(kBool);
      case Opcode::Cast: return check_cast();
      case Opcode::MakeRecord: return expect_operands(fields_of(target_, TypeKind::Record, 0));
      case Opcode::MakeVariant: return expect_operands(fields_of(target_, TypeKind::Enum, instruction_.index));
      case Opcode::MakeList: return expect_all(argument_of(target_, TypeKind::List, 0, "expected a list"));
      case Opcode::MakeClosure: return check_closure();
      case Opcode::Concat: expect_all(kStr); return gives(kStr);
      case Opcode::Tag: require(first_kind() == TypeKind::Enum, "expected an enum"); return gives(kInt);
      case Opcode::Length:
        require(first_kind() == TypeKind::Str || first_kind() == TypeKind::List || first_kind() == TypeKind::Dict,
                "expected a string, list or dict");
        return gives(kInt);
      case Opcode::Call: check_arguments(); return gives(callee().result);
      case Opcode::CallValue: return check_call_value();
      case Opcode::CallCatching:
        check_arguments();
        expect(callee().result, kUnit);
        return require(types_.variants(target_) == std::vector<Fields>{{}, {kStr}}, "expected an Option[str]");
      case Opcode::Intrinsic: return check_intrinsic();
      case Opcode::Yield:
        require(function_.generator, "only a generator can yield");
        return expect_all(types_[function_.result].arguments[0]);
      case Opcode::Next: return gives(argument_of(operands_[0], TypeKind::Generator, 0, "expected a generator"));
      case Opcode::Return: return expect_all(function_.generator ? kUnit : function_.result);
      case Opcode::Fail: return expect_all(kStr);
      case Opcode::JumpIf:
      case Opcode::JumpUnless: return expect_all(kBool);
      case Opcode::Switch:
        require(first_kind() == TypeKind::Enum, "expected an enum");
        return require(instruction_.jumps.size() == types_.variants(operands_[0]).size(), "wrong number of jumps");
      case Opcode::RangeEnter:
      case Opcode::RangeNext: expect_all(kInt); return gives(kInt);
      case Opcode::Drop:
      case Opcode::Jump: return;
    }
  }

  const Module& module_;
  const TypeTable& types_;
  const Function& function_;
  const Instruction& instruction_;
  const OpcodeInfo& info_;
  std::vector<TypeId> operands_;
  TypeId target_;
};

}  // namespace

void check_instruction(const Module& module, const Function& function, const Instruction& instruction) {
  require(static_cast<size_t>(instruction.opcode) < std::size(kOpcodes), "there is no such opcode");
  InstructionChecker(module, function, instruction).check();
}

}  // namespace incan::incnsem::checks
