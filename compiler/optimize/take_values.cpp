#include <algorithm>
#include <map>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/optimize/surviving_loans.hpp"
#include "compiler/optimize/vacancy.hpp"

// row = grid[i]                  row = grid[i]
// row[j] = v             =>      grid[i] = []
// grid[i] = row                  row[j] = v
//                                grid[i] = row
//
// Only whole registers can move. An empty value in the place has the same effect: `row` is no longer shared.
namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::Op;
using Kind = ir::Step::Kind;

constexpr size_t kMostParts = 8;
/// How many records deep, in a value that is used whole, its collections are looked for.
constexpr size_t kDeepestPart = 3;

bool is_collection(TypeKind kind) { return kind == TypeKind::Str || kind == TypeKind::List || kind == TypeKind::Dict; }

bool has_step(const ir::Place& place, Kind kind) {
  return std::ranges::any_of(place.path, [&](const ir::Step& step) { return step.kind == kind; });
}

/// A variant without a payload.
std::optional<uint32_t> empty_variant(const incnsem::TypeTable& types, ir::TypeId type) {
  if (types[type].kind != TypeKind::Enum) return std::nullopt;
  const auto& variants = types.variants(type);
  auto found = std::ranges::find_if(variants, [](const incnsem::Fields& fields) { return fields.empty(); });
  return found == variants.end() ? std::nullopt : std::optional<uint32_t>(found - variants.begin());
}

class Taker {
 public:
  Taker(const ir::Program& program, const Releases& releases, ir::Body& body, std::function<bool()> loans_survive)
      : program_(program), releases_(releases), body_(body), loans_survive_(std::move(loans_survive)) {}

  void run() {
    plan(body_.statements);
    if (!takes_.empty()) rewrite(body_.statements);
  }

 private:
  struct Take {
    size_t operand;
    std::vector<ir::Place> emptied;
  };

  ir::TypeId type_of(const ir::Place& place) const { return ir::type_of(program_, body_, place); }

  bool is_rewritten(ir::LocalId local) {
    if (usage_.empty()) usage_ = count_usage(body_);
    return local && usage_[local.index].writes > 1;
  }

  bool same_position(ir::LocalId a, ir::LocalId b) {
    if (literals_.empty()) {
      literals_.resize(body_.locals.size());
      ir::for_each_statement(body_.statements, [&](const ir::Statement& statement) {
        ir::LocalId target = statement.op == Op::Use ? defined_by(statement) : ir::LocalId();
        if (target && !is_rewritten(target))
          literals_[target.index] = std::get_if<ir::Constant>(&statement.operands[0]);
      });
    }
    return literals_[a.index] && literals_[b.index] && literals_[a.index]->value == literals_[b.index]->value;
  }

  void plan(const ir::Block& block) {
    trail_.push_back({&block, 0});
    for (size_t index = 0; index < block.size(); ++index) {
      trail_.back().index = index;
      const ir::Statement& statement = block[index];
      for (size_t operand = 0; operand < statement.operands.size(); ++operand) {
        if (is_candidate(statement, operand)) consider(statement, operand);
      }
      for (const ir::Block& nested : statement.blocks) plan(nested);
    }
    trail_.pop_back();
  }

  /// The quick tests, which nearly every read fails.
  bool is_candidate(const ir::Statement& statement, size_t operand) {
    bool copies = statement.op == Op::Use && defined_by(statement);
    if (!copies && statement.op != Op::Call && statement.op != (operand == 0 ? Op::Concat : Op::CallValue))
      return false;
    const auto* read = std::get_if<ir::Read>(&statement.operands[operand]);
    if (!read || ir::is_lent(statement.operands[operand])) return false;
    const ir::Place& place = read->place;
    if (place.path.empty() || !place.local || place.local.index < body_.capture_count) return false;
    if (!program_.types.is_managed(type_of(place)) || releases_.matters(body_, place.local)) return false;
    // The read will come before those of the other operands, which must not change which failure is first.
    for (const ir::Operand& other : statement.operands) {
      const auto* also = std::get_if<ir::Read>(&other);
      if (also && also != read && ir::can_fail(place) && ir::can_fail(also->place)) return false;
    }
    return !has_step(place, Kind::Key) && (body_[place.local].type == body_.result || is_rewritten(place.local) ||
                                           (copies && is_rewritten(defined_by(statement))));
  }

  /// The place to leave vacant: for the content of an `Option` or the like, the whole of that.
  ir::Place place_to_vacate(const ir::Place& read) const {
    if (read.path.back().kind != Kind::Payload) return read;
    ir::Place holder = read;
    holder.path.pop_back();
    ir::TypeId type = type_of(holder);
    bool is_sole = program_.types.variants(type)[read.path.back().variant].size() == 1;
    return is_sole && empty_variant(program_.types, type) ? holder : read;
  }

  void consider(const ir::Statement& statement, size_t operand) {
    ir::Place place = place_to_vacate(std::get<ir::Read>(statement.operands[operand]).place);
    std::optional<Vacancy> vacancy =
        find_vacancy(body_, trail_, operand, place, [&](ir::LocalId a, ir::LocalId b) { return same_position(a, b); });
    if (!vacancy) return;
    bool is_lent = is_lent_parameter(body_, place.local);
    // Writing to a collection that the program would not have written to might copy it.
    if (vacancy->abandoned && (is_lent || has_step(place, Kind::Element) || has_step(place, Kind::Value))) return;
    Take take{operand};
    for (const CopyUse& use : vacancy->uses) {
      if (!vacancy->abandoned || use.kind != CopyUse::Kind::HandedOn || goes_into_successor(use.part)) {
        add_parts(place, use, take.emptied);
      }
    }
    if (!take.emptied.empty() && !(is_lent && loans_survive_())) takes_.emplace(&statement, std::move(take));
  }

  /// Whether the function looks like one that returns a changed version of the record that has this part.
  bool goes_into_successor(const ir::Place& part) const {
    return body_[part.local].type == body_.result && has_only_fields(part) &&
           is_collection(program_.types[type_of(part)].kind);
  }

  /// Adds the outermost parts of `place` that have an empty value, and that the use might have to copy.
  void add_parts(const ir::Place& place, const CopyUse& use, std::vector<ir::Place>& parts) const {
    size_t depth = place.path.size();
    ir::TypeId type = type_of(place);
    if (!program_.types.is_managed(type) || parts.size() == kMostParts) return;
    if (use.kind == CopyUse::Kind::Written && depth >= use.part.path.size()) return;
    if (is_collection(program_.types[type].kind) || empty_variant(program_.types, type)) {
      if (std::ranges::find(parts, place) == parts.end()) parts.push_back(place);
    } else if (program_.types[type].kind == TypeKind::Record && depth < use.part.path.size() + kDeepestPart) {
      for (uint32_t field = 0; field < program_.types.variants(type)[0].size(); ++field) {
        if (depth >= use.part.path.size() || use.part.path[depth].index == field) {
          add_parts(ir::field_of(place, field), use, parts);
        }
      }
    }
  }

  void empty(const ir::Statement& origin, const ir::Place& place, ir::Block& block) {
    ir::TypeId type = type_of(place);
    ir::Statement store = make(origin, Op::Use);
    store.target = place;
    if (type == ir::kStrType) {
      store.operands.push_back(ir::str_constant(""));
    } else {
      std::optional<uint32_t> variant = empty_variant(program_.types, type);
      block.push_back(variant ? make(origin, Op::MakeVariant, *variant)
                      : program_.types[type].kind == TypeKind::List
                          ? make(origin, Op::MakeList)
                          : make(origin, Op::Intrinsic, static_cast<uint32_t>(incnsem::Intrinsic::DictNew)));
      block.back().target = ir::place_of(add_local(body_, type));
      store.operands.push_back(ir::read(*block.back().target, origin.span));
    }
    block.push_back(std::move(store));
  }

  void rewrite(ir::Block& block) {
    for (ir::Statement& statement : std::exchange(block, {})) {
      for (ir::Block& nested : statement.blocks) rewrite(nested);
      while (auto take = takes_.extract(&statement)) {
        ir::Operand& operand = statement.operands[take.mapped().operand];
        ir::LocalId taken = add_local(body_, ir::type_of(program_, body_, operand));
        block.push_back(make_copy(statement, taken, std::exchange(operand, ir::read(taken, statement.span))));
        ir::reset_ownership(block.back());
        ir::reset_ownership(statement);
        for (const ir::Place& place : take.mapped().emptied) empty(statement, place, block);
      }
      block.push_back(std::move(statement));
    }
  }

  const ir::Program& program_;
  const Releases& releases_;
  ir::Body& body_;
  std::function<bool()> loans_survive_;
  std::vector<Point> trail_;
  std::multimap<const ir::Statement*, Take> takes_;
  // These two are filled when they are first needed.
  std::vector<Usage> usage_;
  std::vector<const ir::Constant*> literals_;  ///< Of the locals that only ever hold one.
};

}  // namespace

void take_values(ir::Program& program, const Releases& releases) {
  std::vector<bool> surviving;
  for (ir::FunctionId id(0); id.index < program.functions.size(); ++id.index) {
    Taker(program, releases, program.functions[id].body, [&]() -> bool {
      if (surviving.empty()) surviving = find_surviving_loans(program, releases);
      return surviving[id.index];
    }).run();
  }
}

}  // namespace incan::optimize
