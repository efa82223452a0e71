#include "compiler/syntax/token.hpp"

#include <array>

namespace incan::syntax {
namespace {

using Op = ast::Operator;

struct Keyword {
  std::string_view text;
  Tok kind;
};

// In both tables, entries with the same first character are neighbours. The longest punctuation comes first.
// clang-format off
constexpr Keyword kKeywords[] = {
    {"and", Tok::And}, {"as", Tok::As}, {"break", Tok::Break}, {"case", Tok::Case}, {"class", Tok::Class},
    {"const", Tok::Const}, {"continue", Tok::Continue}, {"crate", Tok::Crate}, {"def", Tok::Def}, {"elif", Tok::Elif},
    {"else", Tok::Else}, {"enum", Tok::Enum}, {"extends", Tok::Extends}, {"false", Tok::False}, {"fn", Tok::Def},
    {"for", Tok::For}, {"from", Tok::From}, {"if", Tok::If}, {"import", Tok::Import}, {"in", Tok::In}, {"is", Tok::Is},
    {"let", Tok::Let}, {"loop", Tok::Loop}, {"match", Tok::Match}, {"model", Tok::Model}, {"mut", Tok::Mut},
    {"newtype", Tok::Newtype}, {"not", Tok::Not}, {"or", Tok::Or}, {"pass", Tok::Pass}, {"pub", Tok::Pub},
    {"python", Tok::Python}, {"return", Tok::Return}, {"rust", Tok::Rust}, {"self", Tok::Self},
    {"static", Tok::Static}, {"super", Tok::Super}, {"trait", Tok::Trait}, {"true", Tok::True}, {"type", Tok::Type},
    {"while", Tok::While}, {"with", Tok::With}, {"yield", Tok::Yield},
    {"False", Tok::False}, {"None", Tok::None}, {"True", Tok::True},
};

constexpr Punctuation kPunctuation[] = {
    {"(", Tok::LeftParen}, {")", Tok::RightParen}, {"[", Tok::LeftBracket}, {"]", Tok::RightBracket},
    {"{", Tok::LeftBrace}, {"}", Tok::RightBrace}, {",", Tok::Comma}, {"?", Tok::Question}, {"~", Tok::Tilde},
    {"::", Tok::DoubleColon}, {":", Tok::Colon},
    {"...", Tok::Ellipsis}, {"..=", Tok::RangeInclusive, Op::RangeInclusive}, {"..", Tok::Range, Op::Range},
    {".", Tok::Dot},
    {"==", Tok::Equal, Op::Equal}, {"=>", Tok::FatArrow}, {"=", Tok::Assign}, {"!=", Tok::NotEqual, Op::NotEqual},
    {"+=", Tok::Update, Op::Add}, {"+", Tok::Plus, Op::Add},
    {"->", Tok::Arrow}, {"-=", Tok::Update, Op::Subtract}, {"-", Tok::Minus, Op::Subtract},
    {"**", Tok::DoubleStar, Op::Power}, {"*=", Tok::Update, Op::Multiply}, {"*", Tok::Star, Op::Multiply},
    {"//=", Tok::Update, Op::FloorDivide}, {"//", Tok::DoubleSlash, Op::FloorDivide},
    {"/=", Tok::Update, Op::Divide}, {"/", Tok::Slash, Op::Divide},
    {"%=", Tok::Update, Op::Modulo}, {"%", Tok::Percent, Op::Modulo},
    {"@=", Tok::Update, Op::MatMul}, {"@", Tok::At, Op::MatMul},
    {"&=", Tok::Update, Op::BitAnd}, {"&", Tok::Ampersand, Op::BitAnd},
    {"^=", Tok::Update, Op::BitXor}, {"^", Tok::Caret, Op::BitXor},
    {"|>", Tok::PipeForward, Op::PipeForward}, {"|=", Tok::Update, Op::BitOr}, {"|", Tok::Bar, Op::BitOr},
    {"<<=", Tok::Update, Op::ShiftLeft}, {"<<", Tok::ShiftLeft, Op::ShiftLeft},
    {"<|", Tok::PipeBackward, Op::PipeBackward}, {"<=", Tok::LessEqual, Op::LessEqual}, {"<", Tok::Less, Op::Less},
    {">>=", Tok::Update, Op::ShiftRight}, {">>", Tok::ShiftRight, Op::ShiftRight},
    {">=", Tok::GreaterEqual, Op::GreaterEqual}, {">", Tok::Greater, Op::Greater},
};
// clang-format on

/// The entry of `Table` that `matches`, among those with the first character of `text`.
template <const auto& Table, class Predicate>
auto find_entry(std::string_view text, Predicate matches) -> decltype(&Table[0]) {
  static constexpr auto kFirstEntry = [] {
    std::array<uint8_t, 256> first{};
    first.fill(std::size(Table));
    for (size_t i = std::size(Table); i-- > 0;) first[static_cast<uint8_t>(Table[i].text[0])] = i;
    return first;
  }();
  for (size_t i = kFirstEntry[static_cast<uint8_t>(text[0])]; i < std::size(Table) && Table[i].text[0] == text[0];
       ++i) {
    if (matches(Table[i].text)) return &Table[i];
  }
  return nullptr;
}

}  // namespace

Tok classify_word(std::string_view word) {
  const Keyword* keyword = find_entry<kKeywords>(word, [&](std::string_view entry) { return entry == word; });
  return keyword ? keyword->kind : Tok::Name;
}

const Punctuation* match_punctuation(std::string_view text) {
  return find_entry<kPunctuation>(text, [&](std::string_view entry) { return text.starts_with(entry); });
}

std::string_view spelling(Tok kind) {
  for (const Keyword& keyword : kKeywords) {
    if (keyword.kind == kind) return keyword.text;
  }
  for (const Punctuation& punctuation : kPunctuation) {
    if (punctuation.kind == kind) return punctuation.text;
  }
  return {};
}

}  // namespace incan::syntax
