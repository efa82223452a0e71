#include "vm/interpreter/unwinder.hpp"

#include <algorithm>

#include "vm/interpreter/machine.hpp"

namespace incan::vm {
namespace {

/// A frame of the program, and the op that it is at.
struct Activation {
  const Op* op;
  Address frame;
  Routine* routine;  ///< Null once the walk has reached the host.
  bool innermost;

  static Activation top(const Machine& machine) {
    return {machine.op, machine.frame, machine.routine_at(machine.op), true};
  }
  Activation caller(const Machine& machine) const {
    const FrameLink& link = link_of(frame);
    return {link.call, link.caller, machine.routine_at(link.call), false};
  }
  const Site& site() const { return routine->site_of(op); }
  const incnsem::Instruction& instruction() const { return routine->instruction_of(op); }
  /// A call that could not even enter its callee is not caught.
  bool catches() const { return !innermost && instruction().opcode == incnsem::Opcode::CallCatching; }
};

void release(Machine& machine, const Activation& activation) {
  Routine& routine = *activation.routine;
  const Site& site = activation.site();
  const bool transferred = site.transfers && !activation.innermost;
  if (site.transfers) {
    for (const incnsem::Operand& operand : activation.instruction().operands) {
      if (operand.mode != incnsem::Mode::Lend || !operand.place.global) continue;
      machine.cell(operand.place.global).state = StaticCell::State::Ready;
    }
  }
  for (uint32_t index = site.staged_begin; !transferred && index < site.staged_end; ++index) {
    machine.store.release(routine.staged[index].layout->shape, activation.frame + routine.staged[index].offset);
  }
  machine.store.release(routine.held(site.position, transferred), activation.frame);
  if (routine.function.generator) generator_of(activation.frame).resume = routine.finish;
}

/// Adds the function's frame and those inlined into it, innermost first.
void describe(const Activation& activation, std::vector<TraceFrame>& frames) {
  const incnsem::Function& function = activation.routine->function;
  const auto add = [&](const std::string& name, const incnsem::Location& location) {
    if (!frames.empty() && frames.back().function == name && frames.back().location.source == location.source &&
        frames.back().location.line == location.line && frames.back().location.column == location.column) {
      ++frames.back().repeats;
    } else {
      frames.push_back(
          {name, location.source ? activation.routine->module.sources[location.source.index] : "", location});
    }
  };
  incnsem::Location location = activation.instruction().location;
  for (incnsem::InlinedId id = activation.instruction().inlined; id;) {
    const incnsem::InlinedFrame& inlined = function.inlined[id.index];
    if (!inlined.hidden) add(inlined.name, location);
    location = inlined.call;
    id = inlined.parent;
  }
  if (!function.hidden) add(function.name, location);
}

}  // namespace

std::vector<TraceFrame> traceback(const Machine& machine) {
  std::vector<TraceFrame> frames;
  for (Activation at = Activation::top(machine); at.routine != nullptr; at = at.caller(machine)) describe(at, frames);
  std::ranges::reverse(frames);
  return frames;
}

std::vector<TraceFrame> traceback_or_wait(const Machine& machine) {
  std::vector<TraceFrame> frames = traceback(machine);
  const incnsem::TypeTable& types = machine.module().types;
  const Shared& ring = machine.store.shared();
  // A task is a generator of Options, and the main one is the oldest.
  for (const Shared* object = ring.previous; frames.empty() && object != &ring; object = object->previous) {
    const incnsem::Type& type = types[TypeId(object->type)];
    if (type.kind != TypeKind::Generator || types[type.arguments[0]].name != "Option") continue;
    const auto& task = static_cast<const Generator&>(*object);
    if (task.resume == nullptr || task.resume == task.routine->body || task.resume == task.routine->finish) continue;
    describe({.op = task.resume - 1, .routine = task.routine}, frames);
    std::ranges::reverse(frames);
  }
  return frames;
}

TraceFrame innermost_frame(const Machine& machine) {
  std::vector<TraceFrame> frames;
  for (Activation at = Activation::top(machine); at.routine != nullptr && frames.empty(); at = at.caller(machine))
    describe(at, frames);
  return frames.empty() ? TraceFrame() : frames.front();
}

bool unwind_to_catching_call(Machine& machine) {
  Activation catcher = Activation::top(machine);
  while (catcher.routine != nullptr && !catcher.catches()) catcher = catcher.caller(machine);
  if (catcher.routine == nullptr) return false;
  for (Activation at = Activation::top(machine); at.frame != catcher.frame; at = at.caller(machine))
    release(machine, at);
  machine.op = catcher.op + 1;
  machine.frame = catcher.frame;
  return true;
}

void unwind_to_host(Machine& machine) {
  for (Activation at = Activation::top(machine); at.routine != nullptr; at = at.caller(machine)) release(machine, at);
}

}  // namespace incan::vm
