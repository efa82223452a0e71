#include "compiler/check/collections.hpp"

#include <algorithm>
#include <span>

#include "compiler/check/application.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/iteration.hpp"
#include "compiler/check/narrowing.hpp"

namespace incan::check {
namespace {

TypeId expected_argument(BodyContext& cx, TypeId expected, size_t position) {
  return expected ? cx.types.argument(expected, position) : TypeId();
}

/// The type of the members, which it converts to that type.
TypeId member_type(BodyContext& cx, Exprs& members, TypeId expected) {
  const TypeId type = join(cx, members, expected);
  return type != sem::kNever ? type : expected ? expected : cx.inference.fresh();
}

/// A collection in a const is frozen, unless its destination says otherwise.
ExprId in_final_form(BodyContext& cx, ExprId collection, TypeId expected) {
  if (!cx.in_const || (expected && !cx.types[expected].frozen) || cx.type_of(collection) == sem::kError) {
    return collection;
  }
  sem::Type frozen = cx.types[cx.type_of(collection)];
  frozen.frozen = true;
  return cx.tree.add(ExprKind::Block, cx.types.intern(frozen), cx.tree[collection].span, {collection});
}

/// Gives the pieces that are not spreads one type, and converts them to it.
TypeId unify_pieces(BodyContext& cx, std::vector<Piece>& pieces, ExprId Piece::*part, TypeId expected) {
  Exprs members;
  for (const Piece& piece : pieces) {
    if (!piece.is_spread) {
      members.push_back(piece.*part);
    }
  }
  const TypeId type = member_type(cx, members, expected);
  auto member = members.begin();
  for (Piece& piece : pieces) {
    piece.*part = piece.is_spread ? piece.*part : *member++;
  }
  return type;
}

void coerce_spreads(BodyContext& cx, std::vector<Piece>& pieces, TypeId type) {
  for (Piece& piece : pieces) {
    piece.value = piece.is_spread ? coerce(cx, piece.value, type, Site::Builtin) : piece.value;
  }
}

/// `tuples` has the statement that evaluates each spread tuple, by its first piece. Those run ahead of the literal, so
/// the pieces written before them do too.
Exprs in_written_order(BodyContext& cx, const std::map<size_t, ExprId>& tuples, std::vector<Piece>& pieces) {
  Exprs statements;
  size_t held = 0;
  for (const auto& [first, statement] : tuples) {
    for (; held < first; ++held) {
      pieces[held].value = cx.tree.hold(pieces[held].value, statements);
    }
    statements.push_back(statement);
  }
  return statements;
}

/// A spread fixes the members' type where the destination does not.
TypeId type_from_spread(BodyContext& cx, ExprId spread, TypeKind kind, TypeId expected) {
  return !cx.is_known(expected) && cx.kind_of(cx.type_of(spread)) == kind ? cx.types.thawed(cx.type_of(spread))
                                                                          : expected;
}

/// Checks the clauses, and then `innermost`, which runs once for each item. `iterable` is the first clause's, if that
/// has been checked.
ExprId check_clauses(BodyContext& cx, std::span<const ast::Clause> clauses, const std::function<ExprId()>& innermost,
                     ExprId iterable = {}) {
  if (clauses.empty()) {
    return innermost();
  }
  const ast::Clause& clause = clauses[0];
  const Locals::Scope scope(cx.locals);
  if (clause.names.empty()) {
    const ExprId condition = check_condition(cx, clause.source);
    assume(cx, clause.source, true);
    return cx.tree.when(condition, check_clauses(cx, clauses.subspan(1), innermost));
  }
  const ExprId source = source_of(cx, iterable ? iterable : check_expression(cx, clause.source));
  const PatternId pattern = bind_loop_names(cx, clause.names, cx.type_of(source));
  return cx.tree.for_each(pattern, source, check_clauses(cx, clauses.subspan(1), innermost), cx.tree[source].span);
}

ExprId check_member(BodyContext& cx, ast::ExprId written, TypeId expected, TypeId member) {
  Exprs values{check_expression(cx, written, expected)};
  cx.inference.unify(member, member_type(cx, values, expected));
  return values[0];
}

/// Evaluates what a source reads now, rather than at the first pull.
void evaluate_eagerly(BodyContext& cx, ExprId source, Exprs& setup) {
  for (ExprId& operand : cx.tree[source].operands) {
    const ExprKind kind = cx.tree[operand].kind;
    if (kind >= ExprKind::OverRange) {
      evaluate_eagerly(cx, operand, setup);
    } else if (kind != ExprKind::Constant && kind != ExprKind::Local) {
      operand = cx.tree.hold(operand, setup);
    }
  }
}

/// Whether a literal can grow out of the collection that it spreads first, which is then moved if this is its last use.
bool starts_from_spread(BodyContext& cx, TypeId type, const std::vector<Piece>& pieces) {
  return !pieces.empty() && pieces.front().is_spread && cx.type_of(pieces.front().value) == cx.resolve(type);
}

}  // namespace

ExprId build_list(BodyContext& cx, TypeId type, const std::vector<Piece>& pieces, Span span) {
  auto spread = std::ranges::find(pieces, true, &Piece::is_spread);
  Exprs leading;
  std::transform(pieces.begin(), spread, std::back_inserter(leading), [](const Piece& piece) { return piece.value; });
  const bool is_literal = spread == pieces.end();
  const ExprId start = starts_from_spread(cx, type, pieces)
                           ? copy_of(cx, (spread++)->value, type)
                           : cx.tree.primitive(ir::Op::MakeList, type, span, std::move(leading));
  if (is_literal) {
    return start;
  }
  Exprs statements;
  const ExprId list = cx.tree.hold(start, statements);
  for (auto piece = spread; piece != pieces.end(); ++piece) {
    statements.push_back(cx.tree.implicit(
        call_standard(cx, "core.list", piece->is_spread ? "extend" : "append", {list, piece->value}, span)));
  }
  return cx.tree.valued_block(std::move(statements), list);
}

ExprId build_dict(BodyContext& cx, TypeId type, const std::vector<Piece>& pieces, Span span) {
  const bool grows = starts_from_spread(cx, type, pieces);
  const ExprId start = grows ? copy_of(cx, pieces.front().value, type)
                             : call_standard(cx, "core.dict", "new", {}, span, cx.types[type].arguments);
  if (pieces.empty()) {
    return start;
  }
  Exprs statements;
  const ExprId dict = cx.tree.hold(start, statements);
  for (const Piece& piece : std::span(pieces).subspan(grows ? 1 : 0)) {
    statements.push_back(cx.tree.implicit(
        piece.is_spread ? call_standard(cx, "core.dict", "merge", {dict, piece.value}, span)
                        : call_standard(cx, "core.dict", "insert", {dict, piece.key, piece.value}, span)));
  }
  return cx.tree.valued_block(std::move(statements), dict);
}

ExprId check_tuple(BodyContext& cx, const ast::Expr& tuple, TypeId expected) {
  if (tuple.items.empty()) {
    return cx.tree.unit(tuple.span);
  }
  expected = expected_of_kind(cx, expected, TypeKind::Tuple);
  expected = expected && cx.types[expected].arguments.size() == tuple.items.size() ? expected : TypeId();
  Exprs elements;
  std::vector<TypeId> types;
  for (const ast::Item& item : tuple.items) {
    types.push_back(cx.inference.fresh());
    elements.push_back(check_member(cx, item.value, expected_argument(cx, expected, elements.size()), types.back()));
  }
  return cx.tree.primitive(ir::Op::MakeRecord, cx.resolve(cx.types.make(TypeKind::Tuple, std::move(types))), tuple.span,
                           std::move(elements));
}

ExprId check_sequence(BodyContext& cx, const ast::Expr& literal, TypeId expected) {
  const bool is_set = literal.kind == ast::ExprKind::Set;
  const TypeId destination = expected_of_kind(cx, expected, is_set ? TypeKind::Set : TypeKind::List);
  expected = destination;
  std::map<size_t, ExprId> tuples;
  std::vector<Piece> pieces;
  for (const ast::Item& item : literal.items) {
    if (item.spread == ast::Spread::None) {
      pieces.push_back({check_expression(cx, item.value, expected_argument(cx, expected, 0))});
      continue;
    }
    const ExprId spread = check_expression(cx, item.value, expected);
    if (cx.kind_of(cx.type_of(spread)) != TypeKind::Tuple) {
      expected = type_from_spread(cx, spread, TypeKind::List, expected);
      pieces.push_back({spread, {}, true});
      continue;
    }
    const TypeId type = cx.type_of(spread);
    const LocalId tuple = cx.tree.temporary(type, literal.span);
    tuples[pieces.size()] = cx.tree.implicit(cx.tree.let(cx.tree.binding(tuple), spread, literal.span));
    for (uint32_t i = 0; i < cx.types[type].arguments.size(); ++i) {
      const ExprId element = cx.tree.add(ExprKind::Field, cx.types.argument(type, i), cx.tree[spread].span,
                                         {cx.tree.read(tuple, literal.span)}, i);
      pieces.push_back({element});
    }
  }
  const TypeId type =
      cx.types.make(TypeKind::List, {unify_pieces(cx, pieces, &Piece::value, expected_argument(cx, expected, 0))});
  coerce_spreads(cx, pieces, type);
  Exprs setup = in_written_order(cx, tuples, pieces);
  const ExprId list = cx.tree.valued_block(std::move(setup), build_list(cx, type, pieces, literal.span));
  return in_final_form(cx, is_set ? call_standard(cx, "core.set", "from_list", {list}, literal.span) : list,
                       destination);
}

ExprId check_dict(BodyContext& cx, const ast::Expr& literal, TypeId expected) {
  const TypeId destination = expected_of_kind(cx, expected, TypeKind::Dict);
  expected = destination;
  std::vector<Piece> pieces;
  for (const ast::Item& item : literal.items) {
    if (item.key) {
      const ExprId key = check_expression(cx, item.key, expected_argument(cx, expected, 0));
      pieces.push_back({check_expression(cx, item.value, expected_argument(cx, expected, 1)), key});
    } else {
      pieces.push_back({check_expression(cx, item.value, expected), {}, true});
      expected = type_from_spread(cx, pieces.back().value, TypeKind::Dict, expected);
    }
  }
  const TypeId key = unify_pieces(cx, pieces, &Piece::key, expected_argument(cx, expected, 0));
  const TypeId type =
      cx.types.make(TypeKind::Dict, {key, unify_pieces(cx, pieces, &Piece::value, expected_argument(cx, expected, 1))});
  coerce_spreads(cx, pieces, type);
  return in_final_form(cx, build_dict(cx, type, pieces, literal.span), destination);
}

ExprId check_comprehension(BodyContext& cx, const ast::Expr& comprehension, TypeId expected) {
  const bool is_dict = comprehension.kind == ast::ExprKind::DictComprehension;
  const Span span = comprehension.span;
  expected = expected_of_kind(cx, expected, is_dict ? TypeKind::Dict : TypeKind::List);
  const std::vector<TypeId> members = cx.inference.fresh_types(is_dict ? 2 : 1);
  const TypeId type = cx.types.make(is_dict ? TypeKind::Dict : TypeKind::List, members);
  Exprs statements;
  const ExprId result =
      cx.tree.hold(is_dict ? build_dict(cx, type, {}, span) : build_list(cx, type, {}, span), statements);
  statements.push_back(check_clauses(cx, comprehension.clauses, [&] {
    Exprs operands{result};
    for (size_t i = 0; i < members.size(); ++i) {
      operands.push_back(check_member(cx, comprehension.operands[i], expected_argument(cx, expected, i), members[i]));
    }
    return cx.tree.implicit(
        call_standard(cx, is_dict ? "core.dict" : "core.list", is_dict ? "insert" : "append", operands, span));
  }));
  return cx.tree.valued_block(std::move(statements), result);
}

ExprId check_generator_expression(BodyContext& cx, const ast::Expr& generator, TypeId expected) {
  const TypeId item = cx.inference.fresh();
  // The first source is evaluated on the spot, so it is still part of the function around.
  const ExprId iterable = check_expression(cx, generator.clauses[0].source);
  const bool was_inside = std::exchange(cx.in_generator_expression, true);
  const ExprId loop = check_clauses(
      cx, generator.clauses,
      [&] {
        const ExprId value =
            check_member(cx, generator.operands[0],
                         expected_argument(cx, expected_of_kind(cx, expected, TypeKind::Generator), 0), item);
        return cx.tree.add(ExprKind::Yield, sem::kUnit, generator.span, {value});
      },
      iterable);
  cx.in_generator_expression = was_inside;
  Exprs setup;
  evaluate_eagerly(cx, cx.tree[loop].operands[0], setup);
  return cx.tree.valued_block(
      std::move(setup),
      cx.tree.add(ExprKind::LazyBlock, cx.types.make(TypeKind::Generator, {item}), generator.span, {loop}));
}

}  // namespace incan::check
