#include <sys/random.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "incnsem/string_rules.hpp"
#include "vm/providers/system.hpp"

namespace incan::vm {
namespace {

using Arguments = Value::List;

constexpr int64_t kMaxRandomBytes = 256;  // Up to here, `getrandom` gives all that is asked.

const std::string& variable_name(const Value& argument) {
  const auto& name = argument.as<std::string>();
  if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != std::string::npos) throw OsError{EINVAL};
  return name;
}

Value variable(System& system, const Arguments& arguments) {
  const std::string& name = variable_name(arguments[0]);
  if (const auto changed = system.variables.find(name); changed != system.variables.end()) {
    if (const auto& value = changed->second) return Value::Bytes{*value};
  } else if (const char* value = std::getenv(name.c_str())) {
    return Value::Bytes{value};
  }
  throw OsError{ENOENT};
}

Value set_variable(System& system, const Arguments& arguments) {
  system.variables[variable_name(arguments[0])] = arguments[1].as<Value::Bytes>().data;
  return {};
}

Value remove_variable(System& system, const Arguments& arguments) {
  system.variables[variable_name(arguments[0])] = std::nullopt;
  return {};
}

Value program_arguments(System& system, const Arguments&) {
  Value::List texts;
  for (const std::string& argument : system.arguments) texts.emplace_back(incnsem::decode_lossy(argument));
  return texts;
}

template <class Clock>
Value now(System&, const Arguments&) {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

Value random_bytes(System&, const Arguments& arguments) {
  const int64_t count = arguments[0].as_int();
  if (count < 0 || count > kMaxRandomBytes) throw OsError{EINVAL};
  std::string bytes(count, '\0');
  if (::getrandom(bytes.data(), bytes.size(), 0) < 0) throw OsError{errno};
  return Value::Bytes{std::move(bytes)};
}

constexpr SystemOperation kOperations[] = {
    {"env.get", "host.env.read", "v", true, variable},
    {"env.set", "host.env.write", "vd", false, set_variable},
    {"env.remove", "host.env.write", "v", false, remove_variable},
    {"env.arguments", "", "", false, program_arguments},
    {"clock.wall", "host.clock.read", "", false, now<std::chrono::system_clock>},
    {"clock.monotonic", "host.clock.read", "", false, now<std::chrono::steady_clock>},
    {"random.bytes", "host.random.read", "i", true, random_bytes},
};

}  // namespace

std::span<const SystemOperation> ambient_operations() { return kOperations; }

}  // namespace incan::vm
