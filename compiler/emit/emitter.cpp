#include "compiler/emit/emitter.hpp"

#include <algorithm>

#include "compiler/emit/instruction_writer.hpp"
#include "compiler/emit/shared_exits.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::emit {
namespace {

using incnsem::Opcode;
using ir::Op;
using Label = Assembler::Label;

/// Of a statement that is one instruction. Both sets list these in one order, from assignment to Yield.
Opcode opcode_of(Op op) {
  static_assert(static_cast<int>(Op::Cast) == static_cast<int>(Opcode::Cast) &&
                static_cast<int>(Op::Yield) == static_cast<int>(Opcode::Yield));
  return op == Op::Fail ? Opcode::Fail : static_cast<Opcode>(op);
}

bool ends_with_break(const ir::Block& block, uint32_t label) {
  return !block.empty() && block.back().op == Op::Break && block.back().index == label;
}

bool is_exit_test(const ir::Statement& statement, uint32_t loop) {
  return statement.op == Op::If &&
         ends_with_break(statement.blocks[0], loop) != ends_with_break(statement.blocks[1], loop);
}

bool changes(const ir::Statement& statement, ir::LocalId local) {
  const auto lends = [local](const ir::Operand& each) { return ir::is_lent(each) && ir::local_of(each) == local; };
  const auto changes_inside = [local](const ir::Block& block) {
    return std::any_of(block.begin(), block.end(), [local](const ir::Statement& each) { return changes(each, local); });
  };
  return (statement.target && statement.target->local == local) ||
         std::any_of(statement.operands.begin(), statement.operands.end(), lends) ||
         std::any_of(statement.blocks.begin(), statement.blocks.end(), changes_inside);
}

/// Turns nested blocks into jumps. Between statements, the owning registers that are full are exactly those that are
/// live, so every join agrees by construction, and no dead value keeps a list shared.
class BodyEmitter {
 public:
  BodyEmitter(const ir::Program& program, const ir::Body& body, const Liveness& liveness, ModuleTables& tables,
              incnsem::Function& function)
      : body_(body),
        liveness_(liveness),
        writer_(program, body, liveness, tables, function, code_),
        shared_exits_(body, function, writer_, code_),
        labels_(body.label_count) {}

  std::vector<incnsem::Instruction> emit() && {
    emit_block(body_.statements);
    shared_exits_.emit();
    return std::move(code_).finish();
  }

 private:
  struct Exits {
    Label at_break = 0;
    Label at_continue = 0;
  };

  void emit_block(const ir::Block& block) {
    if (const auto exit = shared_exits_.claim(block, liveness_.before(block))) {
      emit_statements(block.begin(), block.end() - 1);
      return shared_exits_.leave(block.back(), *exit);
    }
    // A failure releases everything anyway, and dropping here would repeat every live register at each assertion.
    const bool drops = !ir::only_fails(block);
    if (drops) writer_.keep_only(liveness_.before(block));
    emit_statements(block.begin(), block.end(), drops);
  }

  void emit_statements(ir::Block::const_iterator first, ir::Block::const_iterator last, bool drops = true) {
    for (; first != last; ++first) {
      emit_statement(*first);
      if (ir::is_jump(first->op)) return;
      if (!first->blocks.empty() && first->op != Op::Next) writer_.held = liveness_.after(*first);
      if (drops) writer_.keep_only(liveness_.after(*first));
    }
  }

  void emit_statement(const ir::Statement& statement) {
    writer_.start(statement);
    if (ir::has_label(statement.op)) labels_[statement.index] = {code_.new_label(), code_.new_label()};
    switch (statement.op) {
      case Op::Drop: break;  // Liveness has made it the last use, if it is to be one.
      case Op::Return: writer_.write_return(statement); break;
      case Op::Break: writer_.jump(labels_[statement.index].at_break); break;
      case Op::Continue: writer_.jump(labels_[statement.index].at_continue); break;
      case Op::If: emit_if(statement); break;
      case Op::Switch: emit_switch(statement); break;
      case Op::Next: emit_next(statement); break;
      case Op::Block: emit_block(statement.blocks[0]); break;
      case Op::Loop: emit_loop(statement); break;
      case Op::ForRange: emit_range(statement); break;
      default: writer_.write(statement, opcode_of(statement.op));
    }
    if (ir::has_label(statement.op)) code_.bind(labels_[statement.index].at_break);
  }

  /// Jumps if the statement's condition has that value, and gives what is held either way.
  IndexSet branch(const ir::Statement& statement, bool value, Label label) {
    const auto* constant = std::get_if<ir::Constant>(&statement.operands[0]);
    if (!constant) return writer_.write(statement, value ? Opcode::JumpIf : Opcode::JumpUnless, {label});
    if (constant->value == ir::Literal(Int128{value})) writer_.jump(label);
    return writer_.held;
  }

  void emit_arm(const ir::Block& block, Label label, const IndexSet& held) {
    code_.bind(label);
    writer_.held = held;
    emit_block(block);
  }

  void emit_if(const ir::Statement& statement) {
    const Label otherwise = code_.new_label();
    const Label end = code_.new_label();
    const IndexSet held = branch(statement, false, otherwise);
    emit_block(statement.blocks[0]);
    writer_.jump(end);
    emit_arm(statement.blocks[1], otherwise, held);
    code_.bind(end);
  }

  void emit_switch(const ir::Statement& statement) {
    std::vector<Label> arms(statement.blocks.size());
    for (Label& arm : arms) arm = code_.new_label();
    const Label end = code_.new_label();
    const IndexSet held = writer_.write(statement, Opcode::Switch, arms);
    for (size_t variant = 0; variant < arms.size(); ++variant) {
      emit_arm(statement.blocks[variant], arms[variant], held);
      writer_.jump(end);
    }
    code_.bind(end);
  }

  void emit_next(const ir::Statement& statement) {
    const Label exhausted = code_.new_label();
    const IndexSet held_if_exhausted = writer_.write(statement, Opcode::Next, {exhausted});
    IndexSet held_with_item = writer_.held;
    const Assembler::Mark start = code_.mark();
    emit_arm(statement.blocks[0], exhausted, held_if_exhausted);
    code_.set_aside(start);
    writer_.start(statement);
    writer_.held = std::move(held_with_item);
  }

  /// The code up to the first test that leaves the loop goes last, so that a turn takes one jump instead of two.
  void emit_loop(const ir::Statement& loop) {
    const ir::Block& turn = loop.blocks[0];
    const Label head = labels_[loop.index].at_continue;
    const auto test = std::find_if(turn.begin(), turn.end(),
                                   [&](const ir::Statement& each) { return is_exit_test(each, loop.index); });
    writer_.jump(head);
    const Assembler::Mark first = code_.mark();
    code_.bind(head);
    emit_statements(turn.begin(), test);
    if (test == turn.end()) return writer_.jump(head);

    writer_.start(*test);
    const bool stays_if = ends_with_break(test->blocks[1], loop.index);
    const Label rest = code_.new_label();
    const IndexSet held = branch(*test, stays_if, rest);
    emit_block(test->blocks[stays_if ? 1 : 0]);
    const Assembler::Mark middle = code_.mark();
    emit_arm(test->blocks[stays_if ? 0 : 1], rest, held);
    writer_.held = liveness_.after(*test);
    emit_statements(test + 1, turn.end());
    writer_.jump(head);
    code_.rotate(first, middle);
  }

  /// A bound of a range, saved first unless the loop leaves it as it is.
  incnsem::Operand bound(const ir::Statement& loop, const ir::Operand& operand) {
    const ir::LocalId local = ir::local_of(operand);
    if (std::holds_alternative<ir::Constant>(operand) || (local && !changes(loop, local)))
      return writer_.operand(operand);
    return {incnsem::Mode::Copy, writer_.save(operand)};
  }

  void emit_range(const ir::Statement& loop) {
    const incnsem::Operand start = bound(loop, loop.operands[0]);
    const incnsem::Operand stop = bound(loop, loop.operands[1]);
    const incnsem::Operand step = bound(loop, loop.operands[2]);
    const incnsem::Place counter{incnsem::Register(loop.target.value_or(ir::Place()).local.index)};
    IndexSet live_at_head = liveness_.before(loop.blocks[0]);
    live_at_head.unite(liveness_.after(loop));
    writer_.keep_only(live_at_head);

    const Label turn = code_.new_label();
    const Label done = code_.new_label();
    writer_.add({.opcode = Opcode::RangeEnter, .target = counter, .operands = {start, stop, step}, .jumps = {done}});
    emit_arm(loop.blocks[0], turn, live_at_head);
    code_.bind(labels_[loop.index].at_continue);
    writer_.start(loop);
    writer_.add({.opcode = Opcode::RangeNext, .target = counter, .operands = {stop, step}, .jumps = {turn}});
    code_.bind(done);
    writer_.held = live_at_head;
    writer_.keep_only(liveness_.after(loop));
  }

  const ir::Body& body_;
  const Liveness& liveness_;
  Assembler code_;
  InstructionWriter writer_;
  SharedExits shared_exits_;
  std::vector<Exits> labels_;
};

incnsem::Function header_of(const ir::Function& source, ModuleTables& tables) {
  const ir::Body& body = source.body;
  incnsem::Function function{.identity = source.identity,
                             .name = body.name,
                             .hidden = body.hidden,
                             .generator = body.kind == ir::BodyKind::Generator,
                             .capture_count = body.capture_count,
                             .result = body.result};
  for (const ir::Local& local : body.locals) function.registers.push_back(local.type);
  for (size_t i = 0; i < body.parameter_count; ++i) function.parameters.push_back(body.locals[i].passing);
  for (const ir::InlinedCall& call : body.inlined) {
    function.inlined.push_back(
        {call.name, call.hidden, tables.location(call.call), incnsem::InlinedId(call.parent.index)});
  }
  return function;
}

incnsem::FunctionId translate(ir::FunctionId id) { return incnsem::FunctionId(id.index); }

incnsem::Entry translate(const ir::Entry& entry) {
  return {translate(entry.main), translate(entry.describe), translate(entry.describe_error), entry.result_type};
}

}  // namespace

incnsem::Module emit(const ir::Program& program, const SourceMap& sources) {
  incnsem::Module module{.types = program.types};
  ModuleTables tables(module, sources);
  const std::vector<bool> scoped_types = find_scoped_types(program.types);
  module.functions.reserve(program.functions.size());
  for (const ir::Function& source : program.functions) {
    incnsem::Function function = header_of(source, tables);
    if (!source.imported) {
      const Liveness liveness(program, source.body, scoped_types);
      function.code = BodyEmitter(program, source.body, liveness, tables, function).emit();
    }
    module.functions.push_back(std::move(function));
  }
  for (const ir::Static& global : program.statics) {
    module.statics.push_back(
        {global.identity, global.type, translate(global.initializer), global.constant, global.exported});
  }
  for (const ir::StaticId id : program.initialization) module.initialization.emplace_back(id.index);
  module.entry = translate(program.entry);
  for (const ir::Export& offer : program.exports) {
    module.exports.push_back({translate(offer.entry), offer.names, offer.parameters});
  }
  return module;
}

}  // namespace incan::emit
