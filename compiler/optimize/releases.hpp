#pragma once

#include "compiler/ir/program.hpp"

namespace incan::optimize {

/// Knows the types for which a program can tell when a value is released: a cell, whose release may open a lock or
/// close a channel, and whatever can hold one. No pass keeps such a value for longer, or removes its Drop.
class Releases {
 public:
  explicit Releases(const ir::Program& program);

  bool matters(const ir::Body& body, ir::LocalId local) const { return local && matters_[body[local].type.index]; }
  bool matters_in(const ir::Body& body) const;
  /// Lets every other value go at its last use.
  void remove_needless_drops(const ir::Body& body, ir::Block& block) const;

 private:
  std::vector<bool> matters_;
};

}  // namespace incan::optimize
