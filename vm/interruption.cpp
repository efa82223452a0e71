#include "vm/interruption.hpp"

#include <csignal>

#include "vm/interpreter/machine.hpp"

namespace incan::vm {
namespace {

void stop(const Op* op, Address frame, Machine* machine) {
  machine->op = op;
  machine->frame = frame;
  raise("", Raised::Kind::Stopped);
}

/// The running thread reads a handler as one aligned word, so it sees either the old one or this.
void overwrite(Routine& routine) {
  for (Op& op : routine.code) std::atomic_ref(op.handler).store(stop, std::memory_order_relaxed);
}

}  // namespace

void Interruption::request() {
  const std::scoped_lock lock(mutex_);
  requested_ = true;
  for (const auto& [machine, run] : runs_) {
    for (Routine* routine : run.routines) overwrite(*routine);
  }
}

void Interruption::signal_runs(int signal) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [machine, run] : runs_) pthread_kill(run.thread, signal);
}

void Interruption::cover(const Machine& machine, Routine& routine) {
  const std::scoped_lock lock(mutex_);
  Run& run = runs_[&machine];
  run.thread = pthread_self();
  run.routines.push_back(&routine);
  if (requested_) overwrite(routine);
}

void Interruption::forget(const Machine& machine) {
  const std::scoped_lock lock(mutex_);
  runs_.erase(&machine);
}

}  // namespace incan::vm
