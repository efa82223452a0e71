#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/checked/handles.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// The local iterator that the node consumes, if it does.
LocalId consumed_by(const BodyMap& map, ExprId call) {
  if (map[call].kind != ExprKind::Call || map[call].implicit || map[call].operands.empty()) return {};
  const Function& callee = map.program.functions[map.callee_of(call).function];
  const bool consumes =
      is_from_core(map.program, callee, "iterator") &&
      is_one_of(callee.name, {"collect", "count", "any", "all", "find", "fold", "reduce", "for_each", "sum"});
  return consumes ? map.local_of(map[call].operands[0]) : LocalId();
}

/// Whether the value is a task, or a task's handle.
bool is_task(const BodyMap& map, TypeId type) { return has_task_trait(map.program, type, "Awaitable"); }

/// Whether the node reads a local task and gives it away: to be awaited, or as an argument.
bool gives_task_away(const BodyMap& map, ExprId read) {
  const ExprId user = map.parent(read);
  if (!map.local_of(read) || !user || map[user].implicit || !is_task(map, map[read].type)) return false;
  if (map[user].kind != ExprKind::Call) {
    return map[user].kind == ExprKind::Await || map[user].kind == ExprKind::Race ||
           map[user].kind == ExprKind::CallValue;
  }
  const std::vector<ExprId>& arguments = map[user].operands;
  const auto position = std::find(arguments.begin(), arguments.end(), read) - arguments.begin();
  const Parameter& parameter = map.program.functions[map.callee_of(user).function].parameters[position];
  return parameter.name != "self" && !parameter.marked;
}

/// Whether the node reads a local generator and binds it to another name, which moves it.
bool rebinds_generator(const BodyMap& map, ExprId read) {
  const ExprId user = map.parent(read);
  if (!map.local_of(read) || !user || map[user].implicit ||
      map.program.types.kind(map[read].type) != TypeKind::Generator)
    return false;
  return !map.body.locals[map.local_of(read)].marked &&
         (map[user].kind == ExprKind::Let || (map[user].kind == ExprKind::Assign && map[user].operands[1] == read));
}

/// What may have been consumed on some way to a point of the body.
struct Flow {
  bool reachable = true;
  std::map<LocalId, ExprId> consumers;

  void join(const Flow& other) {
    if (!other.reachable) return;
    if (!reachable) *this = other;
    consumers.insert(other.consumers.begin(), other.consumers.end());
  }
};

class ConsumptionCheck {
 public:
  ConsumptionCheck(const BodyMap& map, Diagnostics& diagnostics) : map_(map), diagnostics_(diagnostics) {}

  void visit(ExprId id) {
    if (!id || !flow_.reachable) return;
    const Expr& node = map_[id];
    switch (node.kind) {
      case ExprKind::Local:
        use(id);
        if (gives_task_away(map_, id)) give_away(id);
        if (rebinds_generator(map_, id)) flow_.consumers[map_.local_of(id)] = id;
        return;
      case ExprKind::If: return visit_if(node);
      case ExprKind::Match: return visit_match(node);
      case ExprKind::Loop:
      case ExprKind::For: return visit_loop(node);
      case ExprKind::Closure:
      case ExprKind::LazyBlock: return visit_deferred(node);
      case ExprKind::Assign:
        if (const LocalId target = map_.local_of(node.operands[0])) {
          visit(node.operands[1]);
          flow_.consumers.erase(target);
          return;
        }
        break;
      default: break;
    }
    for (size_t i = 0; i < node.operands.size(); ++i) visit(node.operands[node.order.empty() ? i : node.order[i]]);
    for (PatternId pattern : node.patterns) bind(pattern);
    if (const LocalId local = consumed_by(map_, id)) flow_.consumers[local] = id;
    leave(node.kind);
  }

 private:
  struct LoopExits {
    Flow breaks{false};
    Flow continues{false};
  };

  void leave(ExprKind kind) {
    if (kind == ExprKind::Break || kind == ExprKind::Continue) {
      if (!loops_.empty()) (kind == ExprKind::Break ? loops_.back().breaks : loops_.back().continues).join(flow_);
    } else if (kind != ExprKind::Return && kind != ExprKind::Fail) {
      return;
    }
    flow_ = {false};
  }

  void bind(PatternId pattern) {
    for (LocalId local : map_.locals_of(pattern)) flow_.consumers.erase(local);
  }

  void visit_if(const Expr& node) {
    visit(node.operands[0]);
    Flow other = flow_;
    visit(node.operands[1]);
    std::swap(other, flow_);
    if (node.operands.size() > 2) visit(node.operands[2]);
    flow_.join(other);
  }

  void visit_match(const Expr& node) {
    visit(node.operands[0]);
    Flow after{false};
    for (size_t arm = 0; arm < node.patterns.size(); ++arm) {
      bind(node.patterns[arm]);
      visit(node.operands[2 * arm + 1]);
      Flow next_arm = flow_;
      visit(node.operands[2 * arm + 2]);
      after.join(flow_);
      flow_ = std::move(next_arm);
    }
    flow_ = std::move(after);
  }

  void visit_loop(const Expr& node) {
    const bool is_for = node.kind == ExprKind::For;
    if (is_for) visit(node.operands[0]);
    loops_.emplace_back();
    Flow head = flow_;
    for (size_t known = SIZE_MAX; known != head.consumers.size();) {
      known = head.consumers.size();
      flow_ = head;
      if (is_for) bind(node.patterns[0]);
      visit(node.operands.back());
      head.join(flow_);
      head.join(loops_.back().continues);
    }
    flow_ = std::move(loops_.back().breaks);
    if (is_for) flow_.join(head);
    loops_.pop_back();
    if (is_for) take_emptied_lists(node);
  }

  void give_away(ExprId read) {
    flow_.consumers[map_.local_of(read)] = read;
    given_away_.insert(map_.local_of(read));
  }

  /// A loop that gives away the handles of a list takes them out of it.
  void take_emptied_lists(const Expr& loop) {
    for (const LocalId variable : map_.locals_of(loop.patterns[0])) {
      if (!given_away_.contains(variable)) continue;
      for (const ExprId list : map_.origin(variable).viewed) {
        if (!map_.program.types.mentions(map_[list].type, TypeKind::Nominal)) continue;
        const LocalId local = map_.local_of(list);
        if (local && !map_.body.locals[local].marked) {
          flow_.consumers[local] = list;
          continue;
        }
        diagnostics_.report(Code::HandlesReused, map_[list].span, "the loop cannot take the task handles out of this")
            .note("a handle can only be moved, and a loop can empty only a list that is a local variable")
            .hint("take the list out first, with `pop()` for one");
      }
    }
  }

  void report_moved(ExprId read, ExprId taker) {
    const Local& local = map_.body.locals[map_.local_of(read)];
    if (map_.program.types.kind(local.type) == TypeKind::Generator) {
      diagnostics_
          .report(Code::Type, map_[read].span, fmt::format("generator `{}` is used after it was moved", local.name))
          .relate(map_[taker].span, read == taker ? "in an earlier turn of the loop" : "it moves to another name here")
          .hint("a generator cannot be copied; `collect()` its items into a list to use them twice");
      return;
    }
    if (is_task(map_, local.type)) {
      diagnostics_
          .report(Code::Type, map_[read].span,
                  fmt::format("`{}` is used after it was awaited or passed on", local.name))
          .relate(map_[taker].span, read == taker ? "in an earlier turn of the loop" : "it is given away here")
          .hint("a task gives its result once; keep that result instead");
      return;
    }
    diagnostics_
        .report(Code::HandlesReused, map_[read].span,
                fmt::format("`{}` is used after a loop took its task handles", local.name))
        .relate(map_[taker].span, "this loop takes them")
        .hint("collect the results in that loop, and use those");
  }

  void visit_deferred(const Expr& node) {
    Flow before = flow_;
    visit(node.operands[0]);
    flow_ = std::move(before);
  }

  void use(ExprId read) {
    if (map_[read].implicit) return;
    const auto found = flow_.consumers.find(map_.local_of(read));
    if (found == flow_.consumers.end() || !reported_.insert(found->first).second) return;
    const ExprId consumer = found->second;
    if (map_[consumer].kind == ExprKind::Local) return report_moved(read, consumer);
    const bool in_loop = map_[consumer].span.end > map_[read].span.start;
    diagnostics_
        .report(Code::Type, map_[read].span,
                fmt::format("iterator `{}` is used after it was consumed", map_.body.locals[found->first].name))
        .relate(map_[consumer].span,
                fmt::format("`{}` consumes it here{}", map_.program.functions[map_.callee_of(consumer).function].name,
                            in_loop ? ", in an earlier turn of the loop" : ""))
        .hint("make a new iterator, or `collect()` the items into a list once and use that");
  }

  const BodyMap& map_;
  Diagnostics& diagnostics_;
  Flow flow_;
  std::vector<LoopExits> loops_;
  std::set<LocalId> given_away_;
  std::set<LocalId> reported_;
};

}  // namespace

void check_consumption(const BodyMap& map, Diagnostics& diagnostics) {
  constexpr TypeKind kConsumable[] = {TypeKind::Generator, TypeKind::Nominal, TypeKind::Param, TypeKind::Opaque};
  if (std::ranges::none_of(kConsumable, [&](TypeKind kind) { return map.mentions(kind); })) return;
  const auto consumes = [&](ExprId expr) {
    return consumed_by(map, expr) || gives_task_away(map, expr) || rebinds_generator(map, expr);
  };
  if (std::any_of(map.nodes().begin(), map.nodes().end(), consumes)) {
    ConsumptionCheck(map, diagnostics).visit(map.body.root);
  }
}

}  // namespace incan::rules
