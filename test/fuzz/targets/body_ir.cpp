// A library's interface and serialised Body IR, as a program that imports it meets them. The parts of an input are the
// program's source, the interface and the bodies.
#include "cli/driver/packages/dependencies.hpp"
#include "receipts/support/sha256.hpp"
#include "test/fuzz/targets/compiling.hpp"

namespace incan::fuzz {
namespace {

constexpr size_t kPartCount = 3;

void run(std::string_view input) {
  std::vector<std::string> parts = split_parts(input);
  parts.resize(kPartCount);
  // The native library has the same form as a package's generic code, and holds every function in it.
  const std::string library = driver::encode_native_library({parts[1], parts[2]});
  const std::string digest = sha256_hex(library);
  const std::string folder = fresh_folder();
  write_file(folder + "/lib/" + incnsem::native_file_name(digest), library);
  write_file(folder + "/lib/fuzzed.incnlib", incnsem::to_json({.name = "fuzzed", .native_digest = digest}));
  write_file(folder + "/loaf.toml", "[dependencies]\nfuzzed = { path = \"lib\" }\n");
  compile_and_run({.path = folder + "/main.incn", .text = parts[0], .native = true});
}

void mutate(std::string& input, Mutator& mutator) {
  std::vector<std::string> parts = split_parts(input);
  parts.resize(kPartCount);
  std::string& part = parts[1 + mutator.below(2)];
  mutator.one_in(8) ? mutator.mutate_bytes(part) : mutate_number(part, mutator);
  input = join_parts(parts);
}

const Registration kRegistration("body_ir", {run, mutate});

}  // namespace
}  // namespace incan::fuzz
