#include "compiler/publish/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/ir/walk.hpp"

namespace incan::publish {

using namespace sem;

Coverage::Coverage(const Program& program, const mono::Instances& instances,
                   const std::map<FunctionId, ir::GenericFunction>& generics,
                   const std::function<bool(Entity)>& is_private)
    : program_(program), nodes_(instances.program.functions.size() + instances.program.types.size()) {
  add_instances(instances);
  for (const auto& [function, code] : generics) add_generic(function, code);
  for (size_t index = 0; index < program.decls.size(); ++index) {
    const Decl& decl = program.decls[DeclId(index)];
    if (!program.is_own(decl.module)) continue;
    const NodeId node = node_of(DeclId(index));
    for (const Field& field : decl.fields) need_type(node, field.type);
    for (const Variant& variant : decl.variants) {
      for (const TypeId payload : variant.payload) need_type(node, payload);
    }
  }
  spread(is_private);
}

Coverage::NodeId Coverage::node_of(Entity entity) {
  const auto [entry, added] = by_entity_.try_emplace(entity, nodes_.size());
  if (added) nodes_.push_back({entity});
  return entry->second;
}

void Coverage::need_type(NodeId user, TypeId type) {
  if (!program_.types.mentions(type, TypeKind::Nominal)) return;
  if (program_.types.kind(type) == TypeKind::Nominal && program_.is_own(program_.decl_of(type).module)) {
    need(user, node_of(DeclId(program_.types[type].index)));
  }
  for (const TypeId argument : program_.types[type].arguments) need_type(user, argument);
}

void Coverage::add_instances(const mono::Instances& instances) {
  const ir::Program& code = instances.program;
  const auto type_node = [&](TypeId type) { return NodeId(code.functions.size() + type.index); };
  for (size_t index = 0; index < code.functions.size(); ++index) {
    const FunctionId origin = instances.functions[index];
    if (!origin || !program_.is_own(program_.functions[origin].module)) continue;
    nodes_[index].entity = origin;
    // A generic declaration has a node of its own, besides one for each instance.
    if (program_.functions[origin].type_params.empty()) by_entity_.try_emplace(origin, index);
  }
  std::map<std::string, DeclId> by_name;
  for (size_t index = 0; index < program_.decls.size(); ++index) {
    const Decl& decl = program_.decls[DeclId(index)];
    if (program_.is_own(decl.module))
      by_name[fmt::format("{}::{}", program_.modules[decl.module].path, decl.name)] = DeclId(index);
  }
  for (size_t index = 0; index < code.types.size(); ++index) {
    const TypeId type(index);
    for (const TypeId argument : code.types[type].arguments) need(type_node(type), type_node(argument));
    if (const auto own = by_name.find(code.types[type].name); own != by_name.end())
      need(type_node(type), node_of(own->second));
  }
  for (size_t index = 0; index < code.statics.size(); ++index) {
    const ir::Static& cell = code.statics[ir::StaticId(index)];
    if (cell.initializer) need(node_of(instances.globals[index]), NodeId(cell.initializer.index));
  }
  for (size_t index = 0; index < code.functions.size(); ++index) {
    const NodeId node(index);
    const ir::Body& body = code.functions[ir::FunctionId(index)].body;
    need(node, type_node(body.result));
    for (const ir::Local& local : body.locals) need(node, type_node(local.type));
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      if (ir::names_function(statement.op)) need(node, NodeId(statement.index));
      ir::for_each_place(statement, [&](const ir::Place& place) {
        if (place.global) need(node, node_of(instances.globals[place.global.index]));
      });
    });
  }
}

void Coverage::add_generic(FunctionId function, const ir::GenericFunction& code) {
  const NodeId node = node_of(function);
  for (const auto& target : code.callees) {
    if (const auto* callee = std::get_if<Callee>(&target)) {
      if (program_.is_own(program_.functions[callee->function].module)) need(node, node_of(callee->function));
      for (const TypeId argument : callee->type_arguments) need_type(node, argument);
    }
  }
  for (const ir::Body& body : code.bodies) {
    need_type(node, body.result);
    for (const ir::Local& local : body.locals) need_type(node, local.type);
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      ir::for_each_place(statement, [&](const ir::Place& place) {
        if (place.global) need(node, node_of(GlobalId(place.global.index)));
      });
    });
  }
}

void Coverage::spread(const std::function<bool(Entity)>& is_private) {
  std::vector<std::vector<NodeId>> users(nodes_.size());
  std::vector<NodeId> reached;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    for (const NodeId used : nodes_[index].needs) users[used.index].emplace_back(index);
    if (nodes_[index].entity && is_private(*nodes_[index].entity)) nodes_[index].hidden = reached.emplace_back(index);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    const Node& used = nodes_[reached[next].index];
    const auto* function = used.entity ? std::get_if<FunctionId>(&*used.entity) : nullptr;
    const bool is_declared =
        used.entity && (function == nullptr || program_.functions[*function].kind != FunctionKind::Generated);
    for (const NodeId user : users[reached[next].index]) {
      if (nodes_[user.index].hidden) continue;
      nodes_[user.index].hidden = used.hidden;
      nodes_[user.index].nearest = is_declared ? reached[next] : used.nearest;
      reached.push_back(user);
    }
  }
}

std::optional<Coverage::Obstacle> Coverage::obstacle(Entity entity) const {
  const auto start = by_entity_.find(entity);
  if (start == by_entity_.end() || !nodes_[start->second.index].hidden) return std::nullopt;
  const Node& node = nodes_[start->second.index];
  return Obstacle{*nodes_[node.hidden.index].entity, node.nearest ? *nodes_[node.nearest.index].entity : entity};
}

std::vector<Entity> Coverage::uses(Entity entity) const {
  std::vector<Entity> used;
  const auto start = by_entity_.find(entity);
  if (start == by_entity_.end()) return used;
  std::set<NodeId> seen{start->second};
  for (std::vector<NodeId> pending{start->second}; !pending.empty();) {
    const Node& node = nodes_[pending.back().index];
    pending.pop_back();
    for (const NodeId next : node.needs) {
      if (!seen.insert(next).second) continue;
      if (nodes_[next.index].entity) {
        used.push_back(*nodes_[next.index].entity);
      } else {
        pending.push_back(next);
      }
    }
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used;
}

}  // namespace incan::publish
