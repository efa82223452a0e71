#include "vm/providers/calls.hpp"

#include <fmt/core.h>

#include "vm/interpreter/machine.hpp"
#include "vm/interpreter/unwinder.hpp"
#include "vm/providers/port.hpp"
#include "vm/values/marshal.hpp"

namespace incan::vm {
namespace {

using incnsem::Instruction;
using incnsem::Intrinsic;
using incnsem::ProviderOperation;

std::optional<std::string> refusal_of(const std::optional<ProviderOperation>& operation,
                                      const ProviderPort* providers) {
  if (!operation) return "the bytecode describes a provider operation in a form that this VM cannot read";
  if (providers != nullptr && providers->serves(*operation)) return std::nullopt;
  return fmt::format("no host is registered for the provider operation `{}`", operation->function.name);
}

/// A tuple stands for its items, and `None` for no arguments.
Value::List spread(Value arguments, const incnsem::Type& type) {
  if (type.kind == TypeKind::Record && type.name == "tuple") return std::get<Value::List>(std::move(arguments.content));
  Value::List items;
  if (type.kind != TypeKind::Unit) items.push_back(std::move(arguments));
  return items;
}

/// Null unless the instruction names an operation by a constant.
const std::string* descriptor_in(const incnsem::Module& module, const Instruction& instruction) {
  if (instruction.opcode != incnsem::Opcode::Intrinsic) return nullptr;
  const auto intrinsic = static_cast<Intrinsic>(instruction.index);
  if (intrinsic != Intrinsic::ProviderCall && intrinsic != Intrinsic::ProviderRequire) return nullptr;
  const incnsem::Operand& operand = instruction.operands[0];
  if (operand.mode != incnsem::Mode::Constant) return nullptr;
  return &std::get<std::string>(module.constants[operand.constant.index].value);
}

struct CallSite {
  std::string_view function;
  incnsem::Location location;
};

/// The place in the user's code that is nearest to the instruction. `caller` is that of a call of the function.
CallSite site_of(const incnsem::Function& function, const Instruction& instruction, CallSite caller) {
  incnsem::Location location = instruction.location;
  for (incnsem::InlinedId id = instruction.inlined; id; id = function.inlined[id.index].parent) {
    if (!function.inlined[id.index].hidden) return {function.inlined[id.index].name, location};
    location = function.inlined[id.index].call;
  }
  // A `provider_require` has the location of the call that it stands for, wherever it lies.
  const bool stands_for_call = instruction.opcode == incnsem::Opcode::Intrinsic &&
                               static_cast<Intrinsic>(instruction.index) == Intrinsic::ProviderRequire;
  return function.hidden && !stands_for_call ? caller : CallSite{function.name, location};
}

}  // namespace

void call_provider(const Op& op, Address frame, Machine& machine) {
  std::optional<ProviderOperation> operation = incnsem::parse_descriptor(at<String*>(frame, op.b)->view());
  if (const auto refusal = refusal_of(operation, machine.providers)) raise(*refusal, Raised::Kind::MissingHost);
  const incnsem::TypeTable& types = machine.module().types;
  const TypeId arguments(op.d);
  const TypeId result(op.f);
  const ProviderCall call{
      .operation = std::move(operation).value_or(ProviderOperation()),
      .arguments =
          spread(read_value(machine.store.heap(), machine.store.layout(arguments), frame + op.c), types[arguments]),
      .site = [&] { return innermost_frame(machine); },
      .misfit = [&](const Value& answer) { return misfit(types, result, answer); },
  };
  try {
    write_value(machine.store, machine.store.layout(result), machine.providers->perform(call), frame + op.a);
  } catch (const ProviderFault& fault) {
    raise(fault.message, fault.kind == Failure::Kind::Denied ? Raised::Kind::Denied : Raised::Kind::Provider);
  }
}

std::optional<Failure> find_missing_host(const incnsem::Module& module, const ProviderPort* providers) {
  std::vector<std::pair<incnsem::FunctionId, CallSite>> reached;
  std::vector<bool> seen(module.functions.size());
  const auto reach = [&](incnsem::FunctionId id, CallSite site) {
    if (!id || seen[id.index]) return;
    seen[id.index] = true;
    reached.emplace_back(id, site);
  };
  for (const incnsem::StaticId id : module.initialization) reach(module.statics[id.index].initializer, {});
  reach(module.entry.main, {});
  for (size_t next = 0; next < reached.size();) {
    const auto [id, caller] = reached[next++];
    const incnsem::Function& function = module.functions[id.index];
    for (const Instruction& instruction : function.code) {
      if (info_of(instruction.opcode).index == incnsem::IndexForm::Function) {
        reach(incnsem::FunctionId(instruction.index), site_of(function, instruction, caller));
      }
      const std::string* descriptor = descriptor_in(module, instruction);
      auto refusal = descriptor ? refusal_of(incnsem::parse_descriptor(*descriptor), providers) : std::nullopt;
      if (!refusal) continue;
      Failure failure{Failure::Kind::MissingHost, std::move(*refusal)};
      if (const auto [name, location] = site_of(function, instruction, caller); location.source) {
        failure.traceback.push_back({std::string(name), module.sources[location.source.index], location});
      }
      return failure;
    }
  }
  return std::nullopt;
}

}  // namespace incan::vm
