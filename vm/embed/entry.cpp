#include "vm/embed/entry.hpp"

namespace incan::vm {
namespace {

using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Operand;
using incnsem::Register;
using incnsem::TypeId;
using incnsem::TypeKind;
using incnsem::TypeTable;

constexpr std::string_view kArgument = "entry.argument";
constexpr std::string_view kResult = "entry.result";

class EntryWriter {
 public:
  explicit EntryWriter(incnsem::Module& module) : module_(module) {}

  incnsem::Function write(incnsem::FunctionId id) && {
    const incnsem::Function& callee = module_.functions[id.index];
    const Operand none = constant({TypeTable::scalar(TypeKind::Unit)});
    std::vector<Operand> arguments;
    for (size_t index = 0; index < callee.parameters.size(); ++index) {
      const Register value = perform(kArgument, none, callee.registers[index]);
      const incnsem::Passing passing = callee.parameters[index];
      arguments.push_back(passing == incnsem::Passing::Owned
                              ? taken(value)
                              : Operand{passing == incnsem::Passing::Lent ? Mode::Lend : Mode::Borrow, {value}});
    }
    const Register result = compute(Opcode::Call, id.index, arguments, callee.result);
    for (const Operand& argument : arguments) {
      if (argument.mode != Mode::Move) drop(argument.place.local);
    }

    // A tuple would stand for several arguments, so the result goes in a tuple of its own.
    const incnsem::Type shape{TypeKind::Record, "tuple", {callee.result}};
    const bool is_new = !module_.types.find(shape);
    const TypeId tuple = module_.types.intern(shape);
    if (is_new) module_.types.define(tuple, {{callee.result}});
    const Register wrapped = compute(Opcode::MakeRecord, 0, {{Mode::Copy, {result}}}, tuple);
    perform(kResult, {Mode::Borrow, {wrapped}}, TypeTable::scalar(TypeKind::Unit));
    drop(wrapped);
    function_.result = callee.result;
    function_.code.push_back({.opcode = Opcode::Return, .operands = {taken(result)}});
    return std::move(function_);
  }

 private:
  Operand constant(incnsem::Constant value) {
    module_.constants.push_back(std::move(value));
    return {.mode = Mode::Constant, .constant = incnsem::ConstantId(module_.constants.size() - 1)};
  }
  Operand taken(Register value) const {
    return {module_.types.is_managed(function_.registers[value.index]) ? Mode::Move : Mode::Copy, {value}};
  }
  void drop(Register value) {
    if (taken(value).mode == Mode::Move) function_.code.push_back({.opcode = Opcode::Drop, .operands = {taken(value)}});
  }
  Register compute(Opcode opcode, uint32_t index, std::vector<Operand> operands, TypeId type) {
    const Register target(function_.registers.size());
    function_.registers.push_back(type);
    function_.code.push_back({opcode, index, {target}, std::move(operands)});
    return target;
  }
  Register perform(std::string_view operation, const Operand& argument, TypeId answer) {
    const Operand name = constant({TypeTable::scalar(TypeKind::Str), std::string(operation)});
    return compute(Opcode::Intrinsic, static_cast<uint32_t>(incnsem::Intrinsic::ProviderCall), {name, argument},
                   answer);
  }

  incnsem::Module& module_;
  incnsem::Function function_{.identity = "{entry}", .name = "{entry}", .hidden = true};
};

}  // namespace

void make_entry(incnsem::Module& module, const incnsem::Entry& function) {
  module.functions.push_back(EntryWriter(module).write(function.main));
  module.entry = function;
  module.entry.main = incnsem::FunctionId(module.functions.size() - 1);
}

bool EntryPort::serves(const incnsem::ProviderOperation& operation) const {
  return operation.function.name == kArgument || operation.function.name == kResult || others_.serves(operation);
}

Value EntryPort::perform(const ProviderCall& call) {
  const std::string& name = call.operation.function.name;
  if (name != kArgument && name != kResult) return others_.perform(call);
  Value answer;
  if (name == kResult && call.arguments.size() == 1) result = call.arguments[0];
  if (name == kArgument && next_argument_ < arguments_.size()) answer = arguments_[next_argument_++];
  // The package's own code may name these operations too.
  if (const auto fault = call.misfit(answer)) throw ProviderFault{Failure::Kind::Provider, name + ": " + *fault};
  observer_.performed(call, nullptr, &answer);
  return answer;
}

}  // namespace incan::vm
