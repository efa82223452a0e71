#include "vm/live_program.hpp"

#include <algorithm>
#include <stdexcept>

#include "incnsem/package/references.hpp"
#include "vm/interpreter/machine.hpp"

namespace incan::vm {
namespace {

using incnsem::ConstantId;
using incnsem::FunctionId;
using incnsem::SourceId;
using incnsem::StaticId;

/// Threaded code points into the module, so room for what it may point to is set aside once. It costs only addresses.
constexpr size_t kCapacity = size_t{1} << 19;

/// Where the ids of an added module lie in the whole.
struct Relocation {
  std::vector<TypeId> types;
  std::vector<StaticId> statics;
  uint32_t first_function = 0;
  uint32_t first_constant = 0;
  uint32_t first_source = 0;

  TypeId operator()(TypeId id) const { return types[id.index]; }
  StaticId operator()(StaticId id) const { return statics[id.index]; }
  FunctionId operator()(FunctionId id) const { return FunctionId(first_function + id.index); }
  ConstantId operator()(ConstantId id) const { return ConstantId(first_constant + id.index); }
  SourceId operator()(SourceId id) const { return SourceId(first_source + id.index); }
};

[[noreturn]] void refuse_change(const std::string& name) {
  throw std::runtime_error("`" + name + "` has changed since it was first loaded");
}

}  // namespace

LiveProgram::LiveProgram(Writer& out, Writer& err, const Options& options) {
  module_.functions.reserve(kCapacity);
  module_.constants.reserve(kCapacity);
  machine_ = std::make_unique<Machine>(module_, out, err, options);
}

LiveProgram::~LiveProgram() { machine_->shut_down(); }

std::vector<TypeId> LiveProgram::add_types(const incnsem::TypeTable& types) {
  const size_t known = module_.types.size();
  std::vector<TypeId> ids;
  for (size_t index = 0; index < types.size(); ++index) {
    incnsem::Type type = types[TypeId(index)];
    for (TypeId& argument : type.arguments) argument = ids.at(argument.index);
    ids.push_back(module_.types.intern(type));
  }
  TypeId changed;
  for (size_t index = 0; index < types.size(); ++index) {
    std::vector<incnsem::Fields> variants = types.variants(TypeId(index));
    for (incnsem::Fields& fields : variants) {
      for (TypeId& field : fields) field = ids[field.index];
    }
    if (variants == module_.types.variants(ids[index])) continue;
    if (ids[index].index < known) {
      changed = ids[index];
    } else {
      module_.types.define(ids[index], std::move(variants));
    }
  }
  if (changed) refuse_change(module_.types.display(changed));
  return ids;
}

std::vector<StaticId> LiveProgram::add(const incnsem::Module& module) {
  if (module_.functions.size() + module.functions.size() > kCapacity ||
      module_.constants.size() + module.constants.size() > kCapacity) {
    throw std::runtime_error("there is no room for more code");
  }
  Relocation relocation{add_types(module.types),
                        {},
                        static_cast<uint32_t>(module_.functions.size()),
                        static_cast<uint32_t>(module_.constants.size()),
                        static_cast<uint32_t>(module_.sources.size())};
  for (const incnsem::Static& global : module.statics) {
    const auto known = statics_.find(global.identity);
    if (known != statics_.end() && module_.statics[known->second.index].type != relocation(global.type)) {
      refuse_change(global.identity);
    }
  }
  for (incnsem::Static global : module.statics) {
    global.type = relocation(global.type);
    global.initializer = relocation(global.initializer);
    const auto [entry, is_new] = statics_.try_emplace(global.identity, module_.statics.size());
    if (is_new) module_.statics.emplace_back();
    module_.statics[entry->second.index] = std::move(global);
    relocation.statics.push_back(entry->second);
  }
  module_.sources.insert(module_.sources.end(), module.sources.begin(), module.sources.end());
  for (const incnsem::Constant& constant : module.constants) {
    module_.constants.emplace_back(constant).type = relocation(constant.type);
  }
  for (const incnsem::Function& function : module.functions) {
    incnsem::map_references(module_.functions.emplace_back(function), relocation);
  }
  try {
    machine_->grow();
  } catch (const Raised& raised) {
    throw std::runtime_error(raised.message);
  }

  std::vector<StaticId> order(module.initialization.size());
  std::ranges::transform(module.initialization, order.begin(), [&](StaticId id) { return relocation(id); });
  return order;
}

bool LiveProgram::has_value(StaticId id) const { return machine_->cell(id).state != StaticCell::State::Unset; }

std::optional<Failure> LiveProgram::initialize(StaticId id) {
  const incnsem::Static& global = module_.statics[id.index];
  std::vector<Word> value;
  try {
    if (auto failure = machine_->call(global.initializer, nullptr, value)) return failure;
  } catch (const Raised& raised) {  // From linking, before any frame exists.
    return Failure{.message = raised.message};
  }
  StaticCell& cell = machine_->cell(id);
  if (has_value(id)) machine_->store.release(machine_->store.layout(global.type).shape, cell.value());
  std::ranges::copy(value, cell.words.begin());
  cell.state = StaticCell::State::Ready;
  return std::nullopt;
}

}  // namespace incan::vm
