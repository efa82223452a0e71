#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "incnsem/types.hpp"

// Every primitive that is not an instruction: enumerator, name, signature, and what it may do besides returning a
// value. No intrinsic calls Incan code.
//
// In a signature a parameter is only read, unless it is `own` (consumed) or `mut` (a place changed in place). `T`, `K`
// and `V` stand for any type, `N` for an integer type and `S` for a number, decimal or bool.
// Positions in strings count Unicode scalars, except where a name says `byte`.
// clang-format off
#define INCAN_INTRINSICS(X)                                                                                            \
  X(PrintLine,          "print_line",           "(str) -> None",                       Effect)                         \
  X(FunctionName,       "function_name",        "(T) -> str",                          Pure)  /* T: a function */      \
  X(ScalarDisplay,      "scalar_display",       "(S) -> str",                          Pure)                           \
  X(ScalarDebug,        "scalar_debug",         "(S) -> str",                          Pure)                           \
  /* Equality and hashing, field by field. Functions and generators equal nothing and hash alike. */                   \
  X(ValueEqual,         "value_equal",          "(T, T) -> bool",                      Pure)                           \
  X(ValueHash,          "value_hash",           "(T) -> int",                          Pure)                           \
  X(WrappingAdd,        "wrapping_add",         "(N, N) -> N",                         Pure)                           \
  X(WrappingSub,        "wrapping_sub",         "(N, N) -> N",                         Pure)                           \
  X(WrappingMul,        "wrapping_mul",         "(N, N) -> N",                         Pure)                           \
  X(AddOverflows,       "add_overflows",        "(N, N) -> bool",                      Pure)                           \
  X(SubOverflows,       "sub_overflows",        "(N, N) -> bool",                      Pure)                           \
  X(MulOverflows,       "mul_overflows",        "(N, N) -> bool",                      Pure)                           \
  X(Sqrt,               "sqrt",                 "(float) -> float",                    Pure)                           \
  X(FloatAbs,           "float_abs",            "(float) -> float",                    Pure)                           \
  X(Floor,              "floor",                "(float) -> float",                    Pure)                           \
  X(Ceil,               "ceil",                 "(float) -> float",                    Pure)                           \
  X(Round,              "round",                "(float) -> float",                    Pure)                           \
  X(Exp,                "exp",                  "(float) -> float",                    Pure)                           \
  X(Ln,                 "ln",                   "(float) -> float",                    Pure)                           \
  X(Log2,               "log2",                 "(float) -> float",                    Pure)                           \
  X(Log10,              "log10",                "(float) -> float",                    Pure)                           \
  X(Sin,                "sin",                  "(float) -> float",                    Pure)                           \
  X(Cos,                "cos",                  "(float) -> float",                    Pure)                           \
  X(Tan,                "tan",                  "(float) -> float",                    Pure)                           \
  X(Asin,               "asin",                 "(float) -> float",                    Pure)                           \
  X(Acos,               "acos",                 "(float) -> float",                    Pure)                           \
  X(Atan,               "atan",                 "(float) -> float",                    Pure)                           \
  X(Sinh,               "sinh",                 "(float) -> float",                    Pure)                           \
  X(Cosh,               "cosh",                 "(float) -> float",                    Pure)                           \
  X(Tanh,               "tanh",                 "(float) -> float",                    Pure)                           \
  X(Atan2,              "atan2",                "(float, float) -> float",             Pure)                           \
  X(Hypot,              "hypot",                "(float, float) -> float",             Pure)                           \
  /* IEEE 754 bits, in a width of 4 bytes or else 8. */                                                                \
  X(FloatToBits,        "float_to_bits",        "(float, int) -> int",                 Pure)                           \
  X(FloatFromBits,      "float_from_bits",      "(int, int) -> float",                 Pure)                           \
  X(ParseInt,           "parse_int",            "(str) -> int",                        Fails)                          \
  X(ParseFloat,         "parse_float",          "(str) -> float",                      Fails)                          \
  X(StrAppend,          "str_append",           "(mut str, str) -> None",              Pure)                           \
  X(StrAt,              "str_at",               "(str, int) -> str",                   Fails) /* negative: from end */ \
  X(StrRange,           "str_range",            "(str, int, int) -> str",              Pure)  /* clamped to 0..len */  \
  X(StrByteLength,      "str_byte_length",      "(str) -> int",                        Pure)                           \
  X(StrAtByte,          "str_at_byte",          "(str, int) -> str",                   Fails) /* the scalar there */   \
  X(StrCodePoint,       "str_code_point",       "(str) -> int",                        Pure)  /* first; -1 if none */  \
  X(StrFromCodePoint,   "str_from_code_point",  "(int) -> str",                        Pure)  /* U+FFFD if invalid */  \
  X(StrContains,        "str_contains",         "(str, str) -> bool",                  Pure)                           \
  X(StrStartsWith,      "str_starts_with",      "(str, str) -> bool",                  Pure)                           \
  X(StrEndsWith,        "str_ends_with",        "(str, str) -> bool",                  Pure)                           \
  X(StrUpper,           "str_upper",            "(str) -> str",                        Pure)                           \
  X(StrLower,           "str_lower",            "(str) -> str",                        Pure)                           \
  X(StrStrip,           "str_strip",            "(str) -> str",                        Pure)                           \
  X(StrReplace,         "str_replace",          "(str, str, str) -> str",              Pure)                           \
  X(StrSplit,           "str_split",            "(str, str) -> list[str]",             Pure)                           \
  X(StrSplitWhitespace, "str_split_whitespace", "(str) -> list[str]",                  Pure)                           \
  X(StrJoin,            "str_join",             "(str, list[str]) -> str",             Pure)                           \
  X(StrDebug,           "str_debug",            "(str) -> str",                        Pure)                           \
  X(StrEncode,          "str_encode",           "(str) -> list[u8]",                   Pure)                           \
  X(Utf8ValidPrefix,    "utf8_valid_prefix",    "(list[u8]) -> int",                   Pure)  /* its length */         \
  X(Utf8DecodeLossy,    "utf8_decode_lossy",    "(list[u8]) -> str",                   Pure)                           \
  X(ListPush,           "list_push",            "(mut list[T], own T) -> None",        Pure)                           \
  X(ListPop,            "list_pop",             "(mut list[T]) -> T",                  Fails)                          \
  X(ListRemove,         "list_remove",          "(mut list[T], int) -> None",          Fails)                          \
  X(ListSwap,           "list_swap",            "(mut list[T], int, int) -> None",     Fails)                          \
  X(ListExtend,         "list_extend",          "(mut list[T], list[T]) -> None",      Pure)                           \
  X(ListReserve,        "list_reserve",         "(mut list[T], int) -> None",          Pure)                           \
  X(ListRange,          "list_range",           "(list[T], int, int) -> list[T]",      Pure)  /* clamped to 0..len */  \
  X(ListRepeat,         "list_repeat",          "(T, int) -> list[T]",                 Fails)                          \
  X(ListSort,           "list_sort",            "(mut list[T]) -> None",               Pure)  /* stable; S or str */   \
  /* A hash under way, by its handle. The second int of `digest_close` is the length, which only SHAKE heeds. */       \
  X(DigestOpen,         "digest_open",          "(str) -> int",                        Effect)                         \
  X(DigestUpdate,       "digest_update",        "(int, list[u8]) -> None",             Effect)                         \
  X(DigestClose,        "digest_close",         "(int, int) -> list[u8]",              Effect)                         \
  /* The first str is an RE2 pattern. `regex_search` gives each group's byte offsets in the first match from one. */   \
  X(RegexError,         "regex_error",          "(str) -> str",                        Pure)                           \
  X(RegexGroupNames,    "regex_group_names",    "(str) -> list[str]",                  Pure)                           \
  X(RegexSearch,        "regex_search",         "(str, str, int) -> list[int]",        Pure)                           \
  /* `json_scan` appends a document's texts and gives its marks (core/json_nodes.incn), or declines with none. */      \
  X(JsonScan,           "json_scan",            "(mut list[str], str) -> list[int]",   Pure)                           \
  X(JsonQuote,          "json_quote",           "(str) -> str",                        Pure)                           \
  /* `cell_take` empties a cell until the next `cell_set`, and reading an empty one fails. */                          \
  /* After `cell_bequeath`, freeing the first cell appends its content to the list in the second. */                   \
  X(CellNew,            "cell_new",             "(own T) -> cell[T]",                  Effect)                         \
  X(CellGet,            "cell_get",             "(cell[T]) -> T",                      Effect)                         \
  X(CellTake,           "cell_take",            "(cell[T]) -> T",                      Effect)                         \
  X(CellSet,            "cell_set",             "(cell[T], own T) -> None",            Effect)                         \
  X(CellBequeath,       "cell_bequeath",        "(cell[T], cell[K]) -> None",          Effect) /* K: list[T] */        \
  /* Does nothing but use its argument, which is therefore not released any earlier. */                                \
  X(KeepAlive,          "keep_alive",           "(T) -> None",                         Effect)                         \
  /* Tells the host of a task, a TaskEventKind and a span, whose start is in the upper 32 bits. */                     \
  X(TaskEvent,          "task_event",           "(int, int, int) -> None",             Effect)                         \
  /* Lets that many microseconds of real time pass, unless the host skips waits. */                                    \
  X(Pause,              "pause",                "(int) -> None",                       Effect)                         \
  X(PrintErrorLine,     "print_error_line",     "(str) -> None",                       Effect)                         \
  /* An operation, as provider_operation.hpp describes it, and its arguments: a tuple, one value or None. */           \
  X(ProviderCall,       "provider_call",        "(str, T) -> V",                       Effect)                         \
  /* Does nothing, but a run that may reach it is refused unless the operation has a host. */                          \
  X(ProviderRequire,    "provider_require",     "(str) -> None",                       Effect)                         \
  /* Entries are numbered in insertion order, and -1 is none. `dict_find` compares as `value_equal` does; */           \
  /* `dict_probe` gives the next entry after the given one whose key has the same hash; `dict_push` adds an entry. */  \
  X(DictNew,            "dict_new",             "() -> dict[K, V]",                    Pure)                           \
  X(DictFind,           "dict_find",            "(dict[K, V], K) -> int",              Pure)                           \
  X(DictProbe,          "dict_probe",           "(dict[K, V], K, int) -> int",         Pure)                           \
  X(DictPush,           "dict_push",            "(mut dict[K, V], own K, own V) -> None", Pure)
// clang-format on

namespace incan::incnsem {

enum class Intrinsic : uint16_t {
#define INCAN_ENUMERATOR(id, name, signature, effect) id,
  INCAN_INTRINSICS(INCAN_ENUMERATOR)
#undef INCAN_ENUMERATOR
};

/// How an argument reaches a function or an intrinsic.
enum class Passing : uint8_t {
  Owned,     ///< The callee gets a value of its own.
  Borrowed,  ///< The callee only reads the caller's value.
  Lent,      ///< The callee changes the caller's place.
};

/// Running out of memory aside, a `Pure` intrinsic touches only its result and its `mut` arguments.
enum class IntrinsicEffect : uint8_t { Pure, Fails, Effect };

size_t intrinsic_count();
std::optional<Intrinsic> find_intrinsic(std::string_view name);
std::string_view name_of(Intrinsic intrinsic);
IntrinsicEffect effect_of(Intrinsic intrinsic);
std::span<const Passing> parameters_of(Intrinsic intrinsic);
/// Whether its signature spells the result as a list, a dict or a cell, which it then has to make.
bool makes_container(Intrinsic intrinsic);
/// Whether these types are an instance of the intrinsic's signature.
bool accepts(const TypeTable& types, Intrinsic intrinsic, std::span<const TypeId> arguments, TypeId result);
/// The result for these arguments, if they fit. A type that only the result mentions is taken to be the unit.
std::optional<Type> result_of(const TypeTable& types, Intrinsic intrinsic, std::span<const TypeId> arguments);

}  // namespace incan::incnsem
