#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace incan::incnsem {

/// A set of registers or locals, for analyses that keep one at every branch. Copies share their storage, so copying
/// takes constant time, and combining two sets takes time only where they have grown apart.
class IndexSet {
 public:
  bool contains(uint32_t index) const;
  void insert(uint32_t index);
  void erase(uint32_t index);
  void unite(const IndexSet& other) { combine(other, true); }
  void intersect(const IndexSet& other) { combine(other, false); }
  /// The members that `other` lacks, ascending.
  std::vector<uint32_t> without(const IndexSet& other) const;
  std::vector<uint32_t> members() const { return without({}); }
  bool empty() const { return bits_ == 0 && !children_[0] && !children_[1]; }

 private:
  using Child = std::shared_ptr<IndexSet>;

  void flip(uint32_t word, uint64_t mask);
  void combine(const IndexSet& other, bool keep_either);
  void collect(const IndexSet* other, uint64_t word, uint64_t stride, std::vector<uint32_t>& out) const;
  bool same_node(const IndexSet& other) const { return bits_ == other.bits_ && children_ == other.children_; }

  // A tree of 64-bit words: the first is here, and the two children take the rest in turn. No child is empty.
  uint64_t bits_ = 0;
  std::array<Child, 2> children_;
};

}  // namespace incan::incnsem
