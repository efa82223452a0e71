#include "vm/interpreter/natives.hpp"

#include "vm/interpreter/machine.hpp"
#include "vm/interpreter/unwinder.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm {
namespace {

template <class Number>
Number checked(incnsem::Computed<Number> computed, TypeKind kind) {
  if (computed.fault != incnsem::NumberFault::None) raise_fault(computed.fault, kind);
  return computed.value;
}

/// The `u64` arithmetic of hashes and random generators, unless it faults.
bool compute_unsigned(incnsem::Arithmetic operation, Word left, Word right, Word& result) {
  using enum incnsem::Arithmetic;
  switch (operation) {
    case Add: return !__builtin_add_overflow(left, right, &result);
    case Subtract: return !__builtin_sub_overflow(left, right, &result);
    case Multiply: return !__builtin_mul_overflow(left, right, &result);
    case FloorDivide:
    case Modulo:
      if (right == 0) return false;
      result = operation == Modulo ? left % right : left / right;
      return true;
    case ShiftLeft:
    case ShiftRight:
      if (right >= 64) return false;
      result = operation == ShiftLeft ? left << right : left >> right;
      return true;
    default: return false;
  }
}

const Layout& layout_of(const Op& op, Machine& machine) { return machine.store.layout(TypeId(op.f)); }
StaticCell& cell_of(const Op& op, Machine& machine) { return machine.cell(incnsem::StaticId(op.d)); }

}  // namespace

void raise_fault(incnsem::NumberFault fault, TypeKind kind) { raise(incnsem::fault_message(fault, kind)); }

Address find_item(const Op& op, Address frame, Machine& machine, bool write) {
  auto*& collection = at<Collection*>(op.place(frame));
  auto position = at<uint64_t>(frame, op.c);
  if (machine.store.layout_of(collection).kind == TypeKind::List) {
    position = lists::position_of(static_cast<List*>(collection), static_cast<int64_t>(position));
  } else if (position >= collection->size) {
    raise("KeyError: no such entry in dict");
  }
  if (write) machine.store.unique(collection);
  return reinterpret_cast<Address>(collection) + op.d + position * op.f;
}

namespace natives {

void arithmetic(const Op& op, Address frame, Machine&) {
  using incnsem::Arithmetic;
  const auto operation = static_cast<Arithmetic>(op.e);
  const auto kind = static_cast<TypeKind>(op.f);
  if (Word result = 0;
      kind == TypeKind::U64 && compute_unsigned(operation, at<Word>(frame, op.b), at<Word>(frame, op.c), result)) {
    at<Word>(frame, op.a) = result;
    return;
  }
  if (incnsem::is_float(kind)) {
    at<double>(frame, op.a) =
        checked(incnsem::compute_float(operation, kind, at<double>(frame, op.b), at<double>(frame, op.c)), kind);
    return;
  }
  const bool counts =
      operation == Arithmetic::Power || operation == Arithmetic::ShiftLeft || operation == Arithmetic::ShiftRight;
  const Int128 left = read_integer(kind, frame + op.b);
  const Int128 right = read_integer(counts ? TypeKind::I64 : kind, frame + op.c);
  if (operation == Arithmetic::Divide) {
    at<double>(frame, op.a) = checked(incnsem::divide_integers(kind, left, right), kind);
  } else {
    write_integer(kind, frame + op.a, checked(incnsem::compute_integer(operation, kind, left, right), kind));
  }
}

void cast(const Op& op, Address frame, Machine&) {
  const auto from = op.e == static_cast<Offset>(TypeKind::Bool) ? TypeKind::U8 : static_cast<TypeKind>(op.e);
  const auto to = static_cast<TypeKind>(op.f);
  Address value = frame + op.b;
  if (incnsem::is_integer(to)) {
    return write_integer(to, frame + op.a,
                         incnsem::is_float(from) ? incnsem::float_to_integer(at<double>(value), to)
                                                 : incnsem::wrap_integer(read_integer(from, value), to));
  }
  const double result = incnsem::is_float(from) ? incnsem::round_float(at<double>(value), to)
                                                : incnsem::integer_to_float(read_integer(from, value), from, to);
  if (!incnsem::float_fits(result, to)) raise_fault(incnsem::NumberFault::NonFinite, to);
  at<double>(frame, op.a) = result;
}

void compare(const Op& op, Address frame, Machine&) {
  at<int64_t>(frame, op.a) = compare_scalars(static_cast<TypeKind>(op.f), frame + op.b, frame + op.c);
}

void retain_value(const Op& op, Address frame, Machine& machine) { retain(layout_of(op, machine).shape, frame + op.b); }

void release_value(const Op& op, Address frame, Machine& machine) {
  machine.store.release(layout_of(op, machine).shape, frame + op.b);
}

void make_box(const Op& op, Address frame, Machine& machine) {
  const Layout& layout = layout_of(op, machine);
  auto* box = machine.store.allocate<Object>(layout.id, layout.inline_size);
  copy_words(contents(box), frame + op.b, layout.inline_size);
  at<Object*>(frame, op.a) = box;
}

void make_list(const Op& op, Address frame, Machine& machine) {
  at<List*>(frame, op.a) = lists::from_values(machine.store, layout_of(op, machine), frame + op.b, op.c);
}

void make_closure(const Op& op, Address frame, Machine& machine) {
  Routine& routine = machine.routine(incnsem::FunctionId(op.d));
  auto* closure = machine.store.allocate<Closure>(TypeId(op.f), routine.signature.capture_bytes);
  closure->routine = &routine;
  copy_words(contents(closure), frame + op.b, routine.signature.capture_bytes);
  at<Closure*>(frame, op.a) = closure;
}

void make_generator(const Op& op, Address frame, Machine& machine) {
  Routine& routine = machine.routine(incnsem::FunctionId(op.d));
  auto* generator = machine.store.allocate<Generator>(TypeId(op.f), routine.generator_bytes);
  generator->routine = &routine;
  generator->resume = routine.body;
  for (size_t index = 0; const Parameter& parameter : routine.signature.parameters) {
    Address copy = contents(generator) + routine.registers[index++].offset;
    Address argument = parameter.by_address ? at<Address>(frame, parameter.offset) : frame + parameter.offset;
    if (parameter.layout->narrow()) {
      at<Word>(copy) = at<uint8_t>(argument);
    } else {
      copy_words(copy, argument, parameter.layout->size);
    }
  }
  retain(routine.kept, contents(generator));
  at<Generator*>(frame, op.a) = generator;
}

void concat(const Op& op, Address frame, Machine& machine) {
  at<String*>(frame, op.a) = strings::concat(machine.store, {&at<String*>(frame, op.b), static_cast<size_t>(op.c)});
}

void concat_onto(const Op& op, Address frame, Machine& machine) {
  const std::span parts(&at<String*>(frame, op.b), op.c);
  strings::append(machine.store, parts[0], parts.subspan(1));
  at<String*>(frame, op.a) = parts[0];
}

void check_static(const Op& op, Address, Machine& machine) {
  const StaticCell::State state = cell_of(op, machine).state;
  if (state == StaticCell::State::Ready) return;
  // A package does not know its private statics' names, and a task can read the message.
  raise(std::string("RuntimeError: a static was used ") +
        (state == StaticCell::State::Unset ? "before it had a value" : "while a call was changing it"));
}

void lend_static(const Op& op, Address, Machine& machine) { cell_of(op, machine).state = StaticCell::State::Lent; }
void return_static(const Op& op, Address, Machine& machine) { cell_of(op, machine).state = StaticCell::State::Ready; }

void charge(const Op& op, Address, Machine& machine) { machine.meter.charge(op.c); }

void take_caught(const Op& op, Address frame, Machine& machine) {
  at<Word>(frame, op.a) = machine.caught ? incnsem::kSomeVariant : incnsem::kNoneVariant;
  if (machine.caught) at<String*>(frame, op.a + kWord) = strings::make(machine.store, *machine.caught);
  machine.caught.reset();
}

void fail(const Op& op, Address frame, Machine&) { raise(at<String*>(frame, op.b)->view()); }

void watch(const Op&, Address, Machine& machine) {
  Watcher& watcher = *machine.watcher;
  if (!watcher.due.load(std::memory_order_relaxed)) return;
  const std::optional<std::string> stop = watcher.inspect(traceback(machine));
  watcher.due = false;
  if (stop) raise(*stop, Raised::Kind::Stopped);
}

}  // namespace natives
}  // namespace incan::vm
