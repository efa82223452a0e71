#include "vm/threader/assembler.hpp"

namespace incan::vm {
namespace {

constexpr Offset kMaxUnrolledMove = 6 * kWord;
constexpr unsigned kMaxJumpChain = 16;

bool between(Step step, Step first, Step last) { return step >= first && step <= last; }
bool is_int_test(Step step) { return between(step, Step::IfEqual, Step::IfNotLessK); }
bool is_test(Step step) { return between(step, Step::IfEqual, Step::IfTextLess); }
bool is_loop_step(Step step) { return between(step, Step::RangeNext, Step::CountUpK); }
bool never_goes_on(Step step) { return between(step, Step::Return0, Step::Return) || step == Step::Switch; }

struct Pair {
  Handler handler = nullptr;
  bool forwards = false;
};

Pair pair_of(const Draft& first, const Draft& second) {
  const std::pair<Forward, Offset> operands[] = {
      {Forward::B, second.op.b}, {Forward::C, second.op.c}, {Forward::A, second.op.a}};
  for (const auto& [forward, slot] : operands) {
    if (slot != first.op.a) continue;
    if (const Handler handler = handler_of_pair(first.step, second.step, forward)) return {handler, true};
  }
  return {handler_of_pair(first.step, second.step, Forward::None)};
}

}  // namespace

Draft inverted(Draft test) {
  if (is_int_test(test.step)) {
    constexpr int kFirst = static_cast<int>(Step::IfEqual);
    test.step = static_cast<Step>(kFirst + ((static_cast<int>(test.step) - kFirst) ^ 1));
  } else {
    test.op.e ^= 1;
  }
  return test;
}

Assembler::Assembler(Routine& routine) : routine_(routine), labels_(routine.function.code.size()) {}

Label Assembler::new_label() {
  labels_.push_back(0);
  return Label(labels_.size() - 1);
}

void Assembler::bind(Label label) { labels_[label.index] = last_bound_ = drafts_.size(); }

void Assembler::start_instruction(uint32_t position) {
  site_.position = position;
  site_.staged_begin = site_.staged_end;
}

void Assembler::stage(Offset slot, const Layout& layout) {
  routine_.staged.push_back({slot, &layout});
  ++site_.staged_end;
}

Draft& Assembler::emit(Step step, const Op& op, Label target) {
  return drafts_.emplace_back(Draft{step, op, target, site_});
}

void Assembler::emit_native(Native native, Op op) {
  op.k = to_word(native);
  emit(Step::Native, op);
}

void Assembler::emit_switch(Offset tag, std::vector<Label> targets) {
  emit(Step::Switch, {.b = tag}).table = tables_.size();
  tables_.push_back(std::move(targets));
}

void Assembler::move(Offset to, Offset from, Offset bytes) {
  if (to == from) return;
  if (bytes > kMaxUnrolledMove) {
    emit(Step::MoveWords, {.a = to, .b = from, .c = bytes});
    return;
  }
  for (Offset offset = 0; offset < bytes; offset += kWord) move_word(to + offset, from + offset);
}

void Assembler::move_word(Offset to, Offset from) {
  Draft* before = last();
  if (before == nullptr || (before->step != Step::Move && before->step != Step::Move2)) {
    emit(Step::Move, {.a = to, .b = from});
    return;
  }
  const Op old = before->op;
  before->step = before->step == Step::Move ? Step::Move2 : Step::Move3;
  before->op = {.a = to, .b = from, .c = old.a, .d = old.b, .e = old.c, .f = old.d};
}

Draft* Assembler::last() { return drafts_.size() > last_bound_ ? &drafts_.back() : nullptr; }

uint32_t Assembler::destination(Label label) const {
  uint32_t index = labels_[label.index];
  for (unsigned hops = 0; hops < kMaxJumpChain && drafts_[index].step == Step::Jump; ++hops) {
    index = labels_[drafts_[index].target.index];
  }
  return index;
}

/// Drops a jump to the next op, and replaces a jump to a return or to a loop's test by a copy of that op.
void Assembler::replace_jumps() {
  std::vector<Draft> result;
  result.reserve(drafts_.size() + drafts_.size() / 8);
  std::vector<uint32_t> moved_to(drafts_.size());
  const auto label_after = [&](uint32_t index) {
    labels_.push_back(index + 1);
    return Label(labels_.size() - 1);
  };
  for (uint32_t index = 0; index < drafts_.size(); ++index) {
    moved_to[index] = result.size();
    Draft draft = drafts_[index];
    if (draft.step == Step::Jump) {
      if (labels_[draft.target.index] == index + 1) continue;
      const uint32_t goal = destination(draft.target);
      const Draft& there = drafts_[goal];
      if (never_goes_on(there.step)) {
        draft = there;
      } else if (is_loop_step(there.step)) {
        result.push_back(there);
        draft.target = label_after(goal);
      } else if (is_test(there.step) && goal < index) {
        result.push_back(inverted(there));
        result.back().target = label_after(goal);
        draft.target = there.target;
        if (labels_[draft.target.index] == index + 1) continue;
      }
    }
    result.push_back(draft);
  }
  for (uint32_t& index : labels_) index = moved_to[index];
  drafts_ = std::move(result);
}

/// Control may enter at any op, so each takes whichever handler leaves the least work from there on.
void Assembler::choose_handlers() {
  constexpr size_t kDispatchCost = 4;  // Against 1 for a value that goes through the frame.
  std::vector<size_t> cost(drafts_.size() + 1);
  // A step that can only come second always dispatches, so what follows it does not count.
  const auto cost_after = [&](size_t index) {
    return info_of(drafts_[index].step).pairing == StepInfo::Second ? 0 : cost[index + 1];
  };
  for (size_t index = drafts_.size(); index-- > 0;) {
    cost[index] = cost_after(index) + kDispatchCost;
    routine_.code[index].handler = handler_of(drafts_[index].step);
    const Pair pair = index + 1 < drafts_.size() ? pair_of(drafts_[index], drafts_[index + 1]) : Pair{};
    if (pair.handler == nullptr) continue;
    const size_t paired = cost_after(index + 1) + kDispatchCost - (pair.forwards ? 1 : 0);
    if (paired > cost[index]) continue;
    cost[index] = paired;
    routine_.code[index].handler = pair.handler;
  }
}

void Assembler::finish() {
  replace_jumps();
  routine_.code.resize(drafts_.size());
  routine_.sites.reserve(drafts_.size());
  for (const std::vector<Label>& table : tables_) routine_.jump_tables.emplace_back(table.size());
  for (size_t index = 0; const Draft& draft : drafts_) {
    Op& op = routine_.code[index++] = draft.op;
    if (draft.target) op.jump = &routine_.code[destination(draft.target)];
    if (draft.step == Step::Switch) op.k = to_word(routine_.jump_tables[draft.table].data());
    routine_.sites.push_back(draft.site);
  }
  for (size_t table = 0; table < tables_.size(); ++table) {
    for (size_t index = 0; index < tables_[table].size(); ++index) {
      routine_.jump_tables[table][index] = &routine_.code[destination(tables_[table][index])];
    }
  }
  choose_handlers();
}

}  // namespace incan::vm
