#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "incnsem/string_rules.hpp"
#include "receipts/support/json_writer.hpp"
#include "receipts/support/unicode.hpp"
#include "vm/interpreter/machine.hpp"
#include "vm/interpreter/natives.hpp"
#include "vm/library/json.hpp"
#include "vm/providers/calls.hpp"
#include "vm/values/cells.hpp"
#include "vm/values/dicts.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm {
namespace {

using incnsem::Arithmetic;

/// As a parameter: where to write a result of any size.
struct Result {
  Address address;
};

/// Reads the parameters of an ordinary C++ function from an op. The machine, the store, the op's layout and Result use
/// up no operand. A reference is a lent place, an Address is a value of any type, and the rest are one word each.
class Arguments {
 public:
  [[gnu::always_inline]] Arguments(const Op& op, Address frame, Machine& machine)
      : op_(op), frame_(frame), machine_(machine) {}

  template <class T>
  [[gnu::always_inline]] T next() {
    if constexpr (std::is_same_v<T, Machine&>) {
      return machine_;
    } else if constexpr (std::is_same_v<T, Store&>) {
      return machine_.store;
    } else if constexpr (std::is_same_v<T, const Layout&>) {
      return machine_.store.layout(TypeId(op_.f));
    } else if constexpr (std::is_same_v<T, Result>) {
      return {frame_ + op_.a};
    } else {
      const int index = taken_++;
      Address operand = frame_ + (index == 0 ? op_.b : index == 1 ? op_.c : op_.d);
      if constexpr (std::is_reference_v<T>) {
        return at<std::remove_reference_t<T>>(op_.place(frame_));
      } else if constexpr (std::is_same_v<T, Address>) {
        return operand;
      } else if constexpr (std::is_same_v<T, std::string_view>) {
        return at<String*>(operand)->view();
      } else {
        return at<T>(operand);
      }
    }
  }

  template <class T>
  [[gnu::always_inline]] void give(const T& result) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      at<String*>(frame_, op_.a) = strings::make(machine_.store, result);
    } else if constexpr (std::is_integral_v<T>) {
      at<Word>(frame_, op_.a) = static_cast<Word>(result);
    } else {
      at<T>(frame_, op_.a) = result;
    }
  }

 private:
  const Op& op_;
  Address frame_;
  Machine& machine_;
  int taken_ = 0;
};

template <class R, class... Parameters>
[[gnu::always_inline]] inline void invoke(R (*function)(Parameters...), Arguments arguments) {
  std::tuple<Parameters...> values{arguments.next<Parameters>()...};  // Braces fix the order of evaluation.
  if constexpr (std::is_void_v<R>) {
    std::apply(function, values);
  } else {
    arguments.give(std::apply(function, values));
  }
}

template <auto kFunction>
[[gnu::flatten]] void adapt(const Op& op, Address frame, Machine& machine) {
  invoke(kFunction, Arguments(op, frame, machine));
}

void print_line(Machine& machine, std::string_view line) { machine.print(line); }
std::string_view function_name(Closure* closure) { return closure->routine->function.name; }

template <bool kDebug>
String* scalar_text(Store& store, const Layout& layout, Address value) {
  const TypeKind kind = layout.kind;
  if (kind == TypeKind::I64) {
    char digits[24];
    return strings::make(store, {digits, std::to_chars(digits, std::end(digits), at<int64_t>(value)).ptr});
  }
  if (kind == TypeKind::Bool) return strings::make(store, incnsem::display_bool(at<Word>(value) != 0));
  if (kind == TypeKind::Decimal) {
    return strings::make(store, incnsem::display_decimal(load<Int128>(value), at<Word>(value, kDecimalScale)));
  }
  if (incnsem::is_integer(kind)) return strings::make(store, incnsem::display_integer(read_integer(kind, value), kind));
  return strings::make(store, (kDebug ? incnsem::debug_float : incnsem::display_float)(at<double>(value), kind));
}

template <class Operation>
void wrapping(const Layout& layout, Result result, Address left, Address right) {
  const UInt128 bits = Operation()(static_cast<UInt128>(read_integer(layout.kind, left)),
                                   static_cast<UInt128>(read_integer(layout.kind, right)));
  write_integer(layout.kind, result.address, incnsem::wrap_integer(static_cast<Int128>(bits), layout.kind));
}

template <Arithmetic kOperation>
bool overflows(const Layout& layout, Address left, Address right) {
  const TypeKind kind = layout.kind;
  if (int64_t sum = 0; kOperation == Arithmetic::Add && kind == TypeKind::I64) {
    return __builtin_add_overflow(at<int64_t>(left), at<int64_t>(right), &sum);
  }
  return incnsem::compute_integer(kOperation, kind, read_integer(kind, left), read_integer(kind, right)).fault !=
         incnsem::NumberFault::None;
}

template <auto kParse, TypeKind kTarget>
auto parse(std::string_view text) {
  const auto number = kParse(text);
  if (!number) raise(incnsem::conversion_message(text, kTarget));
  return *number;
}

void append(Store& store, String*& text, String* tail) { strings::append(store, text, {&tail, 1}); }
size_t byte_length(std::string_view text) { return text.size(); }

String* at_byte(Store& store, String* text, int64_t offset) {
  if (text->is_ascii() && offset >= 0) return strings::scalar_at(store, text, offset);
  const std::optional<std::string_view> scalar = incnsem::scalar_at_byte(text->view(), offset);
  if (!scalar) raise(incnsem::kStringIndexMessage);
  return strings::make_part(store, text, *scalar);
}

int64_t code_point(std::string_view text) { return text.empty() ? -1 : int64_t{decode_utf8(text).value}; }

std::string from_code_point(int64_t code) {
  std::string text;
  append_utf8(text, std::in_range<uint32_t>(code) ? static_cast<char32_t>(code) : kReplacementCharacter);
  return text;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool starts_with(std::string_view text, std::string_view part) { return text.starts_with(part); }
bool ends_with(std::string_view text, std::string_view part) { return text.ends_with(part); }

/// The result may be as long as the product of two arguments, so the heap is asked before it is built.
std::string replace(Store& store, std::string_view text, std::string_view from, std::string_view to) {
  constexpr size_t kAlwaysAffordable = 64 << 10;
  if (to.size() > from.size() && (text.size() + 1) * to.size() > kAlwaysAffordable) {
    store.heap().require(incnsem::split(text, from).size() - 1, to.size());
  }
  return incnsem::replace(text, from, to);
}

List* split_whitespace(Store& store, const Layout& list, String* text) {
  return lists::collect(store, list, incnsem::split_whitespace(text->view()),
                        [&](std::string_view part) { return strings::make_part(store, text, part); });
}

size_t valid_prefix(List* bytes) { return valid_utf8_prefix(lists::bytes_of(bytes)); }
std::string decode_lossy(List* bytes) { return incnsem::decode_lossy(lists::bytes_of(bytes)); }
void pop(Store& store, Result result, List*& list) { lists::pop(store, list, result.address); }

int64_t float_to_bits(double value, int64_t width) {
  return width == sizeof(float) ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<int64_t>(value);
}

double float_from_bits(int64_t bits, int64_t width) {
  return width == sizeof(float) ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

int64_t digest_open(Machine& machine, std::string_view algorithm) { return machine.digests.open(algorithm); }

void digest_update(Machine& machine, int64_t handle, List* data) {
  machine.digests[handle].update(lists::bytes_of(data));
}

List* digest_close(Machine& machine, const Layout& bytes, int64_t handle, size_t length) {
  const std::unique_ptr<Digests::State> state = machine.digests.close(handle);
  List* digest = lists::allocate(machine.store, bytes, state->size() != 0 ? state->size() : length);
  state->finish({&at<uint8_t>(contents(digest)), digest->size});
  return digest;
}

// RE2 quotes the bytes at fault, which need not be whole scalars.
std::string regex_error(Machine& machine, std::string_view pattern) {
  return incnsem::decode_lossy(machine.regexes.error(pattern));
}

List* regex_group_names(Machine& machine, const Layout& list, std::string_view pattern) {
  return lists::collect(machine.store, list, machine.regexes.group_names(pattern),
                        [&](std::string_view name) { return strings::make(machine.store, name); });
}

List* regex_search(Machine& machine, const Layout& list, std::string_view pattern, std::string_view text,
                   int64_t from) {
  return lists::collect(machine.store, list, machine.regexes.search(pattern, text, from),
                        [](int64_t offset) { return offset; });
}

std::string json_quote(std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

void cell_get(const Layout& layout, Result result, Cell* cell) { cells::get(layout, cell, result.address); }
void cell_take(const Layout& layout, Result result, Cell* cell) { cells::take(layout, cell, result.address); }
void print_error_line(Machine& machine, std::string_view line) { machine.print_error(line); }

void task_event(Machine& machine, int64_t task, uint64_t kind, uint64_t span) {
  if (task < 0) return;  // A wait, such as a sleep, that stands in for a task.
  if (kind >= std::size(incnsem::kTaskEventNames)) raise("ValueError: no such task event");
  machine.task_observer->observe({static_cast<uint64_t>(task), static_cast<incnsem::TaskEventKind>(kind),
                                  static_cast<uint32_t>(span >> 32), static_cast<uint32_t>(span)});
}

void pause(Machine& machine, int64_t microseconds) {
  if (machine.skip_waits) return;
  const auto is_interrupted = [&] { return machine.is_interrupted(); };
  // A watcher can stop a long sleep.
  constexpr int64_t kWatchedSlice = 50'000;
  for (; machine.watcher != nullptr && microseconds > kWatchedSlice; microseconds -= kWatchedSlice) {
    machine.meter.sleep(std::chrono::microseconds(kWatchedSlice), is_interrupted);
    if (is_interrupted()) return;
    natives::watch(*machine.op, machine.frame, machine);
  }
  machine.meter.sleep(std::chrono::microseconds(microseconds), is_interrupted);
}

template <double (*kFunction)(double)>
void unary(const Op& op, Address frame, Machine&) {
  at<double>(frame, op.a) = kFunction(at<double>(frame, op.b));
}

template <double (*kFunction)(double, double)>
void binary(const Op& op, Address frame, Machine&) {
  at<double>(frame, op.a) = kFunction(at<double>(frame, op.b), at<double>(frame, op.c));
}

}  // namespace

Native native_of(incnsem::Intrinsic intrinsic) {
  using enum incnsem::Intrinsic;
  switch (intrinsic) {
    case PrintLine: return adapt<print_line>;
    case FunctionName: return adapt<function_name>;
    case ScalarDisplay: return adapt<scalar_text<false>>;
    case ScalarDebug: return adapt<scalar_text<true>>;
    case ValueEqual: return adapt<values_equal>;
    case ValueHash: return adapt<hash_value>;
    case WrappingAdd: return adapt<wrapping<std::plus<>>>;
    case WrappingSub: return adapt<wrapping<std::minus<>>>;
    case WrappingMul: return adapt<wrapping<std::multiplies<>>>;
    case AddOverflows: return adapt<overflows<Arithmetic::Add>>;
    case SubOverflows: return adapt<overflows<Arithmetic::Subtract>>;
    case MulOverflows: return adapt<overflows<Arithmetic::Multiply>>;
    case Sqrt: return unary<::sqrt>;
    case FloatAbs: return unary<::fabs>;
    case Floor: return unary<::floor>;
    case Ceil: return unary<::ceil>;
    case Round: return unary<::round>;
    case Exp: return unary<::exp>;
    case Ln: return unary<::log>;
    case Log2: return unary<::log2>;
    case Log10: return unary<::log10>;
    case Sin: return unary<::sin>;
    case Cos: return unary<::cos>;
    case Tan: return unary<::tan>;
    case Asin: return unary<::asin>;
    case Acos: return unary<::acos>;
    case Atan: return unary<::atan>;
    case Sinh: return unary<::sinh>;
    case Cosh: return unary<::cosh>;
    case Tanh: return unary<::tanh>;
    case Atan2: return binary<::atan2>;
    case Hypot: return binary<::hypot>;
    case FloatToBits: return adapt<float_to_bits>;
    case FloatFromBits: return adapt<float_from_bits>;
    case ParseInt: return adapt<parse<incnsem::parse_int, TypeKind::I64>>;
    case ParseFloat: return adapt<parse<incnsem::parse_float, TypeKind::Float>>;
    case StrAppend: return adapt<append>;
    case StrAt: return adapt<strings::scalar_at>;
    case StrRange: return adapt<strings::range>;
    case StrByteLength: return adapt<byte_length>;
    case StrAtByte: return adapt<at_byte>;
    case StrCodePoint: return adapt<code_point>;
    case StrFromCodePoint: return adapt<from_code_point>;
    case StrContains: return adapt<contains>;
    case StrStartsWith: return adapt<starts_with>;
    case StrEndsWith: return adapt<ends_with>;
    case StrUpper: return adapt<to_upper>;
    case StrLower: return adapt<to_lower>;
    case StrStrip: return adapt<incnsem::strip>;
    case StrReplace: return adapt<replace>;
    case StrSplit: return adapt<strings::split>;
    case StrSplitWhitespace: return adapt<split_whitespace>;
    case StrJoin: return adapt<strings::join>;
    case StrDebug: return adapt<debug_quote>;
    case StrEncode: return adapt<lists::from_bytes>;
    case Utf8ValidPrefix: return adapt<valid_prefix>;
    case Utf8DecodeLossy: return adapt<decode_lossy>;
    case ListPush: return adapt<lists::push>;
    case ListPop: return adapt<pop>;
    case ListRemove: return adapt<lists::remove>;
    case ListSwap: return adapt<lists::swap_elements>;
    case ListExtend: return adapt<lists::extend>;
    case ListReserve: return adapt<lists::reserve>;
    case ListRange: return adapt<lists::range>;
    case ListRepeat: return adapt<lists::repeat>;
    case ListSort: return adapt<lists::sort>;
    case DigestOpen: return adapt<digest_open>;
    case DigestUpdate: return adapt<digest_update>;
    case DigestClose: return adapt<digest_close>;
    case RegexError: return adapt<regex_error>;
    case RegexGroupNames: return adapt<regex_group_names>;
    case RegexSearch: return adapt<regex_search>;
    case JsonScan: return adapt<json::scan>;
    case JsonQuote: return adapt<json_quote>;
    case CellNew: return adapt<cells::make>;
    case CellGet: return adapt<cell_get>;
    case CellTake: return adapt<cell_take>;
    case CellSet: return adapt<cells::set>;
    case CellBequeath: return adapt<cells::bequeath>;
    case KeepAlive: return nullptr;  // The threader leaves it out.
    case TaskEvent: return adapt<task_event>;
    case Pause: return adapt<pause>;
    case PrintErrorLine: return adapt<print_error_line>;
    case ProviderCall: return call_provider;
    case ProviderRequire: return nullptr;  // The threader leaves it out.
    case DictNew: return adapt<dicts::make>;
    case DictFind: return adapt<dicts::find>;
    case DictProbe: return adapt<dicts::probe>;
    case DictPush: return adapt<dicts::push>;
  }
  return nullptr;
}

}  // namespace incan::vm
