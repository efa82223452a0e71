#include "vm/threader/threader.hpp"

#include <algorithm>

#include "vm/interpreter/natives.hpp"
#include "vm/threader/context.hpp"

namespace incan::vm {
namespace {

using incnsem::Instruction;
using incnsem::Mode;
using incnsem::Opcode;

constexpr size_t kMaxKnownVariants = 6;

bool is_conditional_jump(const Instruction& instruction) {
  return instruction.opcode == Opcode::JumpIf || instruction.opcode == Opcode::JumpUnless;
}

/// Walks a function's instructions in order, and threads its control flow itself.
class Threader {
 public:
  Threader(Machine& machine, Routine& routine)
      : routine_(routine),
        code_(routine.function.code),
        plan_(plan_frame(machine, routine)),
        assembler_(routine),
        operands_(machine, routine, plan_, assembler_),
        context_{machine, routine, plan_, assembler_, operands_},
        finish_(assembler_.new_label()) {}

  void thread() {
    for (const RegisterPlan& plan : plan_.registers) routine_.registers.push_back({plan.slot, plan.layout});
    const Label entry = assembler_.new_label();
    const Label body = assembler_.new_label();
    retain_owned_captures();
    assembler_.bind(entry);
    if (routine_.function.generator) make_generator();
    assembler_.bind(body);
    while (position_ < code_.size()) {
      start_instruction();
      if (context_.machine.meter.is_on()) charge_stretch();
      if (is_watched()) assembler_.emit_native(natives::watch, {});
      const Instruction& instruction = code_[position_++];
      thread_instruction(instruction);
      update_known_variants(instruction);
    }
    if (routine_.function.generator) {
      assembler_.bind(finish_);
      assembler_.emit(Step::Finish, {});
    }
    assembler_.finish();

    routine_.closure_entry = routine_.code.data();
    routine_.entry = assembler_.op_at(entry);
    routine_.frame_bytes = routine_.function.generator ? incoming_bytes() + kWord : plan_.size;
    routine_.generator_bytes = plan_.scratch + operands_.most_scratch() + plan_.unused_result_bytes;
    routine_.body = assembler_.op_at(body);
    routine_.finish = assembler_.op_at(finish_);
  }

 private:
  Offset incoming_bytes() const { return routine_.signature.argument_bytes + routine_.signature.capture_bytes; }

  void for_each_kept(auto visit) {
    for (size_t index = 0; index < routine_.function.parameters.size(); ++index) {
      if (routine_.function.parameters[index] != Passing::Owned) visit(plan_.registers[index]);
    }
  }

  void retain_owned_captures() {
    for (const Parameter& capture : std::span(routine_.signature.parameters).first(routine_.function.capture_count)) {
      if (capture.passing == Passing::Owned) operands_.retain(capture.offset, *capture.layout);
    }
  }

  void make_generator() {
    for_each_kept([&](const RegisterPlan& plan) { routine_.kept.add(*plan.layout, plan.slot); });
    assembler_.emit_native(natives::make_generator,
                           {.a = incoming_bytes(), .d = field(routine_.id), .f = field(routine_.function.result)});
    assembler_.emit(Step::Return1, {.b = incoming_bytes()});
  }

  void start_instruction() {
    assembler_.start_instruction(position_);
    operands_.start_instruction();
    if (plan_.jumps_to[position_] == 0) return;
    assembler_.bind(Label(position_));
    auto arriving = known_at_.extract(position_);
    operands_.known_variants = arriving ? std::move(arriving.mapped()) : std::vector<KnownVariant>();
  }

  /// Every loop passes a jump target and every call a function's start, so charging there bounds any run.
  void charge_stretch() {
    if (position_ != 0 && plan_.jumps_to[position_] == 0) return;
    uint32_t end = position_ + 1;
    while (end < code_.size() && plan_.jumps_to[end] == 0) ++end;
    assembler_.emit_native(natives::charge, {.c = field(end - position_)});
  }

  bool is_watched() const {
    const Watcher* watcher = context_.machine.watcher;
    return watcher != nullptr && (watcher->at_every_instruction || position_ == 0 || plan_.jumps_to[position_] > 0);
  }

  /// The next instruction, if only the one before it leads there.
  const Instruction* follower() const {
    return position_ < code_.size() && plan_.jumps_to[position_] == 0 ? &code_[position_] : nullptr;
  }

  /// Passes on what is known about variants, if this jump is the only way to its target.
  Label jump_to(uint32_t target, std::optional<KnownVariant> learnt = {}) {
    if (target >= position_ && plan_.jumps_to[target] == 1 && !goes_on(code_[target - 1].opcode)) {
      std::vector<KnownVariant>& known = known_at_[target] = operands_.known_variants;
      if (learnt) learn(known, *learnt);
    }
    return Label(target);
  }

  static void learn(std::vector<KnownVariant>& known, KnownVariant fact) {
    if (!fact.place->local) return;  // Any call may change a static.
    known.insert(known.begin(), fact);
    if (known.size() > kMaxKnownVariants) known.pop_back();
  }

  void update_known_variants(const Instruction& instruction) {
    const auto forget = [&](incnsem::Register changed) {
      if (!changed) return;
      std::erase_if(operands_.known_variants, [&](const KnownVariant& known) {
        return known.place->local == changed || std::ranges::any_of(known.place->path, [&](const incnsem::Step& step) {
                 return step.position == changed;
               });
      });
    };
    forget(instruction.target.local);
    for (const incnsem::Operand& operand : instruction.operands) {
      if (operand.mode == Mode::Move || operand.mode == Mode::Lend) forget(operand.place.local);
    }
    if (instruction.opcode == Opcode::MakeVariant)
      learn(operands_.known_variants, {&instruction.target, instruction.index});
  }

  void thread_instruction(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    if (opcode >= Opcode::Add && opcode <= Opcode::BitNot) return thread_arithmetic(context_, instruction);
    if (opcode >= Opcode::Not && opcode <= Opcode::GreaterEqual) return thread_comparison(instruction);
    switch (opcode) {
      case Opcode::Assign: return thread_assign(context_, instruction);
      case Opcode::Cast: return thread_cast(context_, instruction);
      case Opcode::MakeRecord:
      case Opcode::MakeVariant:
      case Opcode::MakeList:
      case Opcode::MakeClosure: return thread_make(context_, instruction, position_ - 1);
      case Opcode::Concat: return thread_concat(context_, instruction);
      case Opcode::Tag: return operands_.load(context_.target(instruction).slot, tag_of(instruction));
      case Opcode::Length: return thread_length(context_, instruction);
      case Opcode::Call:
      case Opcode::CallValue:
      case Opcode::CallCatching: return thread_call(context_, instruction);
      case Opcode::Intrinsic: return thread_intrinsic(context_, instruction);
      case Opcode::Drop: return operands_.drop(instruction.operands[0].place);
      case Opcode::Yield: return thread_return(context_, instruction);
      case Opcode::Next: return thread_next(instruction);
      case Opcode::Return: return routine_.function.generator ? end_generator() : thread_return(context_, instruction);
      case Opcode::Fail: return assembler_.emit_native(natives::fail, {.b = operands_.view(instruction.operands[0])});
      case Opcode::Jump: return jump(jump_to(instruction.jumps[0]));
      case Opcode::JumpIf:
      case Opcode::JumpUnless: return thread_branch(instruction);
      case Opcode::Switch: return thread_switch(instruction);
      default: return thread_range(context_, instruction);
    }
  }

  void jump(Label target) { assembler_.emit(Step::Jump, {}, target); }
  Location tag_of(const Instruction& instruction) {
    return operands_.tag_of(operands_.locate(instruction.operands[0]));
  }

  /// When the condition jumps, and where to. A branch over a lone jump becomes the opposite branch.
  std::pair<bool, Label> take_branch(const Instruction& branch) {
    const bool sense = branch.opcode == Opcode::JumpIf;
    const Instruction* next = follower();
    if (next == nullptr || next->opcode != Opcode::Jump || branch.jumps[0] != position_ + 1) {
      return {sense, jump_to(branch.jumps[0])};
    }
    ++position_;
    jump_to(position_);
    return {!sense, jump_to(next->jumps[0])};
  }

  void thread_branch(const Instruction& branch) {
    const Offset condition = operands_.view(branch.operands[0]);
    const auto [sense, target] = take_branch(branch);
    assembler_.emit(sense ? Step::IfNotEqualK : Step::IfEqualK, {.b = condition}, target);
  }

  void thread_comparison(const Instruction& test) {
    const RegisterPlan& result = context_.target(test);
    const Instruction* next = follower();
    if (next != nullptr && is_conditional_jump(*next) && result.reads == 1 &&
        next->operands[0].mode != Mode::Constant && next->operands[0].place == test.target) {
      ++position_;
      const auto [sense, target] = take_branch(*next);
      return thread_test(context_, test, sense, target);
    }
    if (test.opcode == Opcode::Not) {
      assembler_.emit(Step::XorK, {.a = result.slot, .b = operands_.view(test.operands[0]), .k = 1});
      return;
    }
    const bool clobbers = std::ranges::any_of(test.operands, [&](const incnsem::Operand& operand) {
      return operands_.depends_on(operand, result.slot, kWord);
    });
    const Offset slot = clobbers ? operands_.scratch() : result.slot;
    const Label done = assembler_.new_label();
    assembler_.emit(Step::Const, {.a = slot, .k = 1});
    thread_test(context_, test, true, done);
    assembler_.emit(Step::Const, {.a = slot, .k = 0});
    assembler_.bind(done);
    assembler_.move(result.slot, slot);
  }

  void thread_switch(const Instruction& instruction) {
    const Offset tag = operands_.view(tag_of(instruction));
    std::vector<Label> targets;
    for (uint32_t variant = 0; variant < instruction.jumps.size(); ++variant) {
      targets.push_back(jump_to(instruction.jumps[variant], KnownVariant{&instruction.operands[0].place, variant}));
    }
    if (targets.size() != 2) return assembler_.emit_switch(tag, std::move(targets));
    const Word far = instruction.jumps[0] == position_ ? 1 : 0;
    assembler_.emit(Step::IfEqualK, {.b = tag, .k = far}, targets[far]);
    jump(targets[1 - far]);
  }

  void thread_next(const Instruction& instruction) {
    const Op op{
        .a = context_.target(instruction).slot, .b = operands_.view(instruction.operands[0]), .c = plan_.outgoing};
    assembler_.emit(routine_.function.generator ? Step::ResumeOut : Step::Resume, op, Label(instruction.jumps[0]));
  }

  void end_generator() {
    for_each_kept([&](const RegisterPlan& plan) { operands_.release(plan.slot, *plan.layout); });
    jump(finish_);
  }

  Routine& routine_;
  const std::vector<Instruction>& code_;
  FramePlan plan_;
  Assembler assembler_;
  Operands operands_;
  Context context_;
  Label finish_;
  uint32_t position_ = 0;  ///< Of the next instruction to take.
  std::map<uint32_t, std::vector<KnownVariant>> known_at_;
};

}  // namespace

void thread(Machine& machine, Routine& routine) { Threader(machine, routine).thread(); }

}  // namespace incan::vm
