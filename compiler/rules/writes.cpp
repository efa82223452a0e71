#include "compiler/rules/writes.hpp"

#include <algorithm>

#include "compiler/checked/handles.hpp"

namespace incan::rules {

using namespace sem;

namespace {

void add_call(const BodyMap& map, ExprId call, std::vector<Write>& writes) {
  const std::vector<ExprId>& arguments = map[call].operands;
  const std::vector<Parameter>& parameters = map.program.functions[map.callee_of(call).function].parameters;
  for (size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
    if (!parameters[i].marked) continue;
    const bool is_receiver = i == 0 && parameters[i].name == "self";
    writes.push_back({is_receiver ? WriteKind::Receiver : WriteKind::Argument, call, arguments[i], i});
  }
}

void add_value_call(const BodyMap& map, ExprId call, std::vector<Write>& writes) {
  const Expr& node = map[call];
  const std::vector<bool>& marked = map.program.types[map[node.operands[0]].type].marked;
  for (size_t i = 0; i < std::min(node.operands.size() - 1, marked.size()); ++i) {
    if (marked[i]) writes.push_back({WriteKind::Argument, call, node.operands[i + 1], i});
  }
}

}  // namespace

std::vector<Write> writes_of(const BodyMap& map) {
  std::vector<Write> writes;
  for (ExprId expr : map.writers()) {
    switch (map[expr].kind) {
      case ExprKind::Assign:
      case ExprKind::Update: writes.push_back({WriteKind::Assignment, expr, map[expr].operands[0]}); break;
      case ExprKind::Call: add_call(map, expr, writes); break;
      case ExprKind::CallValue: add_value_call(map, expr, writes); break;
      default: break;
    }
  }
  return writes;
}

ExprId rebound_by(const BodyMap& map, const Write& write) {
  if (write.kind != WriteKind::Assignment) return {};
  ExprId target = write.place;
  while (map[target].kind == ExprKind::Narrow) target = map[target].operands[0];
  return map[target].kind == ExprKind::Local || map[target].kind == ExprKind::Global ? target : ExprId();
}

std::vector<LocalId> locals_behind(const BodyMap& map, ExprId place) {
  std::vector<LocalId> locals;
  std::vector<ExprId> pending{place};
  while (!pending.empty()) {
    const LocalId local = map.local_of(map.path_of(pending.back()).root);
    pending.pop_back();
    if (!local || std::find(locals.begin(), locals.end(), local) != locals.end()) continue;
    locals.push_back(local);
    const std::vector<ExprId>& viewed = map.origin(local).viewed;
    pending.insert(pending.end(), viewed.begin(), viewed.end());
  }
  return locals;
}

const Function* getter_behind(const BodyMap& map, ExprId expr) {
  const Function* getter = nullptr;
  for (expr = map.path_of(expr).root; map[expr].kind == ExprKind::Call;
       expr = map.path_of(map[expr].operands[0]).root) {
    const Function& called = map.program.functions[map.callee_of(expr).function];
    const bool indexes = called.name == "__getitem__" && called.kind == FunctionKind::Method;
    if (!indexes && called.kind != FunctionKind::Property) return nullptr;
    // Copies of a shared handle lead to one value, so a change through any of them lasts.
    if (holds_cell(map.program, map[expr].type)) return nullptr;
    getter = getter != nullptr ? getter : &called;
  }
  return map.is_place(expr) ? getter : nullptr;
}

}  // namespace incan::rules
