#include "compiler/rules/changes.hpp"

#include <algorithm>

#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

std::optional<Slot> slot_of(const BodyMap& map, const Write& write) {
  ExprId named = write.site;
  if (map[named].kind == ExprKind::CallValue) {
    named = map[named].operands[0];
    while (const LocalId local = map.local_of(named)) {
      named = map.origin(local).initializer;
      if (!named || map.body.locals[local].reassigned) return {};
    }
    if (map[named].kind != ExprKind::FunctionRef) return {};
  }
  const std::optional<Callee> target = known_target(map.program, map.callee_of(named));
  if (!target) return {};
  const Function& function = map.program.functions[target->function];
  if (!function.body || is_standard(map.program, function)) return {};
  return Slot{target->function, write.parameter};
}

Changes::Changes(const std::vector<BodyMap>& bodies) {
  for (const BodyMap& map : bodies) scan(map);
  while (!pending_.empty()) {
    const Slot slot = pending_.back();
    pending_.pop_back();
    for (const auto& [caller, span] : forwarders_[slot]) add(caller, span);
  }
}

std::optional<Span> Changes::find(const Slot& slot) const {
  const auto found = changed_.find(slot);
  return found == changed_.end() ? std::nullopt : std::optional(found->second);
}

void Changes::add(const Slot& slot, Span span) {
  if (changed_.emplace(slot, span).second) pending_.push_back(slot);
}

void Changes::scan(const BodyMap& map) {
  const std::vector<LocalId>& parameters = map.body.parameters;
  if (std::ranges::none_of(map.function.parameters, &Parameter::marked)) return;
  for (const Write& write : writes_of(map)) {
    if (rebound_by(map, write)) continue;
    for (LocalId local : locals_behind(map, write.place)) {
      const auto parameter = std::find(parameters.begin(), parameters.end(), local);
      if (parameter == parameters.end() || !map.body.locals[local].marked) continue;
      const Slot own{map.id, parameter - parameters.begin()};
      const std::optional<Slot> next = write.kind == WriteKind::Argument ? slot_of(map, write) : std::nullopt;
      if (next) {
        forwarders_[*next].emplace_back(own, map[write.site].span);
      } else {
        add(own, map[write.site].span);
      }
    }
  }
}

}  // namespace incan::rules
