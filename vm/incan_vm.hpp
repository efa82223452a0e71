// Runs baked Incan packages inside a C++ program. This is the only header an embedder needs; docs/embedding.md
// explains it.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace incan::embed {

/// An argument, a result or a host's answer. It takes its exact Incan type from where it is passed, and is rejected if
/// it is of another family or out of range.
struct Value {
  struct Integer {
    bool negative = false;
    __uint128_t magnitude = 0;
    bool operator==(const Integer&) const = default;
  };
  struct Decimal {
    __int128_t coefficient = 0;
    unsigned scale = 0;  ///< As written: 1.50 is {150, 2}.
    bool operator==(const Decimal&) const = default;
  };
  struct Bytes {
    std::string data;
    bool operator==(const Bytes&) const = default;
  };
  /// A list, or the fields of a tuple, model or class in order. A dict is a list of pairs; a set pairs each element
  /// with `None`.
  using List = std::vector<Value>;
  /// A member of an enum, `Option` or `Result`, numbered as it is declared.
  struct Variant {
    uint32_t index = 0;
    List fields;
    bool operator==(const Variant&) const = default;
  };

  std::variant<std::monostate, bool, Integer, double, Decimal, std::string, Bytes, List, Variant> content;

  Value() = default;  ///< `None`, as a function without a result gives it.
  Value(std::same_as<bool> auto truth) : content(truth) {}
  template <std::integral T>
  requires(!std::same_as<T, bool>) Value(T number)
      : content(Integer{number < T{}, number < T{} ? -static_cast<__uint128_t>(number) : number}) {}
  Value(Integer number) : content(number) {}
  Value(double number) : content(number) {}
  Value(Decimal number) : content(number) {}
  Value(std::string text) : content(std::move(text)) {}
  Value(const char* text) : content(std::string(text)) {}
  Value(Bytes bytes) : content(std::move(bytes)) {}
  Value(List items) : content(std::move(items)) {}
  Value(Variant member) : content(std::move(member)) {}

  static Value nothing() { return Variant{0, {}}; }  ///< The `None` of an `Option`.
  static Value some(Value value) { return holding(1, std::move(value)); }
  static Value ok(Value value) { return holding(0, std::move(value)); }
  static Value err(Value error) { return holding(1, std::move(error)); }

  /// Throws std::bad_variant_access if the value is something else.
  template <class T>
  const T& as() const {
    return std::get<T>(content);
  }
  /// Also throws std::out_of_range.
  int64_t as_int() const;
  bool operator==(const Value&) const = default;

 private:
  static Value holding(uint32_t index, Value field) {
    Variant member{index, {}};
    member.fields.push_back(std::move(field));
    return member;
  }
};

/// Leave to use a capability, such as `host.fs.read`.
struct Grant {
  std::string capability;
  /// Each pair narrows the grant to requests with that value in that dimension. A `path` covers all that lies below it.
  std::vector<std::pair<std::string, std::string>> scope = {};
};

struct Authority {
  enum class Mode : uint8_t {
    Permissive,  ///< Every operation runs, and leaves no receipt.
    Observe,     ///< Every operation runs, and leaves a receipt.
    Governed,    ///< An operation runs only if it is granted.
  };
  Mode mode = Mode::Observe;
  std::vector<Grant> grants = {};
  /// If set, an operation must also be covered by one of these.
  std::optional<std::vector<Grant>> ceiling = {};
};

/// Performs one `@provider_operation`.
struct Host {
  std::string kind;  ///< What receipts call the operation: `ledger.charge`.
  /// Gives the function's result. Throwing a std::exception fails the run with its message.
  std::function<Value(const Value::List& arguments)> invoke;
  /// Called once after each `invoke`, even one that threw.
  std::function<void()> release = {};
  /// If set, the host serves the operation only where the package puts it under this capability.
  std::string capability = {};
};

}  // namespace incan::embed
