#include <algorithm>

#include "compiler/rules/changes.hpp"
#include "compiler/rules/passes.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// A place as far as it is known without running: a variable, and then fields. Its items are not told apart.
struct Region {
  std::pair<ExprKind, uint32_t> root;
  std::vector<std::pair<ExprKind, uint32_t>> fields;
  bool ends_in_item = false;

  void enter(ExprKind step, uint32_t index) {
    ends_in_item |= step != ExprKind::Field && step != ExprKind::RequiredField;
    if (!ends_in_item) fields.emplace_back(step, index);
  }
  bool overlaps(const Region& other) const {
    const auto [mine, theirs] = std::ranges::mismatch(fields, other.fields);
    return root == other.root && (mine == fields.end() || theirs == other.fields.end());
  }
};

bool binds(const BodyMap& map, PatternId pattern, LocalId local) {
  return std::ranges::count(map.locals_of(pattern), local) != 0;
}

/// Narrows the region of a subject to the part that a pattern variable, used at `use`, names.
void enter_pattern(const BodyMap& map, ExprId use, Region& region) {
  const LocalId local = map.local_of(use);
  const auto binds_it = [&](PatternId pattern) { return binds(map, pattern, local); };
  while (use && std::ranges::none_of(map[use].patterns, binds_it)) use = map.parent(use);
  if (!use || map[use].kind != ExprKind::Match) return region.enter(ExprKind::Element, 0);
  const Pattern* pattern = &map.body.patterns[*std::ranges::find_if(map[use].patterns, binds_it)];
  while (pattern->kind == PatternKind::Record) {
    const auto part = std::ranges::find_if(pattern->parts, binds_it);
    region.enter(ExprKind::Field, part - pattern->parts.begin());
    pattern = &map.body.patterns[*part];
  }
  if (pattern->kind != PatternKind::Bind) region.enter(ExprKind::Narrow, 0);
}

/// Several for an item of a `zip`, and none for a temporary.
std::vector<Region> regions_of(const BodyMap& map, ExprId place) {
  const Expr& node = map[place];
  if (node.kind >= ExprKind::Field && node.kind <= ExprKind::Narrow) {
    std::vector<Region> regions = regions_of(map, node.operands[0]);
    for (Region& region : regions) region.enter(node.kind, node.index);
    return regions;
  }
  const LocalId id = map.local_of(place);
  if (!id) return node.kind == ExprKind::Global ? std::vector{Region{{node.kind, node.index}}} : std::vector<Region>();
  const Local& local = map.body.locals[id];
  if (local.alias_of && !local.reassigned) return {Region{{ExprKind::Global, local.alias_of.index}}};
  if (!local.is_view || map.origin(id).viewed.empty()) return {Region{{node.kind, node.index}}};
  std::vector<Region> regions;
  for (const ExprId viewed : map.origin(id).viewed) {
    for (Region& region : regions_of(map, viewed)) {
      enter_pattern(map, place, region);
      regions.push_back(std::move(region));
    }
  }
  return regions;
}

struct MarkedArgument {
  Write write;
  std::vector<Region> regions;
  bool is_changed = false;

  bool overlaps(const MarkedArgument& other) const {
    return std::ranges::any_of(regions, [&](const Region& mine) {
      return std::ranges::any_of(other.regions, [&](const Region& theirs) { return mine.overlaps(theirs); });
    });
  }
};

/// Makes the argument a temporary, so that the place itself goes to the parameter that is changed.
void pass_copy(const BodyMap& map, const Write& write) {
  const ExprId copy =
      map.body.exprs.add({ExprKind::Block, map[write.place].type, map[write.place].span, {write.place}});
  std::ranges::replace(map.body.exprs[write.site].operands, write.place, copy);
}

void separate(const BodyMap& map, std::span<const Write> writes, const Changes& changes, Diagnostics& diagnostics) {
  std::vector<MarkedArgument> arguments;
  for (const Write& write : writes) {
    // Copies of a generator share its position.
    if (map.program.types.kind(map[write.place].type) == TypeKind::Generator) continue;
    const std::optional<Slot> slot = slot_of(map, write);
    arguments.push_back({write, regions_of(map, write.place), !slot || changes.find(*slot)});
  }
  for (auto later = arguments.begin(); later != arguments.end(); ++later) {
    for (auto earlier = arguments.begin(); later->is_changed && earlier != later; ++earlier) {
      if (!earlier->overlaps(*later)) continue;
      if (!earlier->is_changed) {
        pass_copy(map, earlier->write);
        continue;
      }
      diagnostics
          .report(Code::MarkedArgument, map[later->write.place].span,
                  "this `mut` argument overlaps another, and the call may change both")
          .relate(map[earlier->write.place].span, "the other argument")
          .hint("one of the changes would be lost; pass a copy in a `mut` variable of its own");
      return;
    }
  }
}

}  // namespace

void separate_marked_arguments(const Bodies& bodies, const Changes& changes, Diagnostics& diagnostics) {
  for (const BodyMap& map : bodies) {
    const std::vector<Write> writes = writes_of(map);
    for (auto first = writes.begin(); first != writes.end();) {
      const auto end = std::find_if(first, writes.end(), [&](const Write& write) { return write.site != first->site; });
      if (end - first > 1) separate(map, {first, end}, changes, diagnostics);
      first = end;
    }
  }
}

}  // namespace incan::rules
