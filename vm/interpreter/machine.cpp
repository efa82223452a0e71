#include "vm/interpreter/machine.hpp"

#include <algorithm>

#include "vm/interpreter/unwinder.hpp"
#include "vm/interruption.hpp"
#include "vm/threader/threader.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm {
namespace {

/// Calls check only the bytes of stack that they use. The depth is counted each time that this allowance runs out,
/// after which it doubles.
constexpr size_t kFirstStackAllowance = 64 << 10;
/// Room for the host's own frame, which holds a result and an argument.
constexpr size_t kMinStackBytes = 4 << 20;
constexpr size_t kMaxStackBytes = size_t{1} << 30;
constexpr Offset kLinkBytes = sizeof(FrameLink);

}  // namespace

Failure::Kind failure_kind(Raised::Kind kind) {
  switch (kind) {
    case Raised::Kind::Stream: return Failure::Kind::Stream;
    case Raised::Kind::StepLimit: return Failure::Kind::StepLimit;
    case Raised::Kind::MemoryLimit: return Failure::Kind::MemoryLimit;
    case Raised::Kind::TimeLimit: return Failure::Kind::TimeLimit;
    case Raised::Kind::MissingHost: return Failure::Kind::MissingHost;
    case Raised::Kind::Denied: return Failure::Kind::Denied;
    case Raised::Kind::Provider: return Failure::Kind::Provider;
    default: return Failure::Kind::Program;
  }
}

Machine::Machine(const incnsem::Module& module, Writer& out, Writer& err, const Options& options)
    : store(module.types),
      meter(options.limits),
      watcher(options.watcher),
      task_observer(options.task_observer),
      skip_waits(options.skip_waits),
      providers(options.providers),
      module_(module),
      out_(out),
      err_(err),
      interruption_(options.interruption),
      max_call_depth_(options.max_call_depth),
      stack_(kMinStackBytes, std::clamp(options.max_stack_bytes, kMinStackBytes, kMaxStackBytes)),
      statics_(module.statics.size()),
      constants_(module.constants.size()),
      routines_(module.functions.size()) {
  stack_limit = stack_.data() + kFirstStackAllowance;
  if (options.limits.memory_bytes) store.heap().limit(*options.limits.memory_bytes);
  if (meter.is_on()) store.meter = &meter;
  if (statics_.empty()) return;
  for (size_t index = 0; index < statics_.size(); ++index) {
    const Offset bytes = store.layout(module.statics[index].type).size;
    store.heap().charge(bytes);
    statics_[index].words.resize(bytes / kWord);
  }
  for (const incnsem::Function& function : module.functions) {
    for (const incnsem::Instruction& instruction : function.code) {
      if (instruction.opcode == incnsem::Opcode::Intrinsic) continue;
      for (const incnsem::Operand& operand : instruction.operands) {
        if (operand.mode == incnsem::Mode::Lend && operand.place.global)
          cell(operand.place.global).lent_to_calls = true;
      }
    }
  }
}

Machine::~Machine() {
  if (interruption_ != nullptr) interruption_->forget(*this);
}

bool Machine::is_interrupted() const { return interruption_ != nullptr && interruption_->is_requested(); }

void Machine::grow() {
  store.add_layouts(module_.types);
  for (size_t index = statics_.size(); index < module_.statics.size(); ++index) {
    StaticCell& added = statics_.emplace_back();
    added.words.resize(store.layout(module_.statics[index].type).size / kWord);
    added.lent_to_calls = true;  // Code that comes later may lend it.
  }
  constants_.resize(module_.constants.size());
  routines_.resize(module_.functions.size());
}

std::optional<Failure> Machine::call(incnsem::FunctionId id, Address argument, std::vector<Word>& result) {
  const Routine& callee = routine(id);
  const Offset result_bytes = store.layout(callee.function.result).size;
  const Offset arguments = result_bytes + kLinkBytes;
  Op code[] = {
      {.handler = handler_of(Step::Call), .c = arguments, .e = kUnlinkedFrame, .f = static_cast<Offset>(id.index)},
      {.handler = halt}};
  op = code;
  Address host_frame = frame = stack_.data() + kLinkBytes;
  link_of(frame) = {};
  for (const Parameter& parameter : callee.signature.parameters) {
    if (parameter.by_address) {
      at<Address>(frame, arguments) = argument;
    } else {
      copy_words(frame + arguments, argument, parameter.size());
    }
    if (parameter.passing == Passing::Owned) retain(parameter.layout->shape, argument);
  }
  std::optional<Failure> failure = run();
  op = nullptr;
  if (!failure) result.assign(&at<Word>(host_frame), &at<Word>(host_frame, result_bytes));
  return failure;
}

std::optional<Failure> Machine::run() {
  for (;;) {
    Raised raised;
    try {
      execute(*this);
      return std::nullopt;
    } catch (Raised& thrown) {
      raised = std::move(thrown);
    } catch (const std::bad_alloc&) {
      raised = {std::string(kOutOfMemoryMessage), Raised::Kind::Exhausted};
    }
    if (is_interrupted()) {
      exhausted_ = true;  // It may be halfway through an instruction, where nothing says what the frame owns.
      return Failure{Failure::Kind::Interrupted, "interrupted", traceback_or_wait(*this)};
    }
    if (raised.kind == Raised::Kind::Catchable && unwind_to_catching_call(*this)) {
      caught = std::move(raised.message);
      continue;
    }
    Failure failure{failure_kind(raised.kind), std::move(raised.message), traceback(*this)};
    if (raised.kind == Raised::Kind::Exhausted || raised.kind == Raised::Kind::MemoryLimit) {
      exhausted_ = true;
    } else {
      unwind_to_host(*this);
    }
    return failure;
  }
}

std::optional<Failure> Machine::initialize_statics() {
  std::vector<Word> value;
  for (const incnsem::StaticId id : module_.initialization) {
    if (auto failure = call(module_.statics[id.index].initializer, nullptr, value)) return failure;
    std::ranges::copy(value, cell(id).words.begin());
    cell(id).state = StaticCell::State::Ready;
  }
  return std::nullopt;
}

size_t Machine::shut_down() {
  if (!exhausted_) {
    for (size_t index = 0; index < statics_.size(); ++index) {
      if (std::exchange(statics_[index].state, StaticCell::State::Unset) == StaticCell::State::Unset) continue;
      store.release(store.layout(module_.statics[index].type).shape, statics_[index].value());
    }
    store.break_cycles();
    store.release_kept();
  }
  return store.heap().live_blocks();
}

Routine& Machine::routine(incnsem::FunctionId id) {
  std::unique_ptr<Routine>& routine = routines_[id.index];
  if (!routine) routine = std::make_unique<Routine>(store, module_, id);
  return *routine;
}

void Machine::link(Routine& routine) {
  if (routine.entry != nullptr) return;
  thread(*this, routine);
  routines_by_code_[routine.code.data()] = &routine;
  executed_.push_back(routine.id);
  if (interruption_ != nullptr) interruption_->cover(*this, routine);
}

Routine* Machine::routine_at(const Op* position) const {
  const auto after = routines_by_code_.upper_bound(position);
  if (after == routines_by_code_.begin()) return nullptr;
  Routine* routine = std::prev(after)->second;
  return std::less<>()(&routine->code.back(), position) ? nullptr : routine;
}

void Machine::extend_stack(const std::byte* end) {
  if (end <= stack_limit) return;
  size_t depth = 0;
  for (Address caller = frame; caller != nullptr; caller = link_of(caller).caller) ++depth;
  const size_t needed = end - stack_.data();
  if (depth > max_call_depth_ || needed > stack_.size()) raise("RecursionError: maximum recursion depth exceeded");
  Address new_limit = stack_.data() + std::min(needed * 2, stack_.size());
  store.heap().charge(new_limit - stack_limit);
  stack_limit = new_limit;
}

Object* Machine::constant_object(incnsem::ConstantId id) {
  Object*& object = constants_[id.index];
  if (object == nullptr) {
    const incnsem::Constant& constant = module_.constants[id.index];
    const Layout& layout = store.layout(constant.type);
    const auto& bytes = std::get<std::string>(constant.value);
    object = layout.kind == TypeKind::Str ? static_cast<Object*>(strings::make(store, bytes))
                                          : lists::from_bytes(store, layout, bytes);
    store.keep(object);
  }
  return object;
}

void Machine::write_line(Writer& writer, std::string_view line) {
  line_.assign(line).push_back('\n');
  if (const std::optional<std::string> refusal = writer.write(line_)) raise(*refusal, Raised::Kind::Stream);
}

}  // namespace incan::vm
