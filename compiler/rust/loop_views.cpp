#include "compiler/rust/loop_views.hpp"

#include <algorithm>
#include <map>

#include "compiler/ir/walk.hpp"
#include "compiler/rust/runtime.hpp"

namespace incan::rust {
namespace {

using ir::Op;

bool takes_items(const ir::Statement& statement, size_t operand) {
  if (statement.op != Op::Intrinsic) return statement.op == Op::Length;
  return argument_form(static_cast<incnsem::Intrinsic>(statement.index), operand) == ArgumentForm::Items;
}

class ViewFinder {
 public:
  ViewFinder(const ir::Program& program, const ir::Body& body) : program_(program), body_(body) {}

  void study(const ir::Statement& statement) {
    if (statement.target) note(*statement.target, true, false);
    if (statement.op == Op::Drop) return;
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const auto* read = std::get_if<ir::Read>(&statement.operands[i]);
      // A view is never used after its list has moved, so a move leaves it valid.
      if (!read || read->ownership == ir::Ownership::Move) continue;
      note(read->place, read->ownership == ir::Ownership::MutBorrow, takes_items(statement, i));
    }
  }

  std::vector<ListView> views() const {
    std::vector<ListView> found;
    for (const auto& [root, uses] : uses_) {
      for (const ListView& view : uses.of_items) {
        const auto conflicts = [&](const ListView& other) {
          return (view.writes || other.writes) && ir::may_overlap(view.list, other.list);
        };
        if (std::ranges::none_of(uses.others, conflicts)) found.push_back(view);
      }
    }
    return found;
  }

 private:
  struct Uses {
    std::vector<ListView> of_items;
    std::vector<ListView> others;
  };

  void note(const ir::Place& place, bool writes, bool as_items) {
    if (!place.local) return;
    const auto past_fields =
        std::ranges::find_if(place.path, [](const ir::Step& step) { return step.kind != ir::Step::Kind::Field; });
    const ir::Place holder{place.local, {}, {place.path.begin(), past_fields}};
    const bool of_items = program_.types[ir::type_of(program_, body_, holder)].kind == incnsem::TypeKind::List &&
                          (as_items || past_fields != place.path.end());
    std::vector<ListView>& known = of_items ? uses_[place.local].of_items : uses_[place.local].others;
    const auto same = std::ranges::find(known, holder, &ListView::list);
    if (same == known.end()) {
      known.push_back({holder, writes});
    } else {
      same->writes |= writes;
    }
  }

  const ir::Program& program_;
  const ir::Body& body_;
  std::map<ir::LocalId, Uses> uses_;
};

}  // namespace

std::vector<ListView> find_list_views(const ir::Program& program, const ir::Body& body, const ir::Statement& loop) {
  ViewFinder finder(program, body);
  ir::for_each_statement(loop.blocks[0], [&](const ir::Statement& statement) { finder.study(statement); });
  return finder.views();
}

}  // namespace incan::rust
