#include "incnsem/index_set.hpp"

#include <algorithm>
#include <bit>

namespace incan::incnsem {
namespace {

constexpr uint32_t kWordBits = 64;

uint64_t mask_of(uint32_t index) { return uint64_t{1} << index % kWordBits; }

}  // namespace

bool IndexSet::contains(uint32_t index) const {
  const IndexSet* node = this;
  for (uint32_t word = index / kWordBits; node && word > 0; word = (word - 1) / 2) {
    node = node->children_[(word - 1) % 2].get();
  }
  return node && (node->bits_ & mask_of(index)) != 0;
}

void IndexSet::insert(uint32_t index) {
  if (!contains(index)) flip(index / kWordBits, mask_of(index));
}

void IndexSet::erase(uint32_t index) {
  if (contains(index)) flip(index / kWordBits, mask_of(index));
}

void IndexSet::flip(uint32_t word, uint64_t mask) {
  if (word == 0) {
    bits_ ^= mask;
    return;
  }
  Child& child = children_[(word - 1) % 2];
  if (child.use_count() != 1) child = std::make_shared<IndexSet>(child ? *child : IndexSet());
  child->flip((word - 1) / 2, mask);
  if (child->empty()) child.reset();
}

void IndexSet::combine(const IndexSet& other, bool keep_either) {
  bits_ = keep_either ? bits_ | other.bits_ : bits_ & other.bits_;
  for (size_t side = 0; side < children_.size(); ++side) {
    Child& mine = children_[side];
    const Child& theirs = other.children_[side];
    if (mine == theirs) continue;
    if (!mine || !theirs) {
      if (keep_either != static_cast<bool>(mine)) mine = theirs;
      continue;
    }
    IndexSet result = *mine;
    result.combine(*theirs, keep_either);
    if (result.same_node(*theirs)) {
      mine = theirs;
    } else if (!result.same_node(*mine)) {
      mine = result.empty() ? nullptr : std::make_shared<IndexSet>(std::move(result));
    }
  }
}

std::vector<uint32_t> IndexSet::without(const IndexSet& other) const {
  std::vector<uint32_t> out;
  collect(&other, 0, 1, out);
  std::sort(out.begin(), out.end());
  return out;
}

void IndexSet::collect(const IndexSet* other, uint64_t word, uint64_t stride, std::vector<uint32_t>& out) const {
  if (other == this) return;
  for (uint64_t bits = other ? bits_ & ~other->bits_ : bits_; bits != 0; bits &= bits - 1) {
    out.push_back(static_cast<uint32_t>(word * kWordBits + std::countr_zero(bits)));
  }
  for (size_t side = 0; side < children_.size(); ++side) {
    if (!children_[side]) continue;
    children_[side]->collect(other ? other->children_[side].get() : nullptr, word + stride * (side + 1), stride * 2,
                             out);
  }
}

}  // namespace incan::incnsem
