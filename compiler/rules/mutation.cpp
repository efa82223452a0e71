#include <fmt/core.h>

#include <set>

#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/writes.hpp"

namespace incan::rules {

using namespace sem;

namespace {

class MutationCheck {
 public:
  MutationCheck(const BodyMap& map, Diagnostics& diagnostics) : map_(map), diagnostics_(diagnostics) {}

  void check(const Write& write) {
    if (write.kind == WriteKind::Argument || map_[write.site].implicit) return;
    write_ = write;
    followed_.clear();
    if (const ExprId target = rebound_by(map_, write)) {
      map_.local_of(target) ? check_rebinding(map_.local_of(target)) : check_rebinding(global_of(target));
    } else if (assigns_tuple_element()) {
      report("cannot assign to an element of a tuple")
          .hint("build a new tuple, or use a model if its parts need to change");
    } else if (const Function* getter = getter_behind(map_, write.place); getter != nullptr && only_changes()) {
      report(fmt::format("this changes only the copy that `{}` gives, so the change would be lost", getter->name))
          .hint("copy the value into a `mut` variable, change that, and store it back");
    } else {
      check_change(write.place, nullptr);
    }
  }

 private:
  const Global& global_of(ExprId expr) const { return map_.program.globals[GlobalId(map_[expr].index)]; }

  Diagnostic& report(std::string message, Code code = Code::Type) {
    return diagnostics_.report(code, map_[write_.place].span, std::move(message));
  }

  /// One missing `mut` is one mistake, however often the local is changed.
  bool first_fault_of(LocalId local) {
    return !has_error(map_.program, map_.body.locals[local].type) && faulty_.insert(local).second;
  }

  /// A call whose result is used may be there for the result alone, as `pop` is.
  bool only_changes() const {
    const bool is_statement =
        map_[map_.parent(write_.site)].kind == ExprKind::Block && !map_.is_block_value(write_.site);
    return is_statement || map_[write_.site].type == kUnit;
  }

  bool assigns_tuple_element() const {
    const Expr& place = map_[write_.place];
    return write_.kind == WriteKind::Assignment && place.kind == ExprKind::Field &&
           map_.program.types.kind(map_[place.operands[0]].type) == TypeKind::Tuple;
  }

  void check_rebinding(LocalId id) {
    const Local& local = map_.body.locals[id];
    if (local.kind == LocalKind::LoopVariable || local.kind == LocalKind::PatternVariable) {
      if (!first_fault_of(id)) return;
      report(fmt::format("cannot assign to {} variable `{}`",
                         local.kind == LocalKind::LoopVariable ? "loop" : "pattern", local.name))
          .relate(local.span, "bound here")
          .hint(fmt::format("declare a new variable instead: `let {0} = ...` or `mut {0} = ...`", local.name));
    } else if (local.marked && local.name != "self") {
      report(fmt::format("cannot assign to `mut` parameter `{}`", local.name))
          .relate(local.span, "this parameter stands for the caller's value")
          .hint("change it in place through its fields, elements or methods, or return the new value");
    } else if (!local.is_mut && first_fault_of(id)) {
      if (local.name == "self") {
        report_plain_self(local);
        return;
      }
      Diagnostic& diagnostic = report(fmt::format("cannot assign to `{}`, which is not declared `mut`", local.name));
      diagnostic.relate(local.span, "declared here");
      if (local.kind == LocalKind::Parameter && local.type != kInt && local.type != kFloat && local.type != kBool) {
        diagnostic.hint(fmt::format("work on a copy: put `mut {0} = {0}` at the top of the function", local.name));
      } else {
        diagnostic.hint(how_to_make_mutable(local))
            .hint(fmt::format("or declare a new variable of the same name: `let {} = ...`", local.name));
      }
    }
  }

  void check_rebinding(const Global& global) {
    if (global.kind != GlobalKind::Static) {
      report_constant(global);
    } else if (!is_same_module(map_.program, global.module, map_.function.module)) {
      report(fmt::format("cannot assign to imported static `{}`", global.name))
          .relate(global.span, "declared here")
          .hint(fmt::format("only `{}` may assign to it; give that module a `pub` function that does",
                            map_.program.modules[global.module].path));
    }
  }

  /// `view` is the loop or pattern variable through which the place is changed, if any.
  void check_change(ExprId place, const Local* view) {
    const Path path = map_.path_of(place);
    const ExprId frozen = path.frozen || !is_frozen_collection(place) ? path.frozen : place;
    if (map_[path.root].kind == ExprKind::Global) {
      const Global& global = global_of(path.root);
      if (global.kind != GlobalKind::Static) return report_constant(global);
      if (view != nullptr) return report_static_view(global, *view);
    }
    if (frozen && (frozen != place || write_.kind == WriteKind::Receiver || view != nullptr)) {
      report(fmt::format("cannot change a `{}`", map_.program.display(map_[frozen].type)))
          .hint("frozen collections are read-only; make a copy with `list(...)`, `set(...)` or `dict(...)`");
    } else if (map_.local_of(path.root)) {
      check_root(path.root, view);
    }
  }

  bool is_frozen_collection(ExprId place) const {
    return map_.program.types[map_[place].type].frozen && !is_text(map_[place].type);
  }

  void check_root(ExprId root, const Local* view) {
    const LocalId id = map_.local_of(root);
    const Local& local = map_.body.locals[id];
    const LocalOrigin& origin = map_.origin(id);
    if (!followed_.insert(id).second) return;
    if (map_.is_captured(root)) {
      check_captured(root, view);
    } else if (origin.is_key) {
      if (!first_fault_of(id)) return;
      report(fmt::format("cannot change `{}`, which is a set element or a dict key", local.name))
          .hint(fmt::format("change a copy: `mut copy = {}`", local.name));
    } else if (local.kind == LocalKind::LoopVariable || local.kind == LocalKind::PatternVariable) {
      for (ExprId viewed : origin.viewed) check_change(viewed, view != nullptr ? view : &local);
    } else if (local.alias_of) {
      if (view != nullptr) report_static_view(map_.program.globals[local.alias_of], *view);
    } else if (!local.is_mut && first_fault_of(id)) {
      Diagnostic& diagnostic = local.name == "self" ? report_plain_self(local) : report_immutable(id);
      if (view != nullptr) {
        diagnostic.note(fmt::format("`{}` is a part of `{}`, not a copy of one", view->name, local.name));
      }
    }
  }

  void check_captured(ExprId root, const Local* view) {
    LocalId id = map_.local_of(root);
    if (map_.body.locals[id].kind == LocalKind::Temporary) {
      // A generator expression evaluates its source first. Only a named source could be expected to change.
      const ExprId source = map_.origin(id).initializer;
      if (!source || !map_.is_place(source)) return;
    }
    if (!first_fault_of(id)) return;
    const Local& local = map_.body.locals[id];
    if (map_[map_.closure_around(root)].kind == ExprKind::Closure) {
      report(fmt::format("a closure cannot change `{}`, which it captures", local.name))
          .relate(local.span, "declared outside the closure")
          .note("a closure holds a copy of each outer variable, made when the closure is created")
          .hint("return the new value from the closure, or use a `for` loop");
    } else {
      report(view != nullptr ? fmt::format("a generator expression cannot change its item `{}`", view->name)
                             : fmt::format("a generator expression cannot change `{}`", local.name))
          .note("a generator expression works on copies, so the change would be lost")
          .hint("use a list comprehension or a `for` loop");
    }
  }

  Diagnostic& report_plain_self(const Local& self) {
    Diagnostic& diagnostic =
        report(fmt::format("cannot change `self` in `{}`, which does not take `mut self`", map_.function.name),
               Code::ImmutableSelf);
    explain_call(diagnostic);
    if (map_.function.kind == FunctionKind::Property) {
      return diagnostic.hint("a property only reads; make it a method that takes `mut self`");
    }
    return diagnostic.relate(self.span, "declared here")
        .hint(fmt::format("write `def {}(mut self, ...)`", map_.function.name));
  }

  Diagnostic& report_immutable(LocalId id) {
    const Local& local = map_.body.locals[id];
    Diagnostic& diagnostic = report(fmt::format("cannot change `{}`, which is not declared `mut`", local.name));
    explain_call(diagnostic);
    const bool of_closure = local.kind == LocalKind::Parameter && map_.origin(id).closure;
    return diagnostic.relate(local.span, "declared here")
        .hint(of_closure ? "a closure gets a copy of its argument; use a `for` loop to change items in place"
                         : how_to_make_mutable(local));
  }

  void report_constant(const Global& global) {
    const bool is_const = global.kind == GlobalKind::Const;
    report(fmt::format("cannot change {} `{}`", is_const ? "const" : "function", global.name))
        .relate(global.span, "declared here")
        .hint(is_const ? "for module state that changes, declare a `static`" : "");
  }

  void report_static_view(const Global& global, const Local& view) {
    report(fmt::format("cannot change static `{}` through `{}`", global.name, view.name))
        .relate(view.span, "this names a part of the static")
        .hint(fmt::format("change it through its own name, as in `{}[i]`, or assign it a changed copy", global.name));
  }

  void explain_call(Diagnostic& diagnostic) const {
    if (map_[write_.site].kind != ExprKind::Call) return;
    const Function& method = map_.program.functions[map_.callee_of(write_.site).function];
    diagnostic.note(fmt::format("`{}` changes the value that it is called on", method.name));
  }

  std::string how_to_make_mutable(const Local& local) const {
    return local.kind == LocalKind::Parameter
               ? fmt::format("declare the parameter as `mut {}: {}`", local.name, map_.program.display(local.type))
               : fmt::format("declare it as `mut {} = ...`", local.name);
  }

  const BodyMap& map_;
  Diagnostics& diagnostics_;
  Write write_;
  std::set<LocalId> followed_;  ///< The roots already seen for this write.
  std::set<LocalId> faulty_;
};

/// Whether the node pulls from a generator that a loop's variable names, and so changes that item of the collection.
bool advances_item(const BodyMap& map, ExprId expr) {
  const Expr& node = map[expr];
  const bool pulls = node.kind == ExprKind::OverGenerator ||
                     (node.kind == ExprKind::Call &&
                      is_from_core(map.program, map.program.functions[map.callee_of(expr).function], "iterator"));
  const LocalId local = pulls ? map.local_of(node.operands[0]) : LocalId();
  return local && map.body.locals[local].kind == LocalKind::LoopVariable &&
         map.program.types.kind(map.body.locals[local].type) == TypeKind::Generator &&
         !map.is_captured(node.operands[0]);
}

}  // namespace

void check_mutation(const BodyMap& map, Diagnostics& diagnostics) {
  MutationCheck check(map, diagnostics);
  for (const Write& write : writes_of(map)) check.check(write);
  if (!map.mentions(TypeKind::Generator)) return;
  for (const ExprId expr : map.nodes()) {
    if (advances_item(map, expr)) check.check({WriteKind::Receiver, map[expr].operands[0], map[expr].operands[0]});
  }
}

}  // namespace incan::rules
