#include "compiler/syntax/habits.hpp"

#include <fmt/core.h>

namespace incan::syntax {
namespace {

struct ForeignKeyword {
  std::string_view word;
  std::string_view hint;
};

constexpr std::string_view kCatchHint =
    "errors are values: `match` on the `Result` with `Ok(value)` and `Err(error)`, or pass the error on with `?`";
constexpr std::string_view kRaiseHint = "return `Err(error)` from a function whose result is a `Result`";
constexpr std::string_view kGlobalHint =
    "declare `static name: Type = value` in the module; its functions can then assign to it";

constexpr ForeignKeyword kForeignKeywords[] = {
    {"try", kCatchHint},
    {"except", kCatchHint},
    {"catch", kCatchHint},
    {"finally", kCatchHint},
    {"raise", kRaiseHint},
    {"throw", kRaiseHint},
    {"global", kGlobalHint},
    {"nonlocal", kGlobalHint},
    {"del", "a variable ends with its block; `items.remove(index)` takes an element out of a list"},
    {"var", "write `mut name = value`, or `let name = value` if it never changes"},
    {"switch", "write `match value:`"},
    {"function", "write `def name(parameter: Type) -> Type:`"},
    {"func", "write `def name(parameter: Type) -> Type:`"},
    {"struct", "write `model Name:`"},
    {"interface", "write `trait Name:`"},
    {"impl", "methods go in the body of their type, which adopts a trait by `model Name with Trait:`"},
    {"use", "write `from module import name`"},
};

const ForeignKeyword* find_foreign_keyword(std::string_view word) {
  for (const ForeignKeyword& keyword : kForeignKeywords) {
    if (keyword.word == word) return &keyword;
  }
  return nullptr;
}

/// Two tokens with no space between, which another language reads as one operator.
struct ForeignOperator {
  Tok first;
  Tok second;
  std::string_view hint;
};

constexpr ForeignOperator kForeignOperators[] = {
    {Tok::Ampersand, Tok::Ampersand, "write `and`"},
    {Tok::Bar, Tok::Bar, "write `or`"},
    {Tok::Plus, Tok::Plus, "write `x += 1`"},
    {Tok::Minus, Tok::Minus, "write `x -= 1`"},
    {Tok::DoubleStar, Tok::Assign, "write `x = x ** y`"},
    {Tok::Equal, Tok::Assign, "write `==`"},
    {Tok::NotEqual, Tok::Assign, "write `!=`"},
    {Tok::Less, Tok::Greater, "write `!=`"},
    {Tok::Colon, Tok::Assign, "assign in a statement of its own: `name = value`"},
    {Tok::Slash, Tok::Star, "a comment starts with `#`"},
};

bool ends_operand(Tok kind) {
  switch (kind) {
    case Tok::Name:
    case Tok::Number:
    case Tok::String:
    case Tok::Bytes:
    case Tok::FormatEnd:
    case Tok::RightParen:
    case Tok::RightBracket:
    case Tok::RightBrace:
    case Tok::Question:
    case Tok::Self:
    case Tok::True:
    case Tok::False:
    case Tok::None: return true;
    default: return false;
  }
}

/// The line's first word, when the parser got no further than it.
std::optional<Habit> leading_word(const Cursor& cursor) {
  const size_t start = cursor.line_start();
  const Token& first = cursor.token_at(start);
  const size_t consumed = cursor.position() - start;
  const bool is_bare_header = consumed == 2 && cursor.previous().kind == Tok::Colon && cursor.at(Tok::Newline);
  if (first.kind != Tok::Name || (consumed > 1 && !is_bare_header)) return std::nullopt;

  const std::string_view word = cursor.text(first);
  if (const ForeignKeyword* keyword = find_foreign_keyword(word)) {
    return Habit{cursor.span(first), fmt::format("Incan has no `{}`", word), std::string(keyword->hint)};
  }
  if (word == "print" && consumed == 1 && !cursor.at(Tok::Newline)) {
    return Habit{cursor.span(first), "`print` is a function", "write `print(value)`"};
  }
  const Tok next = cursor.token_at(start + 1).kind;
  const bool word_stands_alone = is_word(next) || (next >= Tok::Number && next <= Tok::FormatStart) || is_bare_header;
  if (!word_stands_alone) return std::nullopt;
  std::string hint =
      word == "elseif" ? "did you mean `elif`?"
                       : did_you_mean(word, {"assert", "break",  "case",   "class",  "const", "def",   "elif",  "else",
                                             "enum",   "for",    "from",   "import", "let",   "loop",  "match", "model",
                                             "mut",    "return", "static", "trait",  "type",  "while", "yield"});
  if (hint.empty()) return std::nullopt;
  return Habit{cursor.span(first), fmt::format("`{}` is not a keyword", word), std::move(hint)};
}

std::optional<Habit> foreign_operator(const Cursor& cursor) {
  // The parser stops at the pair's first token, at its second, or just after it.
  for (size_t back = 0; back < 3; ++back) {
    const Token& first = cursor.token_at(cursor.position() - back);
    const Token& second = cursor.token_at(cursor.position() - back + 1);
    for (const ForeignOperator& op : kForeignOperators) {
      if (first.kind != op.first || second.kind != op.second || first.end != second.start) continue;
      return Habit{cursor.span(first).to(cursor.span(second)),
                   fmt::format("Incan has no `{}{}`", spelling(op.first), spelling(op.second)), std::string(op.hint)};
    }
  }
  return std::nullopt;
}

std::optional<Habit> after_name(const Cursor& cursor) {
  if (cursor.previous().kind != Tok::Name) return std::nullopt;
  const std::string_view word = cursor.text(cursor.previous());
  const Span span = cursor.span(cursor.previous());
  if (word == "lambda") return Habit{span, "Incan has no `lambda`", "a closure is written `(x) => x + 1`"};
  if (word == "await" || (word == "race" && cursor.at(Tok::For))) {
    return Habit{span, fmt::format("`{}` needs the async syntax, which is off", word), std::string(kAsyncHint)};
  }
  if (word == "new" && cursor.at(Tok::Name)) return Habit{span, "Incan has no `new`", "call the type: `Point(x=1)`"};
  if (cursor.at(Tok::String) && span.end == cursor.peek().start && word.size() <= 2) {
    return Habit{span, fmt::format("Incan has no `{}` strings", word),
                 "the prefixes are `f` and `b`; a plain string keeps the backslash of an unknown escape such as `\\d`"};
  }
  if (cursor.at(Tok::FatArrow)) {
    return Habit{span, "a closure's parameters need parentheses", fmt::format("write `({}) => …`", word)};
  }
  // In an expression these two would have been operators, so the name is a type.
  if (cursor.at(Tok::Less)) {
    return Habit{cursor.here(), "type arguments go in square brackets", fmt::format("write `{}[…]`", word)};
  }
  if (cursor.at(Tok::Question)) {
    return Habit{cursor.here(), "a type cannot end with `?`", fmt::format("write `Option[{}]`", word)};
  }
  return std::nullopt;
}

std::optional<Habit> after_operand(const Cursor& cursor) {
  const Tok previous = cursor.previous().kind;
  if (!ends_operand(previous)) return std::nullopt;
  const Tok first = cursor.token_at(cursor.line_start()).kind;
  const Span here = cursor.here();
  switch (cursor.peek().kind) {
    case Tok::If:
      return Habit{here, "Incan has no `a if condition else b`",
                   "write `x = match condition:` with the arms `true => a` and `false => b`, or use an `if` statement"};
    case Tok::As:
      if (first == Tok::From || first == Tok::Import || first == Tok::Case) break;
      return Habit{here, "`as` does not convert values", "use `int(x)`, `float(x)`, `str(x)` or `x.resize()`"};
    case Tok::DoubleColon: return Habit{here, "`::` only separates the parts of a module's path", "write `.`"};
    case Tok::String:
    case Tok::FormatStart:
      if (previous != Tok::String && previous != Tok::FormatEnd) break;
      return Habit{here, "two strings in a row are not joined", "put `+` between them, or `,` if they are separate"};
    case Tok::Assign:
      if (cursor.at(Tok::HoleEnd, 1)) return Habit{here, "Incan has no `{x=}`", "write `x={x}`"};
      if (first != Tok::If && first != Tok::Elif && first != Tok::While && !cursor.peek().bracketed) break;
      if (first == Tok::Def || cursor.token_at(cursor.line_start() + 1).kind == Tok::Let) break;
      return Habit{here, "an assignment is not an expression", "to compare, write `==`"};
    case Tok::LeftBrace:
      if (!cursor.peek().bracketed && cursor.token_at(cursor.line_end() - 1).kind == Tok::RightBrace) {
        return Habit{here, "braces only make dicts and sets",
                     "a block starts with `:` and is indented; a value is built by `Point(x=1)`"};
      }
      break;
    default: break;
  }
  return std::nullopt;
}

std::optional<Habit> before_operand(const Cursor& cursor) {
  const Span here = cursor.here();
  if (cursor.at(Tok::DoubleSlash) && cursor.at_line_start()) {
    return Habit{here, "`//` is floor division", "a comment starts with `#`"};
  }
  if (cursor.at(Tok::From) && cursor.previous().kind == Tok::Yield) {
    return Habit{here, "Incan has no `yield from`", "write `for item in source:` with `yield item` in its body"};
  }
  if (cursor.at(Tok::Dot) && cursor.at(Tok::Number, 1)) {
    return Habit{here, "a float needs a digit before its point",
                 fmt::format("write `0.{}`", cursor.text(cursor.peek(1)))};
  }
  const Token& number = cursor.token_at(cursor.position() - 2);
  if (cursor.previous().kind == Tok::Dot && number.kind == Tok::Number) {
    return Habit{cursor.span(cursor.previous()), "a float needs a digit after its point",
                 fmt::format("write `{}.0`", cursor.text(number))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Habit> recognise_habit(const Cursor& cursor) {
  for (const auto recognise : {foreign_operator, after_name, leading_word, after_operand, before_operand}) {
    if (std::optional<Habit> habit = recognise(cursor)) return habit;
  }
  return std::nullopt;
}

bool is_foreign_keyword(std::string_view word) { return find_foreign_keyword(word) != nullptr; }

}  // namespace incan::syntax
