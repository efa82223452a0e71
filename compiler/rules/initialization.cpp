#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

struct GlobalUse {
  GlobalId global;
  Span span;
  bool assigns = false;
};

/// What running a body touches directly.
struct Uses {
  std::vector<GlobalUse> globals;
  std::vector<std::pair<FunctionId, Span>> calls;
};

/// A function value that is only stored or returned does not run now; one given to a call is taken to.
bool may_be_called(const BodyMap& map, ExprId function_value) {
  const Expr& user = map[map.parent(function_value)];
  return user.kind == ExprKind::Let || user.kind == ExprKind::CallValue ||
         (user.kind == ExprKind::Call && !user.implicit);
}

bool runs_now(const BodyMap& map, ExprId expr) {
  for (ExprId closure = map.closure_around(expr); closure; closure = map.closure_around(closure)) {
    if (map[closure].kind == ExprKind::Closure && !may_be_called(map, closure)) return false;
  }
  return true;
}

Uses uses_of(const BodyMap& map) {
  Uses uses;
  for (ExprId expr : map.nodes()) {
    const Expr& node = map[expr];
    if (!runs_now(map, expr)) continue;
    if (node.kind == ExprKind::Global) {
      const Expr& user = map[map.parent(expr)];
      const bool assigns = (user.kind == ExprKind::Assign || user.kind == ExprKind::Update) && user.operands[0] == expr;
      uses.globals.push_back({GlobalId(node.index), node.span, assigns});
    } else if (node.kind == ExprKind::Call || (node.kind == ExprKind::FunctionRef && may_be_called(map, expr))) {
      if (const auto target = known_target(map.program, map.callee_of(expr))) {
        uses.calls.emplace_back(target->function, node.span);
      }
    }
  }
  return uses;
}

class InitializationCheck {
 public:
  InitializationCheck(Program& program, const Bodies& bodies, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics) {
    for (const BodyMap& map : bodies) uses_[map.id] = uses_of(map);
  }

  void check_const(GlobalId id) {
    if (program_.globals[id].kind != GlobalKind::Const || !visited_consts_.insert(id).second) return;
    open_consts_.push_back(id);
    for (const GlobalUse& use : uses_[program_.globals[id].initializer].globals) {
      const auto start = std::find(open_consts_.begin(), open_consts_.end(), use.global);
      if (start == open_consts_.end()) {
        check_const(use.global);
        continue;
      }
      const std::string_view name = program_.globals[use.global].name;
      std::string cycle;
      for (auto step = start; step != open_consts_.end(); ++step) {
        cycle += fmt::format("`{}` -> ", program_.globals[*step].name);
      }
      diagnostics_.report(Code::Type, use.span, fmt::format("const `{}` depends on itself", name))
          .note(fmt::format("the cycle is {}`{}`", cycle, name))
          .hint("give one of them a literal value");
      break;
    }
    open_consts_.pop_back();
  }

  void check_statics() {
    unready_.insert(program_.initialization.begin(), program_.initialization.end());
    for (GlobalId id : program_.initialization) {
      if (program_.globals[id].kind == GlobalKind::Static) check_static(id);
      unready_.erase(id);
    }
  }

 private:
  void check_static(GlobalId id) {
    // Each function to look at, with the call in the initialiser that leads to it.
    std::vector<std::pair<FunctionId, std::optional<Span>>> pending{{program_.globals[id].initializer, std::nullopt}};
    while (!pending.empty()) {
      const auto [function, call] = pending.back();
      pending.pop_back();
      // What was sound for an earlier static is sound for a later one, and a fault is reported once.
      if (!visited_functions_.insert(function).second) continue;
      for (const GlobalUse& use : uses_[function].globals) {
        if (program_.globals[use.global].kind != GlobalKind::Static) continue;
        if (use.assigns || unready_.contains(use.global)) return report(id, use, call);
      }
      for (const auto& [callee, span] : uses_[function].calls) pending.emplace_back(callee, call.value_or(span));
    }
  }

  void report(GlobalId id, const GlobalUse& use, std::optional<Span> call) {
    const Global& used = program_.globals[use.global];
    std::string fault = fmt::format("uses `{}`, which is not initialised yet", used.name);
    std::string hint = fmt::format("statics are initialised in order; declare `{}` first", used.name);
    if (use.assigns) {
      fault = fmt::format("assigns to static `{}`", used.name);
      hint = "an initialiser may only read earlier statics; make the assignment in `main`";
    } else if (use.global == id) {
      fault = "uses that static itself";
      hint = "start it with a plain value, and update it in `main`";
    }
    Diagnostic& diagnostic =
        diagnostics_.report(Code::Type, call.value_or(use.span),
                            fmt::format("the initialiser of `{}` {}", program_.globals[id].name, fault));
    if (call) diagnostic.relate(use.span, "the call leads here");
    diagnostic.hint(std::move(hint));
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::map<FunctionId, Uses> uses_;
  std::set<GlobalId> visited_consts_;
  std::vector<GlobalId> open_consts_;
  std::set<GlobalId> unready_;
  std::set<FunctionId> visited_functions_;
};

}  // namespace

void check_initialization(Program& program, const Bodies& bodies, Diagnostics& diagnostics) {
  if (program.globals.size() == 0) return;
  InitializationCheck check(program, bodies, diagnostics);
  for (size_t i = 0; i < program.globals.size(); ++i) check.check_const(GlobalId(i));
  check.check_statics();
}

}  // namespace incan::rules
