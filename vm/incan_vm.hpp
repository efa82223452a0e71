// Runs baked Incan packages inside a C++ program. This is the only header an embedder needs; docs/embedding.md
// explains it.
#pragma once

#include <chrono>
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

/// Delivers bytes and says how many it accepted. Fewer than all ends the run. Each `print` is one call.
using Writer = std::function<size_t(std::string_view bytes)>;

struct Limits {
  std::optional<uint64_t> steps = {};
  std::optional<size_t> memory_bytes = {};
  std::optional<std::chrono::milliseconds> time = {};
};

/// All that one call may use.
struct Environment {
  Writer out = {};  ///< Without one, every byte is accepted, and can be read in the Outcome.
  Writer err = {};
  std::map<std::string, Host> hosts = {};  ///< By operation: its package, module and name, with dots between.
  /// Whether the built-in providers of files, environment, clock and randomness are there.
  bool system = false;
  Authority authority = {};
  Limits limits = {};
  std::vector<std::string> arguments = {};  ///< What `std.environ.args()` gives.
  /// Whether the Outcome keeps output, task events and operation receipts, which grow with the run.
  bool keep_transcript = true;
  std::string evidence_folder = {};  ///< If set, the evidence records are stored there.
  bool record = false;               ///< Whether they include what `incan vm replay` needs, which may be secret.
};

struct Failure {
  enum class Kind : uint8_t {
    Refused,   ///< No such function, unfit arguments or a missing host. Nothing ran.
    Program,   ///< The program failed.
    Stream,    ///< A writer refused bytes.
    Denied,    ///< An operation lacked authority.
    Provider,  ///< A host threw, or gave an answer of the wrong type.
    Limit,
    Evidence,  ///< The evidence could not be stored.
  };
  struct Frame {
    std::string function;
    std::string file;
    uint32_t line = 0;
    uint32_t column = 0;
  };
  Kind kind = Kind::Program;
  std::string message;
  std::vector<Frame> traceback = {};  ///< Outermost first.
};

struct TaskEvent {
  uint64_t task = 0;
  std::string event;
  uint32_t span_start = 0;
  uint32_t span_end = 0;
};

struct Outcome {
  std::optional<Failure> failure;
  // These four are set only without a failure.
  Value result;
  std::string result_type;      ///< Exact: `u8`, `decimal[6, 4]`.
  std::string output_identity;  ///< The address of the evidence's root record.
  std::string receipt;          ///< JSON, as `incan inspect evidence` reads it.
  // These hold what happened up to the end or the failure.
  std::string stdout_bytes;  ///< Those that the writer accepted.
  std::string stderr_bytes;
  std::vector<std::string> printed_lines;
  std::vector<TaskEvent> task_events;
  std::vector<std::string> operation_receipts;  ///< JSON.
};

/// A baked package, with those that it depends on. Calls share no state, so several threads may make them at once.
class Package {
 public:
  /// `path` is a project, its `target/lib` folder or an `.incnlib`. Throws std::runtime_error.
  explicit Package(const std::string& path);

  /// Initialises the package's statics afresh, then calls a public function, or `main`.
  Outcome call(const std::string& function, const Value::List& arguments = {},
               const Environment& environment = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace incan::embed
