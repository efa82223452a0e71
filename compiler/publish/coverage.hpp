#pragma once

#include <functional>

#include "compiler/ir/generic.hpp"
#include "compiler/mono/monomorphize.hpp"

namespace incan::publish {

/// One of a package's own declarations.
using Entity = std::variant<sem::FunctionId, sem::GlobalId, sem::DeclId>;

/// Which declarations need something private, directly or not. It follows instantiated code where there is some, since
/// showing or comparing a value calls methods that no source names.
class Coverage {
 public:
  /// `instances` holds every function of the package that is not generic, and `generics` the bodies of the others.
  Coverage(const sem::Program& program, const mono::Instances& instances,
           const std::map<sem::FunctionId, ir::GenericFunction>& generics,
           const std::function<bool(Entity)>& is_private);

  struct Obstacle {
    Entity hidden;   ///< The private declaration.
    Entity nearest;  ///< The first declaration on the way there, which may be that one.
  };
  std::optional<Obstacle> obstacle(Entity entity) const;
  bool is_clear(ir::FunctionId instance) const { return !nodes_[instance.index].hidden; }
  /// The declarations that it uses without going through another.
  std::vector<Entity> uses(Entity entity) const;

 private:
  using NodeId = Id<struct NodeTag>;
  struct Node {
    std::optional<Entity> entity;
    std::vector<NodeId> needs;
    NodeId hidden;   ///< Something private that it leads to, or is.
    NodeId nearest;  ///< The first other declaration on the way there.
  };

  NodeId node_of(Entity entity);
  void need(NodeId user, NodeId used) { nodes_[user.index].needs.push_back(used); }
  void need_type(NodeId user, sem::TypeId type);
  void add_instances(const mono::Instances& instances);
  void add_generic(sem::FunctionId function, const ir::GenericFunction& code);
  void spread(const std::function<bool(Entity)>& is_private);

  const sem::Program& program_;
  std::vector<Node> nodes_;  ///< The instances come first, in their own order.
  std::map<Entity, NodeId> by_entity_;
};

}  // namespace incan::publish
