// A generic body may compare, add, show or hash values of an unbounded type parameter. Each such use becomes a demand
// on that parameter, which passes from callee to caller until it meets a concrete type.
#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// A capability, an arithmetic operator, or, with neither, use as a key.
struct Need {
  std::optional<Derive> capability;
  std::string_view symbol;
  std::string_view hook;

  bool is_key() const { return !capability && hook.empty(); }
  Code code() const {
    if (capability == Derive::Display) return Code::NoDisplay;
    return is_key() ? Code::KeyNotHashable : Code::Type;
  }
  auto operator<=>(const Need&) const = default;
};

/// What a function of the standard library needs of its first type argument.
std::optional<Need> need_of_builtin(const Program& program, const Function& function) {
  const std::string_view name = function.name;
  if (is_from_core(program, function, "operations")) {
    if (is_one_of(name, {"equal", "not_equal"})) return Need{Derive::PartialEq};
    if (is_one_of(name, {"less", "less_equal", "greater", "greater_equal"})) return Need{Derive::PartialOrd};
    if (name == "display") return Need{Derive::Display};
    if (name == "debug") return Need{Derive::Debug};
    if (name == "add") return Need{{}, "+", "__add__"};
    if (name == "subtract") return Need{{}, "-", "__sub__"};
    if (name == "multiply") return Need{{}, "*", "__mul__"};
  } else if (is_from_core(program, function, "list")) {
    if (is_one_of(name, {"contains", "index", "count"}) && function.parameters.size() == 2) {
      return Need{Derive::PartialEq};
    }
  } else if (is_from_core(program, function, "builtins") && is_one_of(name, {"sorted", "min", "max"})) {
    return Need{Derive::PartialOrd};
  }
  return {};
}

Support arithmetic_support(Program& program, TypeId type, const Need& need) {
  const TypeKind kind = program.types.kind(type);
  const bool joins = need.symbol == "+" && (is_text(type) || kind == TypeKind::List || kind == TypeKind::Bytes);
  if (joins || is_number(type) || type == kNever) return {};
  if (kind == TypeKind::Nominal || kind == TypeKind::Param || kind == TypeKind::Opaque) {
    if (!methods_named(program, type, need.hook).empty()) return {};
  }
  if (kind == TypeKind::Param) return {.assumed = {ParamId(program.types[type].index)}};
  return {type};
}

Support support_for(Program& program, TypeId type, const Need& need) {
  if (has_error(program, type)) return {};
  const bool is_param = program.types.kind(type) == TypeKind::Param;
  if (need.capability == Derive::Display && !is_param && is_printable(program, type)) return {};
  if (need.capability) return support_of(program, type, *need.capability);
  return need.is_key() ? key_support_of(program, type) : arithmetic_support(program, type, need);
}

struct Demand {
  FunctionId function;
  size_t position = 0;  ///< Among the function's type parameters.
  Need need;

  auto operator<=>(const Demand&) const = default;
};

struct Instantiation {
  const BodyMap* caller = nullptr;
  Span span;
  std::vector<TypeId> arguments;
};

class BoundInference {
 public:
  explicit BoundInference(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void scan(const BodyMap& map) {
    Program& program = map.program;
    const bool only_calls_matter = !map.mentions(TypeKind::Param) && !map.mentions(TypeKind::Function);
    for (ExprId expr : only_calls_matter ? map.writers() : map.nodes()) {
      const Expr& node = map[expr];
      const Type& type = program.types[node.type];
      if ((type.kind == TypeKind::Set || type.kind == TypeKind::Dict) && !type.frozen) {
        demand_of_parameters(map, type.arguments[0], Need{}, node.span);
      }
      if (node.kind != ExprKind::Call && node.kind != ExprKind::FunctionRef) continue;
      const Callee& callee = map.callee_of(expr);
      if (callee.type_arguments.empty()) continue;
      scan_own_needs(map, callee, node.span);
      if (std::optional<Callee> target = known_target(program, callee)) {
        instantiations_[target->function].push_back({&map, node.span, std::move(target->type_arguments)});
      }
    }
  }

  void propagate() {
    // Oldest first, so that a message points at the first use.
    for (size_t next = 0; next < demands_.size(); ++next) {
      const auto [demand, cause] = demands_[next];
      for (const Instantiation& site : instantiations_[demand.function]) {
        if (demand.position >= site.arguments.size()) continue;
        const Support support = support_for(site.caller->program, site.arguments[demand.position], demand.need);
        if (support.lacking) {
          report(site, demand, support.lacking, cause);
        } else {
          add(*site.caller, support.assumed, demand.need, cause);
        }
      }
    }
  }

 private:
  /// What the callee needs by its nature or its declared bounds. The checker has seen to concrete arguments.
  void scan_own_needs(const BodyMap& map, const Callee& callee, Span span) {
    const Program& program = map.program;
    const Function& function = program.functions[callee.function];
    if (const auto need = need_of_builtin(program, function)) {
      demand_of_parameters(map, callee.type_arguments[0], *need, span);
    }
    for (size_t i = 0; i < std::min(function.type_params.size(), callee.type_arguments.size()); ++i) {
      for (TypeId bound : program.params[function.type_params[i]].bounds) {
        if (program.types.kind(bound) != TypeKind::Nominal || !program.decl_of(bound).capability) continue;
        demand_of_parameters(map, callee.type_arguments[i], {program.decl_of(bound).capability}, span);
      }
    }
  }

  void demand_of_parameters(const BodyMap& map, TypeId type, const Need& need, Span cause) {
    if (!map.program.types.mentions(type, TypeKind::Param)) return;
    add(map, support_for(map.program, type, need).assumed, need, cause);
  }

  void add(const BodyMap& map, const std::vector<ParamId>& params, const Need& need, Span cause) {
    const std::vector<ParamId>& own = map.function.type_params;
    for (ParamId param : params) {
      const auto found = std::find(own.begin(), own.end(), param);
      const Demand demand{map.id, static_cast<size_t>(found - own.begin()), need};
      if (found != own.end() && known_.insert(demand).second) demands_.emplace_back(demand, cause);
    }
  }

  void report(const Instantiation& site, const Demand& demand, TypeId lacking, Span cause) {
    const Program& program = site.caller->program;
    const TypeId argument = site.arguments[demand.position];
    if (!reported_.emplace(site.caller->id, argument, demand.need).second) return;
    const Function& callee = program.functions[demand.function];
    const Need& need = demand.need;
    std::string ability = "`Eq` and `Hash`";
    std::string hint = how_to_become_key(program, lacking);
    if (need.capability) {
      ability = fmt::format("`{}`", name_of(*need.capability));
      hint = how_to_gain(program, lacking, *need.capability);
    } else if (!need.is_key()) {
      ability = fmt::format("`{}`", need.symbol);
      const bool is_declared = program.types.kind(lacking) == TypeKind::Nominal;
      hint = is_declared ? fmt::format("define `{}` on `{}`", need.hook, program.decl_of(lacking).name) : "";
    }
    diagnostics_
        .report(need.code(), site.span,
                fmt::format("`{}` lacks {}, which `{}` needs of its type parameter `{}`", program.display(argument),
                            ability, callee.name, program.params[callee.type_params[demand.position]].name))
        .relate(cause, need.is_key() ? "it is a set element or dict key here" : "needed here")
        .hint(std::move(hint));
  }

  Diagnostics& diagnostics_;
  std::map<FunctionId, std::vector<Instantiation>> instantiations_;
  std::vector<std::pair<Demand, Span>> demands_;
  std::set<Demand> known_;
  std::set<std::tuple<FunctionId, TypeId, Need>> reported_;
};

}  // namespace

void check_inferred_bounds(const Bodies& bodies, Diagnostics& diagnostics) {
  BoundInference inference(diagnostics);
  for (const BodyMap& map : bodies) inference.scan(map);
  inference.propagate();
}

}  // namespace incan::rules
