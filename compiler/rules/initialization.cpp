#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/rules/constants.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

struct GlobalUse {
  GlobalId global;
  Span span;
  bool assigns = false;
  bool is_indirect = false;  ///< In a closure.
};

struct CallUse {
  Callee callee;
  Span span;
  bool is_indirect = false;  ///< In a closure, or a function named as a value.
};

/// What running a body touches without going through another function.
struct Uses {
  std::vector<GlobalUse> globals;
  std::vector<CallUse> calls;
};

/// A generic function can call itself with ever new type arguments.
constexpr size_t kMaxInstancesFollowed = 32;
constexpr size_t kMostStepsShown = 12;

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
    const bool in_closure = static_cast<bool>(map.closure_around(expr));
    if (node.kind == ExprKind::Global) {
      const Expr& user = map[map.parent(expr)];
      const bool assigns = (user.kind == ExprKind::Assign || user.kind == ExprKind::Update) && user.operands[0] == expr;
      uses.globals.push_back({GlobalId(node.index), node.span, assigns, in_closure});
    } else if (node.kind == ExprKind::Call || (node.kind == ExprKind::FunctionRef && may_be_called(map, expr))) {
      uses.calls.push_back({map.callee_of(expr), node.span, in_closure || node.kind == ExprKind::FunctionRef});
    }
  }
  return uses;
}

class InitializationCheck {
 public:
  InitializationCheck(Program& program, const Bodies& bodies, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), constants_(program, diagnostics) {
    for (const BodyMap& map : bodies) uses_[map.id] = uses_of(map);
  }

  void check_const(GlobalId id) {
    if (program_.globals[id].kind != GlobalKind::Const || !visited_consts_.insert(id).second) return;
    // Where the cycle leaves a const without a type, the checker has reported it.
    if (has_error(program_, program_.globals[id].type)) return;
    open_positions_[id] = open_consts_.size();
    open_consts_.push_back(id);
    for (const GlobalUse& use : uses_[program_.globals[id].initializer].globals) {
      const auto start = open_positions_.find(use.global);
      if (start == open_positions_.end()) {
        check_const(use.global);
        continue;
      }
      const std::string_view name = program_.globals[use.global].name;
      std::string cycle;
      const size_t end = std::min(open_consts_.size(), start->second + kMostStepsShown);
      for (size_t step = start->second; step < end; ++step) {
        cycle += fmt::format("`{}` -> ", program_.globals[open_consts_[step]].name);
      }
      if (end < open_consts_.size()) cycle += "... -> ";
      diagnostics_.report(Code::Type, use.span, fmt::format("const `{}` depends on itself", name))
          .note(fmt::format("the cycle is {}`{}`", cycle, name))
          .hint("give one of them a literal value");
      break;
    }
    open_consts_.pop_back();
    open_positions_.erase(id);
    constants_.evaluate(id);
  }

  void check_statics() {
    unready_.insert(program_.initialization.begin(), program_.initialization.end());
    for (GlobalId id : program_.initialization) {
      check_initializer(id);
      unready_.erase(id);
    }
  }

 private:
  void check_initializer(GlobalId id) {
    // A decorator is there to be handed a function that it does not call, and it may assign to statics.
    const bool is_static = program_.globals[id].kind == GlobalKind::Static;
    // Each function to look at, with the call in the initialiser that leads to it.
    std::vector<std::pair<Callee, std::optional<Span>>> pending{{{program_.globals[id].initializer}, std::nullopt}};
    while (!pending.empty()) {
      const auto [callee, call] = pending.back();
      pending.pop_back();
      // What was sound for an earlier initialiser is sound for a later one, and a fault is reported once.
      std::set<Callee>& instances = followed_[{callee.function, is_static}];
      if (instances.size() >= kMaxInstancesFollowed || !instances.insert(callee).second) continue;
      for (GlobalUse use : uses_[callee.function].globals) {
        if (use.is_indirect && !is_static) continue;
        use.assigns = use.assigns && is_static && program_.globals[use.global].kind == GlobalKind::Static;
        if (use.assigns || unready_.contains(use.global)) return report(id, use, call);
      }
      for (CallUse use : uses_[callee.function].calls) {
        if (use.is_indirect && !is_static) continue;
        for (TypeId& argument : use.callee.type_arguments) argument = program_.callee_type(callee, argument);
        if (const auto target = known_target(program_, use.callee))
          pending.emplace_back(*target, call.value_or(use.span));
      }
    }
  }

  void report(GlobalId id, const GlobalUse& use, std::optional<Span> call) {
    const Global& used = program_.globals[use.global];
    std::string fault = fmt::format("uses `{}`, which is not initialised yet", used.name);
    std::string hint = fmt::format("statics and decorators run in order; declare `{}` first", used.name);
    if (use.assigns) {
      fault = fmt::format("assigns to static `{}`", used.name);
      hint = "an initialiser may only read earlier statics; make the assignment in `main`";
    } else if (use.global == id) {
      fault = fmt::format("uses `{}` itself", used.name);
      hint = "it has no value yet; move that work to `main`";
    }
    Diagnostic& diagnostic = diagnostics_.report(
        Code::Type, call.value_or(use.span),
        fmt::format("the {} of `{}` {}", program_.globals[id].kind == GlobalKind::Static ? "initialiser" : "decorator",
                    program_.globals[id].name, fault));
    if (call) diagnostic.relate(use.span, "the call leads here");
    diagnostic.hint(std::move(hint));
  }

  Program& program_;
  Diagnostics& diagnostics_;
  Constants constants_;
  std::map<FunctionId, Uses> uses_;
  std::set<GlobalId> visited_consts_;
  std::vector<GlobalId> open_consts_;
  std::map<GlobalId, size_t> open_positions_;
  std::set<GlobalId> unready_;
  std::map<std::pair<FunctionId, bool>, std::set<Callee>> followed_;
};

}  // namespace

void check_initialization(Program& program, const Bodies& bodies, Diagnostics& diagnostics) {
  if (program.globals.size() == 0) return;
  InitializationCheck check(program, bodies, diagnostics);
  for (size_t i = 0; i < program.globals.size(); ++i) check.check_const(GlobalId(i));
  check.check_statics();
}

}  // namespace incan::rules
