// The language keeps function types free of captured state, so that a native backend can make them bare pointers. A
// capturing closure therefore goes only where the compiler can follow it.
#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/checked/traits.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// For each closure that captures, one Local node that makes it so; `self` if it captures that.
std::map<ExprId, ExprId> captures_of(const BodyMap& map) {
  std::map<ExprId, ExprId> captures;
  for (ExprId read : map.nodes()) {
    const LocalId local = map.local_of(read);
    if (!local) continue;
    const ExprId home = map.origin(local).closure;
    for (ExprId closure = map.closure_around(read); closure && closure != home; closure = map.closure_around(closure)) {
      if (map[closure].kind != ExprKind::Closure) continue;
      if (!captures.contains(closure) || map.body.locals[local].name == "self") captures[closure] = read;
    }
  }
  return captures;
}

bool only_calls(const BodyMap& map, size_t parameter) {
  return std::all_of(map.nodes().begin(), map.nodes().end(), [&](ExprId read) {
    if (map.local_of(read) != map.body.parameters[parameter]) return true;
    const Expr& user = map[map.parent(read)];
    return user.kind == ExprKind::CallValue && user.operands[0] == read && !map.closure_around(read);
  });
}

class CaptureCheck {
 public:
  CaptureCheck(const Bodies& bodies, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const BodyMap& map : bodies) {
      maps_[map.id] = &map;
      if (!map.mentions(TypeKind::Function)) continue;
      for (ExprId expr : map.nodes()) {
        if (map[expr].kind == ExprKind::FunctionRef) used_as_values_.insert(map.callee_of(expr).function);
      }
    }
  }

  /// Checks the body, unless that is done or under way.
  void check(const BodyMap& map) {
    if (!map.mentions(TypeKind::Function) || !checked_.insert(map.id).second) return;
    const std::map<ExprId, ExprId> captures = captures_of(map);
    std::map<LocalId, Carrier> holders;
    for (ExprId expr : map.nodes()) {
      if (map[expr].implicit && map.local_of(expr)) continue;
      Carrier carrier{expr};
      if (const auto closure = captures.find(expr); closure != captures.end()) {
        carrier.capture = closure->second;
      } else if (const auto holder = holders.find(map.local_of(expr)); holder != holders.end()) {
        carrier.capture = holder->second.capture;
      } else if (!returns_capturing(map, expr)) {
        continue;
      }
      while (map.is_block_value(carrier.value)) carrier.value = map.parent(carrier.value);
      if (map.parent(carrier.value)) follow(map, carrier, holders);
    }
  }

 private:
  /// An expression whose value is a capturing closure.
  struct Carrier {
    ExprId value;
    ExprId capture;  ///< What it captures, unless another function made it.
  };

  bool returns_capturing(const BodyMap& map, ExprId call) {
    if (map[call].kind != ExprKind::Call || map.program.types.kind(map[call].type) != TypeKind::Function) return false;
    const auto callee = maps_.find(map.callee_of(call).function);
    if (callee == maps_.end()) return false;
    check(*callee->second);
    return makers_.contains(callee->first);
  }

  void follow(const BodyMap& map, const Carrier& carrier, std::map<LocalId, Carrier>& holders) {
    const ExprId id = map.parent(carrier.value);
    const Expr& user = map[id];
    const auto refuse = [&](std::string_view use, const std::string& reason = "") {
      report(map, carrier, use, reason);
    };
    switch (user.kind) {
      case ExprKind::Error:
      case ExprKind::Block: return;
      case ExprKind::Let:
        for (LocalId local : map.locals_of(user.patterns[0])) {
          if (map.body.locals[local].reassigned) return refuse("held in a variable that is reassigned");
          holders[local] = carrier;
        }
        return;
      case ExprKind::CallValue:
        if (user.operands[0] != carrier.value) refuse("passed to a function value");
        return;
      case ExprKind::Call:
        if (const std::string reason = why_not_passed(map, id, carrier.value); !reason.empty()) {
          refuse("passed here", reason);
        }
        return;
      case ExprKind::Return:
        if (const std::string reason = why_not_returned(map, carrier); !reason.empty()) {
          return refuse("returned here", reason);
        }
        makers_.insert(map.id);
        return;
      case ExprKind::Assign: return refuse("assigned to an existing variable, field or element");
      case ExprKind::Closure: return refuse("returned by a closure");
      case ExprKind::Primitive: return refuse("stored in a collection, field or payload");
      default: return refuse("used here");
    }
  }

  std::string why_not_passed(const BodyMap& map, ExprId call, ExprId argument) {
    Program& program = map.program;
    const FunctionId id = map.callee_of(call).function;
    const Function& callee = program.functions[id];
    const std::vector<ExprId>& arguments = map[call].operands;
    const size_t position = std::find(arguments.begin(), arguments.end(), argument) - arguments.begin();
    if (position >= callee.parameters.size() || callee.kind == FunctionKind::Generated) return "";
    const Parameter& parameter = callee.parameters[position];
    if (program.types.kind(parameter.type) != TypeKind::Function) {
      const bool stores = is_from_core(program, callee, "list") || is_from_core(program, callee, "dict");
      return stores ? "it would be stored in a collection" : "";
    }
    if (is_standard(program, callee)) return "";
    if (!is_same_module(program, callee.module, map.function.module))
      return fmt::format("`{}` is in another module", callee.name);
    if (std::string reason = why_not_specialised(program, id); !reason.empty()) return reason;
    const auto body = maps_.find(id);
    if (body == maps_.end() || (!parameter.is_mut && only_calls(*body->second, position))) return "";
    return fmt::format("`{}` does more with `{}` than call it", callee.name, parameter.name);
  }

  std::string why_not_returned(const BodyMap& map, const Carrier& carrier) {
    if (carrier.capture && map.body.locals[map.local_of(carrier.capture)].name == "self") {
      return "it captures `self`; copy the fields that it needs into variables first";
    }
    const auto is_return = [&](ExprId expr) { return map[expr].kind == ExprKind::Return; };
    if (std::count_if(map.nodes().begin(), map.nodes().end(), is_return) > 1) {
      return fmt::format("`{}` has more than one `return`", map.function.name);
    }
    return why_not_specialised(map.program, map.id);
  }

  /// Why the function's signature must stay as written, where it could otherwise be fitted to the closure.
  std::string why_not_specialised(Program& program, FunctionId id) const {
    const Function& function = program.functions[id];
    const auto because = [&](std::string_view what) { return fmt::format("`{}` {}", function.name, what); };
    const Decl* owner = function.owner ? &program.decls[function.owner] : nullptr;
    if (owner == nullptr && function.is_public) return because("is `pub`");
    if (is_trait_method(program, function)) return because("belongs to a trait");
    if (function.type_params.size() > (owner != nullptr ? owner->type_params.size() : 0)) return because("is generic");
    if (function.is_decorated) return because("is decorated");
    if (function.awaited) return because("is async");
    if (function.is_generator) return because("is a generator");
    if (used_as_values_.contains(id)) return because("is also used as a value");
    if (owner == nullptr) return "";

    const auto extends_owner = [&](const Decl& decl) { return decl.parent == function.owner; };
    if (owner->parent || std::any_of(program.decls.begin(), program.decls.end(), extends_owner)) {
      return because("belongs to a class that extends or is extended");
    }
    for (TypeId trait : traits_of(program, self_type(program, function.owner))) {
      if (own_method(program, program.decl_of(trait), function.name) != nullptr) return because("implements a trait");
    }
    return "";
  }

  void report(const BodyMap& map, const Carrier& carrier, std::string_view use, const std::string& reason) {
    if (has_error(map.program, map[carrier.value].type)) return;
    const Local* captured = carrier.capture ? &map.body.locals[map.local_of(carrier.capture)] : nullptr;
    const bool is_partial = captured != nullptr && captured->kind == LocalKind::Temporary;
    Diagnostic& diagnostic = diagnostics_.report(
        Code::Type, map[carrier.value].span,
        fmt::format("{} cannot be {}", is_partial ? "a local `partial`" : "a closure that captures variables", use));
    if (captured != nullptr && !is_partial) {
      diagnostic.relate(map[carrier.capture].span, fmt::format("it captures `{}`", captured->name));
    }
    diagnostic.note(reason)
        .note("a value of a function type is a plain function, with no room for captured values")
        .hint(
            "pass the captured values as parameters, or accept the closure under a bound such as "
            "`F with Callable1[int, int]`");
  }

  Diagnostics& diagnostics_;
  std::map<FunctionId, const BodyMap*> maps_;
  std::set<FunctionId> used_as_values_;
  std::set<FunctionId> checked_;
  std::set<FunctionId> makers_;  ///< The functions that return a capturing closure.
};

}  // namespace

void check_captures(const Bodies& bodies, Diagnostics& diagnostics) {
  CaptureCheck check(bodies, diagnostics);
  for (const BodyMap& map : bodies) check.check(map);
}

}  // namespace incan::rules
