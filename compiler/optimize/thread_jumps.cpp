#include <algorithm>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

// block                            block some
//   ... r = Some(v); break           block none
//   ... r = None             =>        ... p = v; break some
// switch r                             ... break none
//   NONE                             r = None; NONE
//   SOME                           r = Some(p); SOME
//
// Each arm then starts by making `r`, so that `propagate_values` sees its parts and it is seldom made at all.
namespace incan::optimize {
namespace {

using ir::Op;

constexpr size_t kMostArms = 16;

/// Finds the statements that give `subject` its value just before control leaves another statement.
struct LastDefinitions {
  ir::LocalId subject;
  std::vector<ir::Statement*> found;
  bool complete = true;

  void after(ir::Statement& statement) {
    if (ir::is_jump(statement.op)) return;
    if (statement.blocks.empty() && defined_by(statement) == subject) return found.push_back(&statement);
    complete &= statement.op >= Op::If && statement.op <= Op::Loop;
    for (ir::Block& block : statement.blocks) {
      if (complete && statement.op != Op::Loop) before(block, block.size());
      if (complete && ir::has_label(statement.op)) before_breaks(block, statement.index);
    }
  }

  void before(ir::Block& block, size_t position) {
    if (position == 0)
      complete = false;
    else
      after(block[position - 1]);
  }

  void before_breaks(ir::Block& block, uint32_t label) {
    for (size_t i = 0; i < block.size(); ++i) {
      if (block[i].op == Op::Break && block[i].index == label) before(block, i);
      for (ir::Block& nested : block[i].blocks) before_breaks(nested, label);
    }
  }
};

/// The arm of an If or Switch that the defined value selects, if that is known.
std::optional<size_t> arm_for(const ir::Statement& definition) {
  if (definition.op == Op::MakeVariant) return definition.index;
  const auto* constant = definition.op == Op::Use ? std::get_if<ir::Constant>(definition.operands.data()) : nullptr;
  if (!constant) return std::nullopt;
  return std::get<Int128>(constant->value) != 0 ? 0 : 1;
}

class Threading {
 public:
  Threading(const ir::Program& program, ir::Body& body, ir::Statement& branch)
      : program_(program),
        body_(body),
        branch_(branch),
        subject_(ir::local_of(branch.operands[0])),
        arms_(branch.blocks.size()) {}

  /// Merges `before` into the branch that follows it.
  bool run(ir::Statement& before) {
    if (!subject_ || is_lent_parameter(body_, subject_) || arms_.size() > kMostArms) return false;
    LastDefinitions definitions{subject_};
    definitions.after(before);
    size_t known = std::ranges::count_if(definitions.found, [](auto* each) { return arm_for(*each).has_value(); });
    // An unknown bool can be tested where it is made.
    if (!definitions.complete || known == 0 || (branch_.op == Op::Switch && known < definitions.found.size()))
      return false;
    for (ir::Statement* definition : definitions.found) redirect(*definition);
    ir::Block merged;
    merged.push_back(std::exchange(before, make_block(before, body_.label_count++, {})));
    branch_ = with_arms(std::move(merged));
    return true;
  }

 private:
  struct Arm {
    std::optional<uint32_t> label;
    std::vector<ir::Operand> payload;
  };

  Arm& reach(size_t index) {
    Arm& arm = arms_[index];
    if (arm.label) return arm;
    arm.label = body_.label_count++;
    if (branch_.op == Op::If) return arm;
    for (ir::TypeId type : program_.types.variants(body_[subject_].type)[index]) {
      arm.payload.push_back(ir::read(add_local(body_, type), branch_.span));
    }
    return arm;
  }

  void redirect(ir::Statement& definition) {
    ir::Block replacement;
    if (std::optional<size_t> index = arm_for(definition)) {
      const Arm& arm = reach(*index);
      for (size_t i = 0; i < arm.payload.size(); ++i) {
        replacement.push_back(make_copy(definition, ir::local_of(arm.payload[i]), definition.operands[i]));
      }
      replacement.push_back(make(definition, Op::Break, *arm.label));
    } else {
      definition.target = ir::place_of(add_local(body_, ir::kBoolType));
      ir::Statement test = make(branch_, Op::If);
      test.operands.push_back(ir::read(*definition.target, branch_.span));
      test.blocks = {{make(branch_, Op::Break, *reach(0).label)}, {make(branch_, Op::Break, *reach(1).label)}};
      replacement = {definition, std::move(test)};
    }
    definition = make_block(definition, body_.label_count++, std::move(replacement));
  }

  ir::Statement remake_subject(size_t index) {
    if (branch_.op == Op::If) return make_copy(branch_, subject_, ir::bool_constant(index == 0));
    ir::Statement variant = make(branch_, Op::MakeVariant, index);
    variant.target = ir::place_of(subject_);
    variant.operands = arms_[index].payload;
    return variant;
  }

  ir::Statement with_arms(ir::Block inside) {
    uint32_t done = body_.label_count++;
    // The arms that jump away come first, so that a single other one runs straight on into what follows.
    for (bool jumping : {true, false}) {
      for (size_t turn = 0; turn < arms_.size(); ++turn) {
        // `Some` comes before `None`, whose writes would hide from it what was known at the branch.
        size_t index = arms_.size() == 2 && arms_[0].payload.empty() && !arms_[1].payload.empty() ? 1 - turn : turn;
        ir::Block& statements = branch_.blocks[index];
        if (!arms_[index].label || jumping != (!statements.empty() && ir::is_jump(statements.back().op))) continue;
        ir::Statement entry = make_block(branch_, *std::exchange(arms_[index].label, {}), std::exchange(inside, {}));
        inside.push_back(std::move(entry));
        inside.push_back(remake_subject(index));
        append(inside, std::move(statements));
        inside.push_back(make(branch_, Op::Break, done));
      }
    }
    return make_block(branch_, done, std::move(inside));
  }

  const ir::Program& program_;
  ir::Body& body_;
  ir::Statement& branch_;
  ir::LocalId subject_;
  std::vector<Arm> arms_;
};

/// The If or Switch with which the statement starts, if any.
ir::Statement* leading_branch(ir::Statement& statement) {
  if (statement.op == Op::Block && !statement.blocks[0].empty()) return leading_branch(statement.blocks[0].front());
  return statement.op == Op::If || statement.op == Op::Switch ? &statement : nullptr;
}

/// Whether the statement makes an empty list or dict that `earlier` has nothing to do with, as in `unwrap_or([])`.
bool can_precede(const ir::Statement& statement, const ir::Statement& earlier) {
  bool is_dict = statement.op == Op::Intrinsic && statement.index == static_cast<uint32_t>(incnsem::Intrinsic::DictNew);
  if ((statement.op != Op::MakeList && !is_dict) || !statement.operands.empty() || !statement.target) return false;
  bool apart = earlier.op == Op::Block;
  for (const ir::Block& block : earlier.blocks) {
    ir::for_each_statement(block, [&](const ir::Statement& each) {
      ir::for_each_local(each, [&](ir::LocalId local) { apart &= local != statement.target->local; });
      // Whatever a jump out of `earlier` leads to must not find the target changed.
      apart &= each.op != Op::Continue && (each.op != Op::Break || each.index == earlier.index);
    });
  }
  return apart;
}

bool thread_block(const ir::Program& program, ir::Body& body, ir::Block& block) {
  bool changed = false;
  for (size_t i = 0; i + 1 < block.size(); ++i) {
    if (i + 2 < block.size() && leading_branch(block[i + 2]) && can_precede(block[i + 1], block[i]) &&
        !is_lent_parameter(body, block[i + 1].target->local)) {
      std::swap(block[i], block[i + 1]);
    }
    ir::Statement* branch = block[i].blocks.empty() ? nullptr : leading_branch(block[i + 1]);
    if (!branch || !Threading(program, body, *branch).run(block[i])) continue;
    changed = true;
    ++i;  // What was just made has unreachable statements, which would mislead the search for definitions.
  }
  for (ir::Statement& statement : block) {
    for (ir::Block& nested : statement.blocks) changed |= thread_block(program, body, nested);
  }
  return changed;
}

}  // namespace

bool thread_jumps(const ir::Program& program, ir::Body& body) { return thread_block(program, body, body.statements); }

}  // namespace incan::optimize
