#pragma once

#include <map>
#include <optional>

#include "compiler/checked/body.hpp"

namespace incan::check {

/// Which local each name means at the point being checked.
class Locals {
 public:
  struct Entry {
    sem::LocalId local;
    sem::TypeId narrowed;  ///< What a condition has shown its value to be.
  };

  /// Names bound while it lives end with it.
  class Scope {
   public:
    explicit Scope(Locals& locals) : locals_(locals), size_(locals.bound_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      for (; locals_.bound_.size() > size_; locals_.bound_.pop_back()) {
        locals_.bound_.back()->second.pop_back();
      }
    }

   private:
    Locals& locals_;
    size_t size_;
  };

  void bind(std::string_view name, Entry entry) {
    bound_.push_back(entries_.try_emplace(name).first);
    bound_.back()->second.push_back(entry);
  }

  std::optional<Entry> find(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() || found->second.empty() ? std::nullopt : std::optional(found->second.back());
  }

  /// After an assignment nothing is known of the value any more.
  void forget_narrowing(std::string_view name, sem::LocalId local) {
    std::vector<Entry>& entries = entries_[name];
    for (auto entry = entries.rbegin(); entry != entries.rend() && entry->local == local; ++entry) {
      entry->narrowed = {};
    }
  }

  std::vector<std::string_view> names() const {
    std::vector<std::string_view> all;
    all.reserve(bound_.size());
    for (const auto& entry : bound_) {
      all.push_back(entry->first);
    }
    return all;
  }

 private:
  using Entries = std::map<std::string_view, std::vector<Entry>>;
  Entries entries_;
  std::vector<Entries::iterator> bound_;
};

}  // namespace incan::check
