#include <fmt/core.h>

#include <charconv>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::ExprKind;

constexpr std::string_view kIntegerSuffixes[] = {"i8", "i16", "i32", "i64", "i128", "isize",
                                                 "u8", "u16", "u32", "u64", "u128", "usize"};

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct NumberParts {
  std::string_view digits;  ///< With any point, exponent and underscores.
  std::string_view suffix;
  bool has_point = false;
  bool has_exponent = false;
};

NumberParts split_number(std::string_view text) {
  const auto end_of_digits = [&](size_t at) {
    while (at < text.size() && (is_digit(text[at]) || text[at] == '_')) ++at;
    return at;
  };
  NumberParts parts;
  size_t end = end_of_digits(0);
  parts.has_point = end < text.size() && text[end] == '.';
  if (parts.has_point) end = end_of_digits(end + 1);
  if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    const size_t first = text[end + 1] == '+' || text[end + 1] == '-' ? end + 2 : end + 1;
    parts.has_exponent = end_of_digits(first) > first;
    if (parts.has_exponent) end = end_of_digits(first);
  }
  parts.digits = text.substr(0, end);
  parts.suffix = text.substr(end);
  return parts;
}

[[noreturn]] void bad_literal(Parser& p, Span span, std::string message, std::string_view hint = {}) {
  p.report(Code::Lexical, span, std::move(message), hint);
  throw LineAbandoned();
}

std::string without_underscores(Parser& p, std::string_view digits, Span span) {
  std::string plain;
  for (size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] != '_') {
      plain += digits[i];
    } else if (!is_digit(digits[i - 1]) || i + 1 == digits.size() || !is_digit(digits[i + 1])) {
      bad_literal(p, span, "`_` in a number must stand between two digits");
    }
  }
  return plain;
}

[[noreturn]] void bad_suffix(Parser& p, const NumberParts& parts, Span span) {
  const size_t prefix = std::string_view("xXoObB").find(parts.suffix[0]);
  if (parts.digits == "0" && prefix != std::string_view::npos) {
    constexpr int kBases[] = {16, 8, 2};
    std::string digits(parts.suffix.substr(1));
    std::erase(digits, '_');
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, kBases[prefix / 2]);
    const bool is_valid = error == std::errc() && end == digits.data() + digits.size();
    bad_literal(p, span, "numbers are written in decimal only", is_valid ? fmt::format("write `{}`", value) : "");
  }
  bad_literal(p, span, fmt::format("`{}` is not a suffix that this number can have", parts.suffix),
              "an integer takes `i8` to `i128`, `u8` to `u128`, `isize` or `usize`; any number `f32`, `f64` or `d`");
}

ast::Expr number(Parser& p) {
  const Span span = p.here();
  const NumberParts parts = split_number(p.text(p.advance()));
  const bool is_float = parts.has_point || parts.has_exponent;
  ast::Expr expr{.span = span};
  if (parts.suffix == "d") {
    expr.kind = ExprKind::Decimal;
  } else if (parts.suffix == "f32" || parts.suffix == "f64" || (is_float && parts.suffix.empty())) {
    expr.kind = ExprKind::Float;
  } else if (!is_float && (parts.suffix.empty() || std::ranges::count(kIntegerSuffixes, parts.suffix) > 0)) {
    expr.kind = ExprKind::Integer;
  } else {
    bad_suffix(p, parts, span);
  }
  std::string digits = without_underscores(p, parts.digits, span);
  if (expr.kind != ExprKind::Decimal) {
    expr.name = {parts.suffix, {span.file, static_cast<uint32_t>(span.end - parts.suffix.size()), span.end}};
  } else if (parts.has_exponent) {
    p.report(Code::Type, span, "a decimal literal cannot have an exponent", "write out its digits");
    return {.span = span};
  }
  if (expr.kind != ExprKind::Integer) {
    expr.text = p.keep(std::move(digits));
    return expr;
  }
  for (const char digit : digits) {
    if (__builtin_mul_overflow(expr.integer, 10, &expr.integer) ||
        __builtin_add_overflow(expr.integer, digit - '0', &expr.integer)) {
      bad_literal(p, span, "this integer is too large for any type", "the widest integer type is `u128`");
    }
  }
  return expr;
}

/// What `\letter` stands for, if it is an escape that all quoted literals share.
std::optional<char> escaped(char letter, char quote) {
  if (letter == 'n') return '\n';
  if (letter == 't') return '\t';
  if (letter == 'r') return '\r';
  if (letter == '\\' || letter == quote) return letter;
  return std::nullopt;
}

/// The value of what stands between the quotes of a String, Bytes or FormatText token.
std::string unescape(Parser& p, const Token& token, std::string_view body, char quote) {
  const bool is_bytes = token.kind == Tok::Bytes;
  std::string value;
  value.reserve(body.size());
  for (size_t i = 0; i < body.size(); ++i) {
    char c = body[i];
    if (c == '\r') continue;
    if (is_bytes && static_cast<uint8_t>(c) >= 0x80) {
      bad_literal(p, p.span(token), "a bytes literal holds ASCII only", "write `\\xHH`, or `\"text\".encode()`");
    }
    if (token.kind == Tok::FormatText && (c == '{' || c == '}')) ++i;
    const char letter = c == '\\' && i + 1 < body.size() ? body[i + 1] : ' ';
    if (const std::optional<char> meaning = escaped(letter, quote)) {
      c = *meaning;
      ++i;
    } else if (is_bytes && letter == '0') {
      c = '\0';
      ++i;
    } else if (is_bytes && letter == 'x') {
      const std::string_view hex = body.substr(i + 2, 2);
      uint8_t byte = 0;
      if (std::from_chars(hex.data(), hex.data() + hex.size(), byte, 16).ptr - hex.data() != 2) {
        bad_literal(p, p.span(token), "`\\x` needs two hexadecimal digits");
      }
      c = static_cast<char>(byte);
      i += 3;
    }
    value += c;
  }
  return value;
}

ast::Expr quoted(Parser& p) {
  const Token& token = p.advance();
  const bool is_bytes = token.kind == Tok::Bytes;
  const std::string_view text = p.text(token).substr(is_bytes ? 1 : 0);
  const size_t quotes = text.size() > 2 && text[1] == text[0] ? 3 : 1;
  return {.kind = is_bytes ? ExprKind::Bytes : ExprKind::String,
          .span = p.span(token),
          .text = p.keep(unescape(p, token, text.substr(quotes, text.size() - 2 * quotes), text[0]))};
}

std::string format_spec_hint(std::string_view spec) {
  const size_t point = spec.find('.');
  const size_t places = point != std::string_view::npos && point + 1 < spec.size() ? spec[point + 1] - '0' : 0;
  if (places == 0 || places > 9)
    return "the only forms are `{x}` and `{x:?}`; build any other text with string methods";
  return fmt::format("the only forms are `{{x}}` and `{{x:?}}`; to round, write `{{(x * 1{0}.0).round() / 1{0}.0}}`",
                     std::string(places, '0'));
}

ast::ExprId hole(Parser& p) {
  const Span start = p.span(p.advance());
  if (p.at(Tok::HoleEnd))
    p.fail(start.to(p.here()), "this `{}` has no expression", "write `{{}}` for the braces themselves");
  const ast::ExprId value = parse_expression(p);
  bool is_debug = false;
  if (p.at(Tok::FormatSpec)) {
    const ast::Name spec = p.take_name();
    const std::string_view text = spec.text.substr(0, spec.text.find_last_not_of(' ') + 1);
    is_debug = text != ":";
    if (is_debug && text != ":?") {
      p.report(Code::Type, spec.span, fmt::format("the format spec `{}` is not supported", text),
               format_spec_hint(text));
    }
  }
  if (!p.accept(Tok::HoleEnd)) p.expected("`}`");
  return is_debug ? p.add(ast::Expr{.kind = ExprKind::Debug, .span = p.since(start), .operands = {value}}) : value;
}

}  // namespace

bool at_literal(const Parser& p) {
  return p.at(Tok::Number) || p.at(Tok::String) || p.at(Tok::Bytes) || p.at(Tok::True) || p.at(Tok::False) ||
         p.at(Tok::None);
}

ast::ExprId parse_literal(Parser& p) {
  if (!at_literal(p)) p.expected("a literal");
  if (p.at(Tok::Number)) return p.add(number(p));
  if (p.at(Tok::String) || p.at(Tok::Bytes)) return p.add(quoted(p));
  const Token& word = p.advance();
  return p.add(ast::Expr{.kind = word.kind == Tok::None ? ExprKind::None : ExprKind::Bool,
                         .span = p.span(word),
                         .integer = word.kind == Tok::True});
}

ast::ExprId parse_format_string(Parser& p) {
  const ast::Name opening = p.take_name();
  ast::Expr format{.kind = ExprKind::Format};
  while (!p.accept(Tok::FormatEnd)) {
    if (p.at(Tok::HoleStart)) {
      format.operands.push_back(hole(p));
      continue;
    }
    if (!p.at(Tok::FormatText)) p.expected("the end of the f-string");
    const Token& part = p.advance();
    format.operands.push_back(p.add(ast::Expr{.kind = ExprKind::String,
                                              .span = p.span(part),
                                              .text = p.keep(unescape(p, part, p.text(part), opening.text.back()))}));
  }
  format.span = p.since(opening.span);
  return p.add(std::move(format));
}

uint64_t parse_plain_integer(Parser& p, uint64_t maximum) {
  if (!p.at(Tok::Number)) p.expected("an integer");
  const ast::Expr literal = number(p);
  if (literal.kind != ExprKind::Integer || !literal.name.text.empty()) p.fail(literal.span, "expected a plain integer");
  if (literal.integer > maximum) p.fail(literal.span, "this integer is too large here");
  return static_cast<uint64_t>(literal.integer);
}

}  // namespace incan::syntax
