#include "compiler/rules/body_map.hpp"

namespace incan::rules {

using namespace sem;

BodyMap::BodyMap(Program& whole, FunctionId function_id)
    : program(whole),
      id(function_id),
      function(whole.functions[function_id]),
      body(*function.body),
      parents_(body.exprs.size()),
      closures_(body.exprs.size()),
      origins_(body.locals.size()) {
  nodes_.reserve(body.exprs.size());
  if (body.root) add(body.root, {}, {});
}

void BodyMap::add(ExprId expr, ExprId parent, ExprId closure) {
  const Expr& node = body.exprs[expr];
  nodes_.push_back(expr);
  if (node.kind == ExprKind::Assign || node.kind == ExprKind::Update || node.kind == ExprKind::Call ||
      node.kind == ExprKind::CallValue) {
    writers_.push_back(expr);
  }
  if (node.type) type_kinds_ |= program.types.kinds_in(node.type);
  parents_[expr.index] = parent;
  closures_[expr.index] = closure;
  if (node.kind == ExprKind::Closure || node.kind == ExprKind::LazyBlock) closure = expr;

  for (LocalId local : node.locals) origins_[local.index].closure = closure;
  for (PatternId pattern : node.patterns) {
    for (LocalId local : locals_of(pattern)) origins_[local.index].closure = closure;
    if (node.kind == ExprKind::Match) view(pattern, node.operands[0]);
    if (node.kind == ExprKind::For) view_items(pattern, node.operands[0]);
    if (node.kind == ExprKind::Let && body.patterns[pattern].kind == PatternKind::Bind) {
      origins_[body.patterns[pattern].index].initializer = node.operands[0];
    }
  }
  for (ExprId operand : node.operands) {
    if (operand) add(operand, expr, closure);
  }
}

void BodyMap::view(PatternId pattern, ExprId place) {
  if (!is_place(place)) return;
  for (LocalId local : locals_of(pattern)) origins_[local.index].viewed.push_back(place);
}

void BodyMap::view_items(PatternId pattern, ExprId source) {
  const Expr& over = body.exprs[source];
  const Pattern& whole = body.patterns[pattern];
  const auto part = [&](size_t position) {
    return whole.kind == PatternKind::Record && whole.parts.size() == 2 ? whole.parts[position] : pattern;
  };
  switch (over.kind) {
    case ExprKind::OverElements:
    case ExprKind::OverValues: view(pattern, over.operands[0]); break;
    case ExprKind::OverEnumerate: view_items(part(1), over.operands[0]); break;
    case ExprKind::OverZip:
      view_items(part(0), over.operands[0]);
      view_items(part(1), over.operands[1]);
      break;
    case ExprKind::OverKeys:
      for (LocalId local : locals_of(pattern)) origins_[local.index].is_key = is_place(over.operands[0]);
      break;
    default: break;
  }
}

Path BodyMap::path_of(ExprId place) const {
  Path path{place};
  for (;;) {
    const Expr& node = body.exprs[path.root];
    switch (node.kind) {
      case ExprKind::Element:
      case ExprKind::Entry: path.through_item = true; break;
      case ExprKind::Field:
      case ExprKind::RequiredField:
      case ExprKind::Narrow: break;
      default: return path;
    }
    path.root = node.operands[0];
    if (program.types[body.exprs[path.root].type].frozen) path.frozen = path.root;
  }
}

bool BodyMap::is_place(ExprId expr) const {
  const ExprKind root = body.exprs[path_of(expr).root].kind;
  return root == ExprKind::Local || root == ExprKind::Global;
}

bool BodyMap::is_block_value(ExprId operand) const {
  if (!parent(operand)) return false;
  const Expr& block = body.exprs[parent(operand)];
  return block.kind == ExprKind::Block && block.operands.back() == operand && block.type != kUnit &&
         block.type != kNever;
}

std::vector<LocalId> BodyMap::locals_of(PatternId pattern) const {
  std::vector<LocalId> locals;
  std::vector<PatternId> pending{pattern};
  while (!pending.empty()) {
    const Pattern& node = body.patterns[pending.back()];
    pending.pop_back();
    if (node.kind == PatternKind::Bind) locals.emplace_back(node.index);
    // Alternatives all bind the same locals.
    pending.insert(pending.end(), node.parts.begin(),
                   node.kind == PatternKind::Or ? node.parts.begin() + 1 : node.parts.end());
  }
  return locals;
}

}  // namespace incan::rules
