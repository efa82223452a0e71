#include "compiler/lower/loops.hpp"

#include "compiler/lower/expressions.hpp"
#include "compiler/lower/operands.hpp"
#include "compiler/lower/patterns.hpp"
#include "compiler/lower/places.hpp"

namespace incan::lower {
namespace {

using incnsem::Intrinsic;
using ir::Op;
using sem::ExprKind;

/// The source of a `for`, evaluated.
struct Cursor {
  const sem::Expr* source = nullptr;
  ir::Place collection;  ///< Or the string or generator.
  bool is_live = false;  ///< Whether the loop's body may change `collection`.
  ir::Operand start = ir::int_constant(0);
  ir::Operand stop;
  ir::Operand step = ir::int_constant(1);
  ir::LocalId shift;  ///< What a range's numbers exceed its counter by, if they can.
  /// Whether the loop is a ForRange over these bounds, with `at` as its counter.
  bool drives = false;
  ir::LocalId at;
  std::vector<Cursor> parts;
};

class ForLowering {
 public:
  ForLowering(Frame& frame, const sem::Expr& loop) : frame_(frame), build_(frame.build), loop_(loop) {}

  void run() {
    Cursor cursor = open(loop_.operands[0], loop_.patterns[0], true);
    Cursor* first = &cursor;
    while (!first->parts.empty()) first = &first->parts.front();
    build_.span = first->source->span;
    if (!first->drives) return build_.loop([&](uint32_t label) { turn(cursor, label); });
    build_.for_range(first->start, first->stop, first->step, [&](ir::LocalId counter, uint32_t label) {
      first->at = counter;
      turn(cursor, label);
    });
  }

 private:
  static bool is_collection(ExprKind kind) { return kind >= ExprKind::OverElements && kind <= ExprKind::OverValues; }

  /// `pattern` takes the source's items, whole or as part of a larger one.
  Cursor open(sem::ExprId id, sem::PatternId pattern, bool is_first) {
    const sem::Expr& source = frame_[id];
    Cursor cursor{.source = &source};
    auto part = [&](size_t i) { return frame_[pattern].parts.size() == 2 ? frame_[pattern].parts[i] : pattern; };
    switch (source.kind) {
      case ExprKind::OverRange: open_range(cursor, is_first); break;
      case ExprKind::OverEnumerate: cursor.parts.push_back(open(source.operands[0], part(1), is_first)); break;
      case ExprKind::OverZip:
        cursor.parts.push_back(open(source.operands[0], part(0), is_first));
        cursor.parts.push_back(open(source.operands[1], part(1), false));
        return cursor;
      default: open_collection(cursor, has_view(frame_, pattern), is_first);
    }
    if (!cursor.drives && source.kind != ExprKind::OverGenerator) cursor.at = build_.copy(sem::kInt, cursor.start);
    return cursor;
  }

  void open_range(Cursor& cursor, bool is_first) {
    std::vector<ir::Operand> bounds = evaluate_operands(frame_, *cursor.source);
    if (cursor.source != &frame_[loop_.operands[0]]) {
      for (ir::Operand& bound : bounds) keep_value(frame_, bound, sem::kInt, {true, true, true});
    }
    cursor.start = bounds[0];
    cursor.stop = bounds[1];
    if (bounds.size() == 2)
      include_stop(cursor);
    else
      cursor.step = bounds[2];
    cursor.drives = is_first;
    // An empty loop, for its check of the step.
    if (!is_first) build_.for_range(cursor.start, cursor.start, cursor.step, [](ir::LocalId, uint32_t) {});
  }

  /// No `int` lies past the largest, so a range that includes it counts from one lower. The range of every `int`
  /// cannot, and lacks its last number, which no run lasts long enough to reach.
  void include_stop(Cursor& cursor) {
    const auto* known = std::get_if<ir::Constant>(&cursor.stop);
    if (known && std::get<Int128>(known->value) < INT64_MAX) {
      cursor.stop = ir::int_constant(static_cast<int64_t>(std::get<Int128>(known->value) + 1));
      return;
    }
    const ir::LocalId start = build_.copy(sem::kInt, cursor.start);
    const ir::LocalId stop = build_.copy(sem::kInt, cursor.stop);
    const auto exceeds = [&](ir::Operand a, ir::Operand b) {
      return ir::read(build_.compute(Op::Greater, sem::kBool, {std::move(a), std::move(b)}));
    };
    const auto add = [&](ir::LocalId number, int64_t amount) {
      build_.emit(Op::Add, ir::place_of(number), {ir::read(number), ir::int_constant(amount)});
    };
    cursor.shift = build_.copy(sem::kInt, ir::int_constant(0));
    build_.if_else(
        exceeds(ir::int_constant(INT64_MAX), ir::read(stop)), [&] { add(stop, 1); },
        [&] {
          build_.if_then(exceeds(ir::read(start), ir::int_constant(INT64_MIN)), [&] {
            add(start, -1);
            add(cursor.shift, 1);
          });
        });
    cursor.start = ir::read(start);
    cursor.stop = ir::read(stop);
  }

  void open_collection(Cursor& cursor, bool viewed, bool is_first) {
    ExprKind kind = cursor.source->kind;
    sem::ExprId id = cursor.source->operands[0];
    ir::Place place = locate(frame_, id);
    build_.span = frame_[id].span;
    Effects later = frame_.effects(loop_.operands[0]);
    later |= frame_.effects(loop_.operands[1]);
    later.writes |= has_view(frame_, loop_.patterns[0]);
    if (viewed && (kind == ExprKind::OverElements || kind == ExprKind::OverValues)) {
      cursor.is_live = true;
      pin_positions(frame_, place);
    } else if (!place.path.empty() || frame_.can_change(place, later)) {
      place = ir::place_of(build_.copy(frame_[id].type, ir::read(place)));
    }
    cursor.collection = place;
    cursor.drives = is_first && is_collection(kind);
    if (is_collection(kind)) cursor.stop = ir::read(build_.compute(Op::Length, sem::kInt, {ir::read(place)}));
    if (kind == ExprKind::OverScalars) cursor.stop = ir::read(byte_length(place));
  }

  void turn(const Cursor& cursor, uint32_t label) {
    Frame::Loop outer = std::exchange(frame_.loop, {frame_.exit_to(label)});
    frame_.scope([&] {
      bind_pattern(frame_, loop_.patterns[0], pull(cursor));
      lower_into(frame_, loop_.operands[1], Destination());
    });
    frame_.loop = outer;
  }

  /// The next item. Leaves the loop if there is none.
  Item pull(const Cursor& cursor) {
    TypeId type = cursor.source->type;
    build_.span = cursor.source->span;
    switch (cursor.source->kind) {
      case ExprKind::OverRange: {
        ir::LocalId number = cursor.drives ? cursor.at : pull_number(cursor);
        if (cursor.shift) number = build_.compute(Op::Add, type, {ir::read(number), ir::read(cursor.shift)});
        return {type, ir::place_of(number)};
      }
      case ExprKind::OverScalars: return {type, ir::place_of(pull_scalar(cursor))};
      case ExprKind::OverGenerator:
        return {type, ir::place_of(build_.next(ir::read(cursor.collection), type, [&] { leave(); }))};
      case ExprKind::OverZip: return {type, {}, {pull(cursor.parts[0]), pull(cursor.parts[1])}};
      case ExprKind::OverEnumerate: {
        const Cursor& numbered = cursor.parts[0];
        Item item = pull(numbered);
        ir::LocalId number = numbered.drives && is_collection(numbered.source->kind) ? numbered.at : count(cursor);
        return {type, {}, {{sem::kInt, ir::place_of(number)}, std::move(item)}};
      }
      default: return {type, pull_member(cursor)};
    }
  }

  ir::Place pull_member(const Cursor& cursor) {
    if (!cursor.drives) continue_while(Op::Less, cursor);
    ir::LocalId at = cursor.drives ? cursor.at : count(cursor);
    if (cursor.source->kind == ExprKind::OverKeys) return key_copy(cursor, at);
    if (cursor.source->kind == ExprKind::OverValues) return ir::value_of(cursor.collection, at);
    ir::Place element = ir::element_of(cursor.collection, at);
    element.path.back().in_range = !cursor.is_live;
    if (frame_.types().kind(frame_[cursor.source->operands[0]].type) != sem::TypeKind::Bytes) return element;
    return ir::place_of(build_.compute(Op::Cast, sem::kInt, {ir::read(element)}));
  }

  /// A key is never changed in its dict, not even through a view.
  ir::Place key_copy(const Cursor& cursor, ir::LocalId at) {
    return ir::place_of(build_.copy(cursor.source->type, ir::read(ir::key_of(cursor.collection, at))));
  }

  ir::LocalId pull_scalar(const Cursor& cursor) {
    continue_while(Op::Less, cursor);
    ir::LocalId scalar =
        build_.compute(Intrinsic::StrAtByte, sem::kStr, {ir::read(cursor.collection), ir::read(cursor.at)});
    advance(cursor, ir::read(byte_length(ir::place_of(scalar))));
    return scalar;
  }

  ir::LocalId pull_number(const Cursor& cursor) {
    ir::LocalId rises = build_.compute(Op::Greater, sem::kBool, {cursor.step, ir::int_constant(0)});
    build_.if_else(
        ir::read(rises), [&] { continue_while(Op::Less, cursor); }, [&] { continue_while(Op::Greater, cursor); });
    ir::LocalId number = build_.copy(sem::kInt, ir::read(cursor.at));
    ir::LocalId is_last = build_.compute(Intrinsic::AddOverflows, sem::kBool, {ir::read(cursor.at), cursor.step});
    build_.if_else(
        ir::read(is_last), [&] { build_.assign(ir::place_of(cursor.at), cursor.stop); },
        [&] { advance(cursor, cursor.step); });
    return number;
  }

  /// Gives the cursor's position and moves it on by one.
  ir::LocalId count(const Cursor& cursor) {
    ir::LocalId position = build_.copy(sem::kInt, ir::read(cursor.at));
    advance(cursor, ir::int_constant(1));
    return position;
  }

  void advance(const Cursor& cursor, ir::Operand distance) {
    build_.emit(Op::Add, ir::place_of(cursor.at), {ir::read(cursor.at), std::move(distance)});
  }

  void continue_while(Op comparison, const Cursor& cursor) {
    ir::LocalId more = build_.compute(comparison, sem::kBool, {ir::read(cursor.at), cursor.stop});
    build_.if_else(
        ir::read(more), [] {}, [&] { leave(); });
  }

  void leave() { frame_.jump(Op::Break, frame_.loop.exit); }

  ir::LocalId byte_length(ir::Place text) {
    return build_.compute(Intrinsic::StrByteLength, sem::kInt, {ir::read(std::move(text))});
  }

  Frame& frame_;
  ir::Builder& build_;
  const sem::Expr& loop_;
};

}  // namespace

void lower_loop(Frame& frame, const sem::Expr& expr, Destination destination) {
  frame.build.loop([&](uint32_t label) {
    Frame::Loop outer = std::exchange(frame.loop, {frame.exit_to(label), destination});
    lower_into(frame, expr.operands[0], Destination());
    frame.loop = outer;
  });
}

void lower_for(Frame& frame, const sem::Expr& expr) { ForLowering(frame, expr).run(); }

}  // namespace incan::lower
