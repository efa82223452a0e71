#pragma once

#include <optional>

#include "compiler/syntax/cursor.hpp"

namespace incan::syntax {

/// A construct of Python or another language, and the Incan way to write it.
struct Habit {
  Span span;
  std::string message;
  std::string hint;
};

/// Explains the token at the cursor, which the grammar does not allow there. Being asked only after that is known,
/// it never reserves a word: `lambda` and `try` remain good names.
std::optional<Habit> recognise_habit(const Cursor& cursor);

/// Whether `word` starts a statement of another language, as `try` and `raise` do.
bool is_foreign_keyword(std::string_view word);

inline constexpr std::string_view kAsyncHint = "add `import std.async` above this line";

}  // namespace incan::syntax
