#include "compiler/optimize/vacancy.hpp"

#include <algorithm>

#include "compiler/optimize/facts.hpp"

namespace incan::optimize {
namespace {

using incnsem::Intrinsic;
using ir::Op;
using Kind = ir::Step::Kind;

/// How many statements one search looks at, which keeps the pass linear.
constexpr size_t kLongestVacancy = 400;

/// How another place stands to the vacant one.
enum class Relation : uint8_t {
  Apart,
  Holds,
  Same,
  Unknown,  ///< It may be or hold the vacant place, or lie within it.
};

/// Whether the statement reads only the size, the keys or the variant of its first operand.
bool reads_only_shape(const ir::Statement& statement) {
  if (statement.op != Op::Intrinsic) {
    return statement.op == Op::Length || statement.op == Op::Tag || statement.op == Op::Switch;
  }
  auto intrinsic = static_cast<Intrinsic>(statement.index);
  return intrinsic == Intrinsic::DictFind || intrinsic == Intrinsic::DictProbe;
}

class Search {
 public:
  Search(const ir::Body& body, const ir::Place& place, const SamePosition& same_position)
      : body_(body), place_(place), same_position_(same_position) {}

  std::optional<Vacancy> run(std::span<const Point> trail, size_t operand) && {
    const ir::Statement& start = trail.back().statement();
    bool open = pass(start, &start.operands[operand]);
    for (size_t level = trail.size(); level-- > 0;) {
      open = open && pass(*trail[level].block, trail[level].index + 1);
      if (level > 0) open = leave(trail[level - 1].statement(), open);
    }
    return seen_ ? std::nullopt : std::optional(std::move(found_));
  }

 private:
  struct Copy {
    ir::LocalId local;
    ir::Place origin;
  };

  Relation relation_of(const ir::Place& other) const {
    if (!ir::same_root(other, place_)) return Relation::Apart;
    bool certain = true;
    for (size_t i = 0; i < other.path.size() && i < place_.path.size(); ++i) {
      const ir::Step& theirs = other.path[i];
      const ir::Step& ours = place_.path[i];
      if (theirs.variant != ours.variant) return Relation::Unknown;
      if (theirs.kind != ours.kind || theirs.index != ours.index) return Relation::Apart;
      certain = certain && (theirs.position == ours.position || same_position_(theirs.position, ours.position));
    }
    if (!certain || other.path.size() > place_.path.size()) return Relation::Unknown;
    return other.path.size() == place_.path.size() ? Relation::Same : Relation::Holds;
  }

  bool is_position(ir::LocalId local) const {
    return local && std::ranges::any_of(place_.path, [&](const ir::Step& step) { return step.position == local; });
  }

  bool looks(const ir::Statement& statement, const ir::Operand* taker) const {
    bool found = statement.target && relation_of(*statement.target) == Relation::Unknown;
    for (const ir::Operand& operand : statement.operands) {
      const auto* read = std::get_if<ir::Read>(&operand);
      if (!read || &operand == taker) continue;
      Relation relation = relation_of(read->place);
      bool sees_shape = &operand == &statement.operands[0] && reads_only_shape(statement);
      found |= relation != Relation::Apart && (relation != Relation::Holds || !sees_shape);
      found |= ir::is_lent(operand) && is_position(read->place.local);
    }
    // A task may be cancelled while it waits, and then its caller has the place back.
    found |= statement.op == Op::Yield && is_lent_parameter(body_, place_.local);
    return found || is_position(defined_by(statement));
  }

  std::optional<ir::Place> origin_of(const ir::Place& part) const {
    auto copy = std::ranges::find(copies_, part.local, &Copy::local);
    if (copy == copies_.end()) return std::nullopt;
    ir::Place origin = copy->origin;
    origin.path.insert(origin.path.end(), part.path.begin(), part.path.end());
    return origin;
  }

  void note_uses(const ir::Statement& statement, const ir::Operand* taker) {
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const auto* read = std::get_if<ir::Read>(&statement.operands[i]);
      if (!read) continue;
      std::optional<ir::Place> origin = &statement.operands[i] == taker ? read->place : origin_of(read->place);
      if (!origin) continue;
      if (ir::is_lent(statement.operands[i])) {
        found_.uses.push_back({CopyUse::Kind::Lent, std::move(*origin)});
      } else if (statement.op == Op::Call || statement.op == (i == 0 ? Op::Concat : Op::CallValue)) {
        found_.uses.push_back({CopyUse::Kind::HandedOn, std::move(*origin)});
      } else if (statement.op == Op::Use && defined_by(statement)) {
        copies_.push_back({defined_by(statement), std::move(*origin)});
      }
    }
    if (!statement.target || statement.target->path.empty()) return;
    if (std::optional<ir::Place> origin = origin_of(*statement.target)) {
      found_.uses.push_back({CopyUse::Kind::Written, std::move(*origin)});
    }
  }

  /// Whether these are `if entry < 0` for an entry on the way to the place, which therefore exists.
  bool is_missing_entry_test(const ir::Statement& test, const ir::Statement& branch) const {
    if (test.op != Op::Less || branch.op != Op::If || ir::local_of(branch.operands[0]) != defined_by(test))
      return false;
    const auto* bound = std::get_if<ir::Constant>(&test.operands[1]);
    return bound && bound->value == ir::Literal(Int128{0}) &&
           std::ranges::any_of(place_.path, [&](const ir::Step& step) {
             return step.kind == Kind::Value && step.position == ir::local_of(test.operands[0]);
           });
  }

  /// Each `pass` tells whether control can go on afterwards with the place still vacant.
  bool pass(const ir::Block& block, size_t first = 0) {
    for (size_t i = first; i < block.size(); ++i) {
      if (i > first && is_missing_entry_test(block[i - 1], block[i])) {
        if (!pass(block[i].blocks[1])) return false;
      } else if (!pass(block[i], nullptr)) {
        return false;
      }
    }
    return true;
  }

  bool pass(const ir::Statement& statement, const ir::Operand* taker) {
    seen_ = seen_ || ++length_ > kLongestVacancy || looks(statement, taker);
    if (seen_) return false;
    note_uses(statement, taker);
    bool ends = false;
    for (const ir::Block& block : statement.blocks) ends |= pass(block);
    switch (statement.op) {
      case Op::Break: breaks_.push_back(statement.index); return false;
      case Op::Continue: continues_.push_back(statement.index); return false;
      case Op::Return: found_.abandoned = true; return false;
      case Op::Fail: return false;
      case Op::If:
      case Op::Switch: return ends;
      case Op::Block: return std::erase(breaks_, statement.index) > 0 || ends;
      case Op::Loop:
      case Op::ForRange:
        std::erase(continues_, statement.index);
        return std::erase(breaks_, statement.index) > 0 || statement.op == Op::ForRange;
      default: return !fills(statement);
    }
  }

  bool fills(const ir::Statement& statement) {
    Relation relation = statement.target ? relation_of(*statement.target) : Relation::Apart;
    bool rebuilds = statement.op == Op::MakeRecord && has_only_fields(place_);
    found_.abandoned |= relation == Relation::Holds && !rebuilds;
    return relation != Relation::Apart;
  }

  /// Goes from the end of a block to what follows the statement that has it.
  bool leave(const ir::Statement& outer, bool open) {
    if (!ir::has_label(outer.op)) return open;
    if (ir::is_loop(outer.op) && (std::erase(continues_, outer.index) > 0 || open)) {
      found_.abandoned = true;
      return pass(outer, nullptr);
    }
    return std::erase(breaks_, outer.index) > 0 || open;
  }

  const ir::Body& body_;
  const ir::Place& place_;
  const SamePosition& same_position_;
  Vacancy found_;
  std::vector<Copy> copies_;
  std::vector<uint32_t> breaks_;  ///< The labels that are jumped to with the place vacant.
  std::vector<uint32_t> continues_;
  size_t length_ = 0;
  bool seen_ = false;
};

}  // namespace

std::optional<Vacancy> find_vacancy(const ir::Body& body, std::span<const Point> trail, size_t operand,
                                    const ir::Place& place, const SamePosition& same_position) {
  return Search(body, place, same_position).run(trail, operand);
}

}  // namespace incan::optimize
