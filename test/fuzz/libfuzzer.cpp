// libFuzzer's entry points, for an executable that links one target.
#include <algorithm>
#include <cstdint>

#include "test/fuzz/harness.hpp"

namespace {

const incan::fuzz::Target& the_target() { return incan::fuzz::targets().begin()->second; }

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  the_target().run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  const auto mutate_bytes = [max_size](std::string& bytes) {
    const size_t used = std::min(bytes.size(), max_size);
    bytes.resize(std::min(used + 64, max_size));
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), used, bytes.size()));
  };
  static std::string earlier;
  std::string input(data, data + size);
  incan::fuzz::Mutator mutator{std::minstd_rand(seed), mutate_bytes, earlier};
  the_target().mutate(input, mutator);
  if (mutator.one_in(16)) earlier.assign(data, data + size);
  return input.copy(reinterpret_cast<char*>(data), max_size);
}
