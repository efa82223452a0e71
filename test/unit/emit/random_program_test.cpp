#include <random>

#include "test/unit/emit/fixture.hpp"

namespace incan::emit::testing {
namespace {

/// Writes a valid body that mixes every kind of control flow with moves, clones and lending.
class RandomBody {
 public:
  RandomBody(const Fixture& fixture, Builder& builder, uint32_t seed) : f_(fixture), b_(builder), random_(seed) {
    flag_ = b_.parameter(kBoolType);
    lists_ = {b_.parameter(f_.ints), b_.parameter(f_.ints, {}, Passing::Lent)};
    pair_ = b_.parameter(f_.pair);
    streams_ = {b_.parameter(f_.stream)};
    scope(0);
    b_.return_value(read(list()));
  }

 private:
  uint32_t below(size_t limit) { return random_() % limit; }
  template <class Item>
  Item any(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  Place list() { return below(4) == 0 ? field_of(place_of(pair_), below(2)) : place_of(any(lists_)); }

  void scope(int depth) {
    const size_t lists = lists_.size();
    const size_t streams = streams_.size();
    for (uint32_t left = 1 + below(5); left > 0; --left) depth < 4 && below(5) < 2 ? nested(depth + 1) : simple();
    if (depth > 0 && below(3) == 0) leave();
    for (; streams_.size() > streams; streams_.pop_back()) b_.perform(Op::Drop, {read(streams_.back())});
    lists_.resize(lists);
  }

  void simple() {
    const Place first = list();
    const Place second = list();
    switch (below(8)) {
      case 0: return lists_.push_back(b_.copy(f_.ints, read(first)));
      case 1: return b_.assign(first, read(second));
      case 2: return b_.emit(Op::Call, place_of(any(lists_)), {read(first)}, f_.same);
      case 3: return b_.emit(Op::MakeRecord, place_of(pair_), {read(first), read(second)});
      case 4: return b_.perform(Op::Call, {read(first)}, f_.size);
      case 5: return b_.perform(Op::Call, {lend(first), read(b_.copy(f_.ints, read(second)))}, f_.extend);
      case 6: return streams_.push_back(b_.copy(f_.stream, read(any(streams_))));
      default: return b_.emit(Op::MakeList, place_of(any(lists_)), {});
    }
  }

  void leave() {
    const uint32_t choice = below(6);
    if (choice < 2 && !labels_.empty()) return b_.break_out(any(labels_));
    if (choice < 4 && !loops_.empty()) return b_.continue_loop(any(loops_));
    choice == 4 ? b_.fail(str_constant("stop")) : b_.return_value(read(list()));
  }

  void labelled(uint32_t label, bool loop, int depth) {
    labels_.push_back(label);
    if (loop) loops_.push_back(label);
    scope(depth);
    if (loop && below(2) == 0) b_.if_then(read(flag_), [&] { scope(depth), b_.break_out(label); });
    if (loop && below(2) == 0) scope(depth);
    if (loop) loops_.pop_back();
    labels_.pop_back();
  }

  void nested(int depth) {
    const auto inside = [&] { scope(depth); };
    switch (below(7)) {
      case 0: return b_.if_then(below(4) == 0 ? bool_constant(below(2) == 0) : read(flag_), inside);
      case 1: return b_.if_else(read(flag_), inside, inside);
      case 2: return b_.block([&](uint32_t label) { labelled(label, false, depth); });
      case 3: return b_.loop([&](uint32_t label) { labelled(label, true, depth); });
      case 4:
        return b_.for_range(int_constant(0), read(element_of(list(), b_.copy(kIntType, int_constant(0)))),
                            int_constant(1), [&](LocalId, uint32_t label) { labelled(label, true, depth); });
      case 5: return lists_.push_back(b_.next(read(any(streams_)), f_.ints, [&] { leave(); }));
      default:
        const LocalId subject = b_.compute(Op::MakeVariant, f_.maybe, {read(list())}, 1);
        return b_.switch_on(read(subject), 2, [&](uint32_t variant) {
          if (variant == 1) b_.assign(list(), read(payload_of(place_of(subject), 1)));
          inside();
        });
    }
  }

  const Fixture& f_;
  Builder& b_;
  std::mt19937 random_;
  LocalId flag_;
  LocalId pair_;
  std::vector<LocalId> lists_;
  std::vector<LocalId> streams_;
  std::vector<uint32_t> labels_;
  std::vector<uint32_t> loops_;
};

TEST_CASE("every valid body gives bytecode that verifies") {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Fixture fixture;
    const uint32_t function = fixture.define("random", fixture.ints, [&](Builder& b) { RandomBody(fixture, b, seed); });
    CHECK(!fixture.compile().functions[function].code.empty());
  }
}

}  // namespace
}  // namespace incan::emit::testing
