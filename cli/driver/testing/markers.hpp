#pragma once

#include "cli/driver/testing/suite.hpp"

namespace incan::driver::testing {

/// One way to call a test.
struct Variation {
  std::string id;
  std::map<std::string, Span, std::less<>> arguments;  ///< By parameter.
  Marks marks;
};

struct FixtureOptions {
  Scope scope = Scope::Function;
  bool autouse = false;
};

/// Reads the `std.testing` decorators of one module. Their arguments are never run, so they must be literals, or
/// consts that hold literals.
class MarkerReader {
 public:
  MarkerReader(const modules::Module& module, const SourceMap& sources, const CollectOptions& options,
               Diagnostics& diagnostics)
      : module_(module), syntax_(module.syntax), sources_(sources), options_(options), diagnostics_(diagnostics) {}

  bool has(const ast::Function& function, std::string_view marker) const {
    return static_cast<bool>(find(function, marker));
  }
  FixtureOptions fixture_options(const ast::Function& fixture);
  /// One for each combination of its `@parametrize` cases. With `registered`, any other marker name is an error.
  std::vector<Variation> variations(const ast::Function& test, const std::set<std::string>* registered);
  /// The strings of a const such as `TEST_MARKS`. With `registered`, each must be one of those.
  std::set<std::string> listed_in(std::string_view constant, const std::set<std::string>* registered = nullptr);

 private:
  std::vector<ast::ExprId> markers_of(const ast::Function& function) const;
  ast::ExprId find(const ast::Function& function, std::string_view marker) const;
  /// The arguments for these parameters, with no id where one is left out.
  std::vector<ast::ExprId> bind(ast::ExprId call, const std::vector<std::string_view>& parameters, size_t required);
  void apply(ast::ExprId marker, Marks& marks);
  /// Adds its parameters to `taken`, which has those of the test's earlier `@parametrize`s.
  std::vector<Variation> cases_of(ast::ExprId parametrize, const ast::Function& test, std::set<std::string>& taken);
  Variation case_of(ast::ExprId value, const std::vector<std::string>& names);
  std::string marker_name(ast::ExprId id, const std::set<std::string>* registered);
  /// What stands inside any parentheses, or in the const that it names.
  ast::ExprId value_of(ast::ExprId id) const;
  std::vector<ast::ExprId> items_of(ast::ExprId list);
  std::string text_of(ast::ExprId id);
  bool truth_of(ast::ExprId id);
  void refuse(ast::ExprId id, std::string message, std::string hint = {});

  const modules::Module& module_;
  const ast::Module& syntax_;
  const SourceMap& sources_;
  const CollectOptions& options_;
  Diagnostics& diagnostics_;
  const std::set<std::string>* registered_ = nullptr;
};

}  // namespace incan::driver::testing
