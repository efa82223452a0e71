#include "test/fuzz/code_mutations.hpp"

#include <algorithm>
#include <cmath>

#include "incnsem/number_rules.hpp"
#include "incnsem/verifier.hpp"
#include "incnsem/verify/checks.hpp"

namespace incan::fuzz {
namespace {

using namespace incnsem;

constexpr TypeId kUnit = TypeTable::scalar(TypeKind::Unit);
constexpr TypeId kInt = TypeTable::scalar(TypeKind::I64);
constexpr int kAttempts = 8;

/// Something that an instruction could read.
struct Available {
  Operand operand;
  TypeId type;
};

/// Makes one edit to a function, at one of its instructions.
class Editor {
 public:
  Editor(Module& module, FunctionId id, Mutator& mutator)
      : module_(module),
        types_(module.types),
        mutator_(mutator),
        function_(module.functions[id.index]),
        position_(mutator.below(function_.code.size())) {
    for (const Register held : held_registers(module, id, position_)) roots_.push_back(held);
    for (size_t index = 0; index < function_.parameters.size(); ++index) add_unless_owning(Register(index));
    for (uint32_t before = position_ - std::min(position_, 12U); before < position_; ++before)
      add_unless_owning(function_.code[before].target.local);
    for (const Register root : roots_) offer({.local = root}, function_.registers[root.index]);
    for (size_t index = 0; index < module.statics.size(); ++index)
      offer({.global = StaticId(index)}, module.statics[index].type);
    for (const TypeKind kind : {TypeKind::I64, TypeKind::I64, TypeKind::Str, any_scalar()}) pool_.push_back(make(kind));
  }

  Function edit() && {
    Instruction& instruction = function_.code[position_];
    switch (mutator_.below(16)) {
      case 0:
      case 1:
      case 2: replace_operand(instruction); break;
      case 3: replace_target(instruction); break;
      case 4: replace_operation(instruction); break;
      case 5: remove(); break;
      case 6: std::swap(instruction, function_.code[position_ - std::min(position_, 1U)]); break;
      case 7: redirect(instruction); break;
      case 8:
      case 9: insert_intrinsic(); break;
      case 10: insert_call(); break;
      case 11: insert_new_function(); break;
      case 12: insert_aggregate(); break;
      default: insert_operation();
    }
    return std::move(function_);
  }

 private:
  void add_unless_owning(Register id) {
    if (id && !checks::is_owning(module_, function_, id)) roots_.push_back(id);
  }

  /// Offers the place, and those on one path into it.
  void offer(Place place, TypeId type) {
    for (int depth = 0; depth < 4; ++depth) {
      pool_.push_back({{Mode::Copy, place}, type});
      const Type& shape = types_[type];
      if (const auto& variants = types_.variants(type); !variants.empty()) {
        const auto variant = static_cast<uint32_t>(mutator_.below(variants.size()));
        if (variants[variant].empty()) return;
        const auto field = static_cast<uint32_t>(mutator_.below(variants[variant].size()));
        place.path.push_back({shape.kind == TypeKind::Enum ? Step::Kind::Payload : Step::Kind::Field, field, variant});
        type = variants[variant][field];
        continue;
      }
      const auto position = std::ranges::find(roots_, kInt, [&](Register id) { return function_.registers[id.index]; });
      if (position == roots_.end() || (shape.kind != TypeKind::List && shape.kind != TypeKind::Dict)) return;
      const bool key = shape.kind == TypeKind::Dict && mutator_.one_in(3);
      const auto kind = shape.kind == TypeKind::List ? Step::Kind::Element : key ? Step::Kind::Key : Step::Kind::Value;
      place.path.push_back({.kind = kind, .position = *position});
      type = key ? shape.arguments.front() : shape.arguments.back();
    }
  }

  TypeKind any_scalar() { return static_cast<TypeKind>(mutator_.below(static_cast<size_t>(TypeKind::Str) + 1)); }

  Available make(TypeKind kind) {
    static constexpr double kFloats[] = {0, -0.0, 1, -2.5, 0x1p63, 0x1p127, HUGE_VAL, NAN};
    static constexpr const char* kTexts[] = {"",  "a", "é", "a b,é\U0001F600 ß", "sha256", "shake128", "(a*)(?P<x>b)?",
                                             "-1"};
    const Int128 edge = static_cast<Int128>((UInt128{1} << mutator_.below(128)) - mutator_.below(2));
    const Int128 number = mutator_.one_in(4) ? edge : static_cast<Int128>(mutator_.below(6)) - 2;
    const double real = mutator_.pick(kFloats);
    Constant constant{TypeTable::scalar(kind)};
    if (kind == TypeKind::Bool) constant.value = number & 1;
    if (is_integer(kind)) constant.value = wrap_integer(number, kind);
    if (is_float(kind)) constant.value = float_fits(real, kind) ? real : 0.5;
    if (kind == TypeKind::Decimal) constant.value = DecimalValue{number / 2, 0};
    if (kind == TypeKind::Str) constant.value = mutator_.pick(kTexts);
    module_.constants.push_back(constant);
    return {{.mode = Mode::Constant, .constant = ConstantId(module_.constants.size() - 1)}, constant.type};
  }

  /// Of that type, if there is one.
  Available one_of(TypeId type) {
    std::vector<Available> fitting;
    std::ranges::copy_if(pool_, std::back_inserter(fitting), [&](const Available& each) { return each.type == type; });
    if (type.index <= static_cast<size_t>(TypeKind::Str)) fitting.push_back(make(types_[type].kind));
    return mutator_.pick(fitting.empty() ? pool_ : fitting);
  }

  Operand passed(const Available& value, Passing passing) {
    Operand operand = value.operand;
    if (operand.mode == Mode::Constant || passing == Passing::Owned) return operand;
    const bool copies = !types_.is_managed(value.type) && mutator_.one_in(2);
    operand.mode = passing == Passing::Lent ? Mode::Lend : copies ? Mode::Copy : Mode::Borrow;
    return operand;
  }

  Place new_register(TypeId type) {
    function_.registers.push_back(type);
    return {Register(function_.registers.size() - 1)};
  }

  TypeId intern(TypeKind kind, std::vector<TypeId> arguments) {
    return types_.intern({kind, {}, std::move(arguments)});
  }

  void replace_operand(Instruction& instruction) {
    if (instruction.operands.empty()) return;
    Operand& operand = mutator_.pick(instruction.operands);
    if (operand.mode != Mode::Constant && (!operand.place.is_register() || mutator_.one_in(4))) {
      operand.mode = static_cast<Mode>(1 + mutator_.below(4));
      return;
    }
    const TypeId type = operand.mode == Mode::Constant ? module_.constants[operand.constant.index].type
                                                       : function_.registers[operand.place.local.index];
    const Passing passing = operand.mode == Mode::Borrow ? Passing::Borrowed : Passing::Owned;
    operand = passed(one_of(type), operand.mode == Mode::Lend ? Passing::Lent : passing);
  }

  /// Drops the target, or makes its register one with another of its type.
  void replace_target(Instruction& instruction) {
    const Register old = instruction.target.local;
    if (!old || mutator_.one_in(4)) return void(instruction.target = {});
    Register other(mutator_.below(function_.registers.size()));
    while (function_.registers[other.index] != function_.registers[old.index])
      other = Register((other.index + 1) % function_.registers.size());
    const auto rename = [&](Place& place) {
      if (place.local == old) place.local = other;
      for (Step& step : place.path) step.position = step.position == old ? other : step.position;
    };
    for (Instruction& each : function_.code) {
      rename(each.target);
      for (Operand& operand : each.operands) rename(operand.place);
    }
  }

  void replace_operation(Instruction& instruction) {
    const OpcodeInfo& old = info_of(instruction.opcode);
    if (old.index == IndexForm::Intrinsic) instruction.index = mutator_.below(intrinsic_count());
    if (old.index == IndexForm::Function) instruction.index = mutator_.below(module_.functions.size());
    if (old.index != IndexForm::None) return;
    for (;;) {
      instruction.opcode = static_cast<Opcode>(mutator_.below(std::size(kOpcodes)));
      const OpcodeInfo& now = info_of(instruction.opcode);
      if (now.operands == old.operands && now.flow == old.flow && now.index == old.index) return;
    }
  }

  void redirect(Instruction& instruction) {
    const auto anywhere = static_cast<uint32_t>(mutator_.below(function_.code.size()));
    if (!instruction.jumps.empty()) return void(mutator_.pick(instruction.jumps) = anywhere);
    insert({{.opcode = Opcode::JumpIf, .operands = {one_of(TypeTable::scalar(TypeKind::Bool)).operand}}});
    function_.code[position_].jumps = {anywhere};
  }

  void shift_jumps(ptrdiff_t distance) {
    for (Instruction& each : function_.code) {
      for (uint32_t& jump : each.jumps) jump += jump > position_ ? distance : 0;
    }
  }

  void remove() {
    if (position_ + 1 == function_.code.size()) return;
    shift_jumps(-1);
    function_.code.erase(function_.code.begin() + position_);
  }

  void insert(const std::vector<Instruction>& code) {
    shift_jumps(std::ssize(code));
    function_.code.insert(function_.code.begin() + position_, code.begin(), code.end());
  }

  /// Inserts an instruction whose result goes to a new register, and from there into a place or nowhere. Any jumps
  /// lead past all that.
  void insert_giving(Instruction instruction, TypeId result) {
    std::vector code{std::move(instruction)};
    const bool is_managed = result && types_.is_managed(result);
    const bool may_omit = info_of(code[0].opcode).target == TargetForm::Optional && !is_managed;
    if (result && !(may_omit && mutator_.one_in(3))) {
      const Operand value{is_managed ? Mode::Move : Mode::Copy, code[0].target = new_register(result)};
      if (const Available home = one_of(result); home.type == result && home.operand.place.exists()) {
        const Place& place = home.operand.place;
        if (place.is_register() && checks::is_owning(module_, function_, place.local))
          code.push_back({.opcode = Opcode::Drop, .operands = {{Mode::Move, place}}});
        code.push_back({.opcode = Opcode::Assign, .target = place, .operands = {value}});
      } else if (is_managed) {
        // Later edits can use the value before it is dropped.
        code.push_back(
            {Opcode::Intrinsic, static_cast<uint32_t>(Intrinsic::ValueHash), {}, {{Mode::Borrow, value.place}}});
        code.push_back({.opcode = Opcode::Drop, .operands = {value}});
      }
    }
    const size_t jump_count = code[0].jumps.size();
    insert(code);
    function_.code[position_].jumps.assign(jump_count, position_ + code.size());
  }

  void insert_intrinsic() {
    const auto intrinsic = static_cast<Intrinsic>(mutator_.below(intrinsic_count()));
    for (int tries = 0; tries < 100; ++tries) {
      Instruction call{Opcode::Intrinsic, static_cast<uint32_t>(intrinsic)};
      std::vector<TypeId> arguments;
      for (const Passing passing : parameters_of(intrinsic)) {
        const Available& value = mutator_.pick(pool_);
        arguments.push_back(value.type);
        call.operands.push_back(passed(value, passing));
      }
      std::optional<Type> result = result_of(types_, intrinsic, arguments);
      if (!result) continue;
      if (intrinsic == Intrinsic::DictNew) result->arguments = {mutator_.pick(pool_).type, mutator_.pick(pool_).type};
      return insert_giving(std::move(call), types_.intern(*result));
    }
  }

  void insert_call() {
    const auto index = static_cast<uint32_t>(mutator_.below(module_.functions.size()));
    const Function& callee = module_.functions[index];
    const bool closes = mutator_.one_in(4);
    Instruction call{closes ? Opcode::MakeClosure : Opcode::Call, index};
    Type closure{TypeKind::Function};
    for (size_t at = 0; at < callee.parameters.size(); ++at) {
      if (closes && at >= callee.capture_count) {
        closure.arguments.push_back(callee.registers[at]);
        closure.lent.push_back(callee.parameters[at] == Passing::Lent);
      } else {
        call.operands.push_back(passed(one_of(callee.registers[at]), closes ? Passing::Owned : callee.parameters[at]));
      }
    }
    closure.arguments.push_back(callee.result);
    if (closes) return insert_giving(std::move(call), types_.intern(closure));
    if (callee.result != kUnit || mutator_.one_in(2)) return insert_giving(std::move(call), callee.result);
    call.opcode = Opcode::CallCatching;
    insert_giving(std::move(call), nominal(TypeKind::Enum, {{}, {TypeTable::scalar(TypeKind::Str)}}));
  }

  /// Calls a function that does nothing yet, and takes its arguments in any way.
  void insert_new_function() {
    Function callee{.identity = "added" + std::to_string(module_.functions.size()), .generator = mutator_.one_in(3)};
    Instruction call{Opcode::Call, static_cast<uint32_t>(module_.functions.size())};
    for (size_t left = mutator_.below(4); left > 0; --left) {
      const Available& value = mutator_.pick(pool_);
      const auto passing = static_cast<Passing>(mutator_.below(value.operand.place.exists() ? 3 : 2));
      if (passing == Passing::Owned && types_.is_managed(value.type))
        callee.code.push_back(
            {.opcode = Opcode::Drop, .operands = {{Mode::Move, {Register(callee.registers.size())}}}});
      callee.registers.push_back(value.type);
      callee.parameters.push_back(passing);
      call.operands.push_back(passed(value, passing));
    }
    callee.capture_count = mutator_.below(callee.parameters.size() + 1);
    callee.result = callee.generator ? intern(TypeKind::Generator, {mutator_.pick(pool_).type}) : kUnit;
    callee.code.push_back({.opcode = Opcode::Return, .operands = {make(TypeKind::Unit).operand}});
    insert_giving(std::move(call), module_.functions.emplace_back(std::move(callee)).result);
  }

  TypeId nominal(TypeKind kind, std::vector<Fields> variants) {
    const TypeId id = types_.intern({kind, "T" + std::to_string(mutator_.random())});
    if (types_.variants(id).empty()) types_.define(id, std::move(variants));
    return id;
  }

  void insert_aggregate() {
    Instruction make{Opcode::MakeList};
    Fields fields;
    const bool is_list = mutator_.one_in(3);
    for (size_t left = mutator_.below(6); left > 0; --left) {
      const Available value = is_list && !fields.empty() ? one_of(fields[0]) : mutator_.pick(pool_);
      fields.push_back(value.type);
      make.operands.push_back(value.operand);
    }
    if (is_list) return insert_giving(std::move(make), intern(TypeKind::List, {fields.empty() ? kUnit : fields[0]}));
    make.opcode = mutator_.one_in(2) ? Opcode::MakeRecord : Opcode::MakeVariant;
    const bool is_record = make.opcode == Opcode::MakeRecord;
    insert_giving(std::move(make), is_record ? nominal(TypeKind::Record, {fields})
                                             : nominal(TypeKind::Enum, {fields, {}, {mutator_.pick(pool_).type}}));
  }

  /// Chooses a value, then something that can be done with one of its type.
  void insert_operation() {
    const Available value = mutator_.pick(pool_);
    const Type& type = types_[value.type];
    Instruction instruction{.operands = {passed(value, Passing::Borrowed)}};
    const auto finish = [&](Opcode opcode, TypeId result, size_t jump_count = 0) {
      instruction.opcode = opcode;
      instruction.jumps.resize(jump_count);
      insert_giving(instruction, result);
    };
    if (mutator_.one_in(3)) {
      const bool yields = function_.generator && mutator_.one_in(2);
      instruction.operands = {yields ? one_of(types_[function_.result].arguments[0]).operand : value.operand};
      return yields ? finish(Opcode::Yield, {}) : finish(Opcode::Assign, value.type);
    }
    switch (type.kind) {
      case TypeKind::Generator: return finish(Opcode::Next, type.arguments[0], 1);
      case TypeKind::Enum: return finish(Opcode::Switch, {}, types_.variants(value.type).size());
      case TypeKind::List:
      case TypeKind::Dict: return finish(Opcode::Length, kInt);
      case TypeKind::Function:
        for (size_t at = 0; at < type.lent.size(); ++at)
          instruction.operands.push_back(
              passed(one_of(type.arguments[at]), type.lent[at] ? Passing::Lent : Passing::Owned));
        return finish(Opcode::CallValue, type.arguments.back());
      default: break;
    }
    const auto opcode = static_cast<Opcode>(1 + mutator_.below(static_cast<size_t>(Opcode::Cast)));
    if (is_number(type.kind) && mutator_.one_in(4)) return finish(Opcode::Cast, TypeTable::scalar(any_scalar()));
    const bool counts = opcode == Opcode::ShiftLeft || opcode == Opcode::ShiftRight ||
                        (opcode == Opcode::Power && is_integer(type.kind));
    if (info_of(opcode).operands.size() == 2)
      instruction.operands.push_back(passed(one_of(counts ? kInt : value.type), Passing::Borrowed));
    if (opcode >= Opcode::Not) return finish(opcode, TypeTable::scalar(TypeKind::Bool));
    if (type.kind == TypeKind::Str) return finish(Opcode::Concat, value.type);
    finish(opcode, opcode == Opcode::Divide && is_integer(type.kind) ? TypeTable::scalar(TypeKind::Float) : value.type);
  }

  Module& module_;
  TypeTable& types_;
  Mutator& mutator_;
  Function function_;  ///< A copy, since the edit may not be kept.
  uint32_t position_;
  std::vector<Register> roots_;  ///< Those that are probably full.
  std::vector<Available> pool_;
};

bool verifies(const Module& module, const Function& function) {
  try {
    checks::check_header(module, function);
    for (const Instruction& instruction : function.code) checks::check_instruction(module, function, instruction);
    checks::check_flow(module, function);
    return true;
  } catch (const checks::Fault&) {
    return false;
  }
}

}  // namespace

void mutate_code(Module& module, Mutator& mutator) {
  if (module.functions.empty()) return;
  const FunctionId id(mutator.below(module.functions.size()));
  if (module.functions[id.index].parameters.empty() && mutator.one_in(16)) {
    module.entry = {.main = id};  // The linker then leaves out the rest.
    return;
  }
  size_t edits = 1 + mutator.below(3);
  for (int attempt = 0; attempt < kAttempts && edits > 0; ++attempt) {
    Function edited = Editor(module, id, mutator).edit();
    const bool is_valid = verifies(module, edited);
    if (!is_valid && !mutator.one_in(32)) continue;
    module.functions[id.index] = std::move(edited);
    edits = is_valid ? edits - 1 : 0;
  }
}

}  // namespace incan::fuzz
