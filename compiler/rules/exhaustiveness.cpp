// Looks for values that no arm matches, one column of a pattern matrix at a time (Maranget, "Warnings for pattern
// matching", 2007).
#include <fmt/core.h>

#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// One of the finitely many shapes that the values of a type have.
struct Shape {
  std::string name;
  std::vector<TypeId> parts;
  std::vector<std::string_view> labels;  ///< Of a model's or class's parts.
};

// Columns are stacks: the one to look at next is the last. No id is a wildcard.
using Row = std::vector<PatternId>;
using Matrix = std::vector<Row>;
/// A value that no row matches, as the text of a pattern for each column.
using Witness = std::vector<std::string>;

constexpr size_t kExamples = 3;
/// The problem is NP-hard, so a contrived `match` needs a limit: the patterns that one search may look at.
constexpr size_t kMaxWork = 50'000'000;
constexpr size_t kWorkPerStep = 100;

std::vector<Shape> shapes_of_declared(Program& program, TypeId type) {
  const Decl& decl = program.decl_of(type);
  std::vector<Shape> shapes;
  if (decl.kind == DeclKind::Enum) {
    for (const Variant& variant : decl.variants) {
      Shape& shape = shapes.emplace_back(Shape{fmt::format("{}.{}", decl.name, variant.name)});
      for (TypeId part : variant.payload) shape.parts.push_back(program.member_type(type, part));
    }
    return shapes;
  }
  Shape& shape = shapes.emplace_back(Shape{std::string(decl.name)});
  for (const Field& field : decl.fields) {
    shape.parts.push_back(program.member_type(type, field.type));
    if (decl.kind != DeclKind::Newtype) shape.labels.push_back(field.name);
  }
  return shapes;
}

/// In the order that patterns number them. None for a type that only a wildcard exhausts.
std::vector<Shape> shapes_of(Program& program, TypeId id) {
  if (id == kBool) return {{"false"}, {"true"}};
  if (id == kUnit) return {{"None"}};
  const Type& type = program.types[id];
  switch (type.kind) {
    case TypeKind::Option: return {{"None"}, {"Some", type.arguments}};
    case TypeKind::Result: return {{"Ok", {type.arguments[0]}}, {"Err", {type.arguments[1]}}};
    case TypeKind::Tuple: return {{"", type.arguments}};
    case TypeKind::Nominal: return shapes_of_declared(program, id);
    case TypeKind::Union: {
      std::vector<Shape> shapes;
      for (TypeId member : type.arguments) shapes.push_back({program.display(member), {member}});
      return shapes;
    }
    default: return {};
  }
}

/// Replaces the texts of the shape's parts, on top of the witness, by the text of the whole.
void assemble(const Shape& shape, Witness& witness) {
  std::string parts;
  for (size_t i = 0; i < shape.parts.size(); ++i) {
    const std::string part = std::move(witness.back());
    witness.pop_back();
    if (!shape.labels.empty() && part == "_") continue;
    if (!parts.empty()) parts += ", ";
    parts += shape.labels.empty() ? part : fmt::format("{}={}", shape.labels[i], part);
  }
  if (shape.name.empty() && shape.parts.size() == 1) parts += ',';
  // An enum's variant says by itself which member of a union it is.
  if (shape.parts.size() == 1 && parts.starts_with(shape.name + ".")) {
    witness.push_back(std::move(parts));
  } else {
    witness.push_back(shape.parts.empty() ? shape.name : fmt::format("{}({})", shape.name, parts));
  }
}

class Search {
 public:
  explicit Search(const BodyMap& map) : program_(map.program), body_(map.body) {}

  bool gave_up() const { return work_ > kMaxWork; }

  std::vector<Witness> unmatched(const Matrix& given, std::vector<TypeId> columns) {
    if (given.empty()) return {Witness(columns.size(), "_")};
    work_ += kWorkPerStep + given.size() * columns.size();
    const auto matches_all = [&](const Row& row) {
      return std::all_of(row.begin(), row.end(), [&](PatternId pattern) { return is_wildcard(pattern); });
    };
    if (gave_up() || std::any_of(given.begin(), given.end(), matches_all)) return {};

    const TypeId type = columns.back();
    columns.pop_back();
    Matrix rows;
    for (const Row& row : given) add_alternatives(row, rows);
    const std::vector<Shape> shapes = shapes_of(program_, type);
    work_ += shapes.size();
    std::vector<std::vector<const Row*>> rows_of(shapes.size());
    Matrix defaults;
    for (const Row& row : rows) {
      if (is_wildcard(row.back())) {
        defaults.emplace_back(row.begin(), row.end() - 1);
      } else if (const size_t shape = shape_of(row.back(), type); shape < shapes.size()) {
        rows_of[shape].push_back(&row);
      }
    }

    std::vector<const Shape*> unnamed;
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (rows_of[i].empty()) unnamed.push_back(&shapes[i]);
    }
    if (shapes.empty() || !unnamed.empty()) {
      return unmatched_by_defaults(defaults, columns, unnamed.size() == shapes.size() ? decltype(unnamed){} : unnamed);
    }
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (i > 0 && shapes[i].parts.empty() && shapes[i - 1].parts.empty() && go_on_alike(rows_of[i], rows_of[i - 1]))
        continue;
      std::vector<Witness> found = unmatched_of_shape(shapes[i], rows_of[i], defaults, columns);
      if (!found.empty()) return found;
    }
    return {};
  }

 private:
  /// As they do for the shapes of `true | false`, which would otherwise double the search.
  static bool go_on_alike(const std::vector<const Row*>& a, const std::vector<const Row*>& b) {
    return std::ranges::equal(a, b, [](const Row* x, const Row* y) {
      return std::equal(x->begin(), x->end() - 1, y->begin(), y->end() - 1);
    });
  }

  bool is_wildcard(PatternId pattern) const {
    return !pattern || body_.patterns[pattern].kind == PatternKind::Wildcard ||
           body_.patterns[pattern].kind == PatternKind::Bind;
  }

  /// Adds the row once for each alternative of its last pattern, so that each names a single shape.
  void add_alternatives(Row row, Matrix& rows) {
    const PatternKind kind = row.back() ? body_.patterns[row.back()].kind : PatternKind::Wildcard;
    if (kind != PatternKind::Or && kind != PatternKind::Subset) {
      rows.push_back(std::move(row));
      return;
    }
    for (PatternId part : body_.patterns[row.back()].parts) {
      if (kind == PatternKind::Or || !is_wildcard(part)) {
        row.back() = part;
        add_alternatives(row, rows);
        continue;
      }
      for (TypeId member : program_.types[body_.patterns[part].type].arguments) {
        row.back() = any_of_member(member);
        rows.push_back(row);
      }
    }
  }

  /// The pattern `Member(_)`. It stays in the body's arena, where no expression refers to it.
  PatternId any_of_member(TypeId member) {
    PatternId& pattern = member_patterns_[member];
    if (!pattern) {
      const PatternId part = body_.patterns.add({PatternKind::Wildcard, member});
      pattern = body_.patterns.add({.kind = PatternKind::Member, .parts = {part}});
    }
    return pattern;
  }

  size_t shape_of(PatternId id, TypeId type) const {
    const Pattern& pattern = body_.patterns[id];
    if (pattern.kind == PatternKind::Variant) return pattern.index;
    if (pattern.kind == PatternKind::Member) {
      const std::vector<TypeId>& members = program_.types[type].arguments;
      return std::find(members.begin(), members.end(), body_.patterns[pattern.parts[0]].type) - members.begin();
    }
    const bool is_true = pattern.kind == PatternKind::Constant && type == kBool &&
                         body_.constants[pattern.index] == ir::Literal(Int128{1});
    return is_true ? 1 : 0;
  }

  /// Only wildcards can match the shapes that no row names.
  std::vector<Witness> unmatched_by_defaults(const Matrix& defaults, const std::vector<TypeId>& columns,
                                             const std::vector<const Shape*>& unnamed) {
    std::vector<Witness> rest = unmatched(defaults, columns);
    if (rest.empty() || unnamed.empty()) {
      for (Witness& witness : rest) witness.emplace_back("_");
      return rest;
    }
    std::vector<Witness> found;
    for (const Shape* shape : unnamed) {
      Witness& witness = found.emplace_back(rest.front());
      witness.insert(witness.end(), shape->parts.size(), "_");
      assemble(*shape, witness);
    }
    return found;
  }

  std::vector<Witness> unmatched_of_shape(const Shape& shape, const std::vector<const Row*>& named, Matrix rows,
                                          std::vector<TypeId> columns) {
    const size_t width = columns.size() + shape.parts.size();
    for (const Row* row : named) {
      const std::vector<PatternId>& parts = body_.patterns[row->back()].parts;
      Row& opened = rows.emplace_back(row->begin(), row->end() - 1);
      opened.insert(opened.end(), parts.rbegin(), parts.rend());
    }
    for (Row& row : rows) row.resize(width);
    columns.insert(columns.end(), shape.parts.rbegin(), shape.parts.rend());
    std::vector<Witness> found = unmatched(rows, std::move(columns));
    for (Witness& witness : found) assemble(shape, witness);
    return found;
  }

  Program& program_;
  Body& body_;
  std::map<TypeId, PatternId> member_patterns_;
  size_t work_ = 0;
};

bool is_faulty(const BodyMap& map, PatternId id) {
  const Pattern& pattern = map.body.patterns[id];
  return has_error(map.program, pattern.type) ||
         std::any_of(pattern.parts.begin(), pattern.parts.end(), [&](PatternId part) { return is_faulty(map, part); });
}

void check_match(const BodyMap& map, const Expr& match, Diagnostics& diagnostics) {
  const Expr& subject = map[match.operands[0]];
  if (has_error(map.program, subject.type) || subject.type == kNever) return;
  Matrix rows;
  for (size_t arm = 0; arm < match.patterns.size(); ++arm) {
    if (is_faulty(map, match.patterns[arm])) return;
    if (!match.operands[2 * arm + 1]) rows.push_back({match.patterns[arm]});
  }
  Search search(map);
  const std::vector<Witness> missing = search.unmatched(rows, {subject.type});
  if (search.gave_up()) {
    diagnostics.report(Code::Type, subject.span, "this `match` is too intricate to check for missing cases")
        .hint("end it with a `_` arm");
    return;
  }
  if (missing.empty()) return;

  std::vector<std::string> examples;
  for (size_t i = 0; i < std::min(missing.size(), kExamples); ++i) examples.push_back(missing[i][0]);
  const std::string more = missing.size() > kExamples ? fmt::format(", nor {} more", missing.size() - kExamples) : "";
  const bool only_wildcard = examples[0] == "_";
  const std::string what =
      only_wildcard ? fmt::format("every `{}`", map.program.display(subject.type)) : quoted_list(examples) + more;
  diagnostics.report(Code::Type, subject.span, fmt::format("non-exhaustive `match`: the arms do not cover {}", what))
      .note(rows.size() < match.patterns.size()
                ? "an arm with an `if` guard does not count, since the guard may be false"
                : "")
      .hint(only_wildcard ? "end with a `_ => ...` arm"
                          : fmt::format("add `{} => ...`, or end with a `_ => ...` arm", examples[0]));
}

}  // namespace

void check_exhaustiveness(const BodyMap& map, Diagnostics& diagnostics) {
  for (ExprId expr : map.nodes()) {
    if (map[expr].kind == ExprKind::Match && !map[expr].implicit) check_match(map, map[expr], diagnostics);
  }
}

}  // namespace incan::rules
