#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>

namespace incan::vm {

/// The hash computations that one run has under way, for `std.hash`. A handle that is not open raises.
class Digests {
 public:
  class State {
   public:
    virtual ~State() = default;
    virtual void update(std::string_view data) = 0;
    /// Zero if the caller chooses the size.
    virtual size_t size() const = 0;
    virtual void finish(std::span<uint8_t> digest) = 0;
  };

  int64_t open(std::string_view algorithm);
  State& operator[](int64_t handle);
  std::unique_ptr<State> close(int64_t handle);

 private:
  std::map<int64_t, std::unique_ptr<State>> open_;
  int64_t next_handle_ = 0;
};

}  // namespace incan::vm
