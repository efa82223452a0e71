#pragma once

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace incan {

/// A vector that takes one word while it is empty. It is for the lists that few kinds of tree node have, since the size
/// of a node decides how fast a large program compiles.
template <class T>
class ThinVector {
 public:
  using value_type = T;

  ThinVector() = default;
  ThinVector(std::vector<T> items) {
    if (!items.empty()) items_ = std::make_unique<std::vector<T>>(std::move(items));
  }
  ThinVector(std::initializer_list<T> items) : ThinVector(std::vector<T>(items)) {}
  ThinVector(const ThinVector& other) {
    if (other.items_) items_ = std::make_unique<std::vector<T>>(*other.items_);
  }
  ThinVector(ThinVector&&) noexcept = default;
  ThinVector& operator=(ThinVector other) noexcept {
    items_ = std::move(other.items_);
    return *this;
  }

  operator const std::vector<T>&() const {
    static const std::vector<T> none;
    return items_ ? *items_ : none;
  }

  bool empty() const { return !items_; }
  size_t size() const { return items_ ? items_->size() : 0; }
  T* begin() { return items_ ? items_->data() : nullptr; }
  T* end() { return begin() + size(); }
  const T* begin() const { return items_ ? items_->data() : nullptr; }
  const T* end() const { return begin() + size(); }
  T& operator[](size_t position) { return (*items_)[position]; }
  const T& operator[](size_t position) const { return (*items_)[position]; }
  const T& back() const { return items_->back(); }

  void push_back(T item) {
    if (!items_) items_ = std::make_unique<std::vector<T>>();
    items_->push_back(std::move(item));
  }

 private:
  std::unique_ptr<std::vector<T>> items_;  ///< Never an empty one.
};

}  // namespace incan
