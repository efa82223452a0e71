#pragma once

#include <string_view>

#include "compiler/syntax/ast.hpp"

namespace incan::syntax {

// clang-format off
enum class Tok : uint8_t {
  End, Newline, Indent, Dedent,
  Invalid,  ///< Stands where the lexer has reported an error.
  Number, String, Bytes,
  /// `f"a{x:?}"` is FormatStart FormatText HoleStart Name FormatSpec HoleEnd FormatEnd.
  FormatStart, FormatText, HoleStart, FormatSpec, HoleEnd, FormatEnd,

  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Comma, Colon, DoubleColon, Dot, Ellipsis, Question, Arrow, FatArrow, Assign,
  Update,  ///< `op=`
  Plus, Minus, Star, DoubleStar, Slash, DoubleSlash, Percent, At, Ampersand, Bar, Caret, Tilde, ShiftLeft, ShiftRight,
  PipeForward, PipeBackward, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Range, RangeInclusive,

  Name,  ///< Contextual keywords are names. The reserved words follow.
  And, As, Break, Case, Class, Const, Continue, Crate, Def, Elif, Else, Enum, Extends, False, For, From, If, Import, In,
  Is, Let, Loop, Match, Model, Mut, Newtype, None, Not, Or, Pass, Pub, Python, Return, Rust, Self, Static, Super, Trait,
  True, Type, While, With, Yield,
};
// clang-format on

constexpr bool is_word(Tok kind) { return kind >= Tok::Name; }
constexpr bool is_reserved(Tok kind) { return kind > Tok::Name; }

/// Newline and Dedent are empty, and lie at the end of the token before them.
struct Token {
  Tok kind = Tok::End;
  ast::Operator op = ast::Operator::Add;  ///< Of an Update, or of punctuation that is a binary operator.
  bool bracketed = false;
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t closer = 0;  ///< The index of the token that closes this bracket; 0 if there is none.
};

/// The reserved word, or else Name.
Tok classify_word(std::string_view word);

struct Punctuation {
  std::string_view text;
  Tok kind;
  ast::Operator op = ast::Operator::Add;
};

/// The longest punctuation that `text`, which is not empty, starts with. Null if there is none.
const Punctuation* match_punctuation(std::string_view text);

/// Of punctuation or a reserved word.
std::string_view spelling(Tok kind);

}  // namespace incan::syntax
