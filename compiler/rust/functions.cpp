#include "compiler/rust/functions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/emit/liveness.hpp"
#include "compiler/emit/shared_exits.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/rust/declarations.hpp"
#include "compiler/rust/expressions.hpp"

namespace incan::rust {
namespace {

using emit::IndexSet;
using ir::Op;
using ir::Passing;

/// Every cycle of direct calls has one call that does not go to a later function, so only those need count.
bool may_recurse(const ir::Body& body, ir::FunctionId id) {
  bool found = false;
  ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
    found |= statement.op == Op::CallValue || (ir::names_function(statement.op) && statement.index <= id.index);
  });
  return found;
}

std::vector<ir::StaticId> lent_statics(const ir::Statement& statement) {
  std::vector<ir::StaticId> statics;
  ir::for_each_read(statement, [&](const ir::Read& read) {
    const bool lent = read.ownership == ir::Ownership::MutBorrow && read.place.global;
    if (lent && std::ranges::find(statics, read.place.global) == statics.end()) statics.push_back(read.place.global);
  });
  return statics;
}

/// Keeps Body IR's nesting, and its moves, which rustc then checks. A value is dropped where it dies, as in bytecode,
/// so that no dead copy keeps a list shared.
class FunctionWriter {
 public:
  FunctionWriter(const ir::Program& program, ir::FunctionId id, const std::vector<bool>& scoped_types, Types& types,
                 Lines& out)
      : id_(id),
        body_(program.functions[id].body),
        context_{program, body_, types},
        spell_(context_.operands),
        liveness_(program, body_, scoped_types),
        declarations_(place_declarations(body_)),
        out_(out) {}

  std::vector<Refusal> write() && {
    std::vector<std::string> parameters{"depth: Depth"};
    for (ir::LocalId id(0); id.index < body_.parameter_count; ++id.index) {
      const Passing passing = body_[id].passing;
      parameters.push_back(fmt::format("{}{}: {}{}", passing == Passing::Owned ? "mut " : "", spell_.local(id),
                                       passing == Passing::Owned  ? ""
                                       : passing == Passing::Lent ? "&mut "
                                                                  : "&",
                                       context_.types.name(body_[id].type)));
      if (liveness_.is_owning(id)) held_.insert(id.index);
    }
    out_.open(fmt::format("fn {}({}) -> {}", function_name(context_.program, id_), comma_separated(parameters),
                          context_.types.name(body_.result)));
    if (body_.kind == ir::BodyKind::Function) {
      if (may_recurse(body_, id_)) out_.add("let depth = depth.deeper();");
      write_block(body_.statements);
      // No path gets here, but rustc checks types before it follows paths.
      if (!ir::is_jump(body_.statements.back().op)) out_.add("unreachable!()");
    } else {
      out_.open(fmt::format("<{}>::new(move |frame| async move", context_.types.name(body_.result)));
      write_block(body_.statements);
      out_.close(")");
    }
    out_.close();
    return std::move(refusals_);
  }

 private:
  void keep_only(const IndexSet& live) {
    const std::vector<uint32_t> dead = held_.without(live);
    for (auto index = dead.rbegin(); index != dead.rend(); ++index) {
      out_.add(fmt::format("drop({});", spell_.local(ir::LocalId(*index))));
    }
    held_.intersect(live);
  }

  void write_block(const ir::Block& block) {
    // A failure releases everything anyway, and dropping first would repeat every live local at each assertion.
    const bool only_fails = ir::only_fails(block);
    if (body_.kind == ir::BodyKind::Function && !emit::left_to_return(block, held_, liveness_.before(block)).empty()) {
      held_.intersect(liveness_.before(block));  // Rust drops them as it returns.
    }
    if (!only_fails) keep_only(liveness_.before(block));
    for (const ir::Statement& statement : block) {
      try {
        write_statement(statement);
      } catch (const Untranslatable& missing) {
        refusals_.push_back({statement.span, missing.what()});
      }
      if (ir::is_jump(statement.op)) return;
      if (!statement.blocks.empty() && statement.op != Op::Next) held_ = liveness_.after(statement);
      if (!only_fails) keep_only(liveness_.after(statement));
    }
  }

  void write_arm(const ir::Block& block, const IndexSet& held) {
    held_ = held;
    write_block(block);
  }

  /// Declares the statement's new locals, and gives the text up to its value.
  std::string begin(const ir::Statement& statement) {
    const bool assigns = statement.target && statement.op != Op::ForRange;
    std::string head;
    if (const auto found = declarations_.find(&statement); found != declarations_.end()) {
      for (const ir::LocalId local : found->second) {
        std::string declaration =
            fmt::format("let mut {}: {}", spell_.local(local), context_.types.name(body_[local].type));
        if (assigns && statement.blocks.empty() && statement.target->local == local) {
          head = std::move(declaration);
        } else {
          out_.add(declaration + ';');
        }
      }
    }
    if (!assigns) return head;
    return (head.empty() ? spell_.place(*statement.target, true) : head) + " = ";
  }

  void note_effects(const ir::Statement& statement) {
    ir::for_each_read(statement, [&](const ir::Read& read) {
      if (read.ownership == ir::Ownership::Move) held_.erase(read.place.local.index);
    });
    if (statement.target && statement.target->is_local() && liveness_.is_owning(statement.target->local)) {
      held_.insert(statement.target->local.index);
    }
  }

  void write_statement(const ir::Statement& statement) {
    if (statement.op == Op::Drop) return;  // Liveness has made it the last use, if it is to be one.
    const std::string head = begin(statement);
    const auto& operands = statement.operands;
    switch (statement.op) {
      case Op::Yield: out_.add(fmt::format("frame.give({}).await;", spell_.value(operands[0]))); break;
      case Op::Return: out_.add(fmt::format("return {};", spell_.value(operands[0]))); break;
      case Op::Fail: out_.add(fmt::format("fail(&{});", spell_.view(operands[0]))); break;
      case Op::Break: out_.add(fmt::format("break 'l{};", statement.index)); break;
      case Op::Continue: out_.add(fmt::format("continue 'l{};", statement.index)); break;
      case Op::If: return write_if(statement);
      case Op::Switch: return write_switch(statement);
      case Op::Block: return write_labelled_block(statement);
      case Op::Loop:
      case Op::ForRange: return write_loop(statement);
      case Op::Next: write_next(statement, head); break;
      default: write_computation(statement, head);
    }
    note_effects(statement);
  }

  void write_computation(const ir::Statement& statement, const std::string& head) {
    const std::vector<ir::StaticId> statics = lent_statics(statement);
    for (const ir::StaticId global : statics) {
      out_.add(fmt::format("let mut guard_{0} = {0}().write();", static_name(context_.program, global)));
      out_.add(fmt::format("let lent_{0} = &mut *guard_{0};", static_name(context_.program, global)));
    }
    spell_.set_lent_statics(statics);
    out_.add(head + expression_of(context_, statement) + ';');
    spell_.set_lent_statics({});
    for (const ir::StaticId global : statics) {
      out_.add(fmt::format("drop(guard_{});", static_name(context_.program, global)));
    }
  }

  void write_if(const ir::Statement& statement) {
    const IndexSet held = held_;
    out_.open("if " + spell_.view(statement.operands[0]));
    write_block(statement.blocks[0]);
    if (!statement.blocks[1].empty() || !held.without(liveness_.before(statement.blocks[1])).empty()) {
      out_.reopen("else");
      write_arm(statement.blocks[1], held);
    }
    out_.close();
  }

  void write_switch(const ir::Statement& statement) {
    const IndexSet held = held_;
    const std::string subject = spell_.view(statement.operands[0]);
    out_.open(statement.blocks.empty() ? "match " + subject : fmt::format("match {}.tag()", subject));
    for (size_t variant = 0; variant < statement.blocks.size(); ++variant) {
      out_.open(variant + 1 == statement.blocks.size() ? "_ =>" : fmt::format("{} =>", variant));
      write_arm(statement.blocks[variant], held);
      out_.close();
    }
    out_.close();
  }

  void write_next(const ir::Statement& statement, const std::string& head) {
    const IndexSet held = held_;
    out_.open(fmt::format("if let Some(item) = {}.resume({})", spell_.view(statement.operands[0]), context_.depth()));
    out_.add(head + "item;");
    out_.reopen("else");
    write_block(statement.blocks[0]);
    out_.close();
    held_ = held;
  }

  /// A loop that runs once, since rustc 1.63 cannot label a block.
  void write_labelled_block(const ir::Statement& statement) {
    const ir::Block& block = statement.blocks[0];
    out_.open(fmt::format("'l{}: loop", statement.index));
    write_block(block);
    if (block.empty() || !ir::is_jump(block.back().op)) out_.add("break;");
    out_.close();
  }

  void write_loop(const ir::Statement& loop) {
    const ir::Block& turn = loop.blocks[0];
    IndexSet live_at_head = liveness_.before(turn);
    if (loop.op == Op::ForRange) {
      live_at_head.unite(liveness_.after(loop));
      out_.add(fmt::format("let mut range{} = {};", loop.index, range_of(loop)));
    }
    keep_only(live_at_head);
    const size_t outer_views = spell_.view_count();
    for (const ListView& view : find_list_views(context_.program, body_, loop)) {
      if (held_.contains(view.list.local.index) || !liveness_.is_owning(view.list.local)) spell_.open_view(view, out_);
    }
    out_.open(fmt::format("'l{}: loop", loop.index));
    if (loop.op == Op::ForRange) {
      out_.open(fmt::format("if let Some(number) = range{}.next()", loop.index));
      out_.add(spell_.local(loop.target.value_or(ir::Place()).local) + " = number;");
      out_.reopen("else");
      keep_only(liveness_.after(loop));
      out_.add("break;");
      out_.close();
    }
    write_arm(turn, live_at_head);
    out_.close();
    spell_.keep_views(outer_views);
  }

  std::string range_of(const ir::Statement& loop) {
    const std::string start = spell_.value(loop.operands[0]);
    const std::string stop = spell_.value(loop.operands[1]);
    const auto* step = std::get_if<ir::Constant>(&loop.operands[2]);
    if (step && step->value == ir::Literal(Int128{1})) return fmt::format("{}..{}", start, stop);
    return fmt::format("Range::new({}, {}, {})", start, stop, spell_.value(loop.operands[2]));
  }

  ir::FunctionId id_;
  const ir::Body& body_;
  BodyContext context_;
  Operands& spell_;
  emit::Liveness liveness_;
  Declarations declarations_;
  Lines& out_;
  IndexSet held_;  ///< The owning locals that have a value.
  std::vector<Refusal> refusals_;
};

}  // namespace

std::vector<Refusal> write_function(const ir::Program& program, ir::FunctionId function,
                                    const std::vector<bool>& scoped_types, Types& types, Lines& out) {
  if (program.functions[function].imported) return {{{}, "the native form of a package's function"}};
  try {
    return FunctionWriter(program, function, scoped_types, types, out).write();
  } catch (const Untranslatable& missing) {
    return {{program.functions[function].body.span, missing.what()}};
  }
}

}  // namespace incan::rust
