#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/program.hpp"
#include "incnsem/index_set.hpp"

namespace incan::emit {

using incnsem::IndexSet;

/// For each type, whether its values last until the end of their scope instead of their last use. They are those that
/// hold a generator.
std::vector<bool> find_scoped_types(const incnsem::TypeTable& types);

/// Which owning locals still have a use ahead of them. A Drop counts as a use of a scoped local, and of no other.
class Liveness {
 public:
  /// The body must keep its statements in place while this exists.
  Liveness(const ir::Program& program, const ir::Body& body, const std::vector<bool>& scoped_types);

  /// Whether the local is of a managed type and is not a Borrowed or Lent parameter.
  bool is_owning(ir::LocalId local) const { return local && owning_[local.index]; }
  const IndexSet& before(const ir::Block& block) const { return find(&block, before_); }
  /// Where control goes on to the next statement.
  const IndexSet& after(const ir::Statement& statement) const { return find(&statement, after_); }

 private:
  class Solver;

  template <class Key>
  const IndexSet& find(Key key, const std::unordered_map<Key, IndexSet>& sets) const {
    const auto found = sets.find(key);
    return found == sets.end() ? nothing_ : found->second;
  }

  std::vector<bool> owning_;
  std::unordered_map<const ir::Block*, IndexSet> before_;
  std::unordered_map<const ir::Statement*, IndexSet> after_;
  IndexSet nothing_;
};

}  // namespace incan::emit
