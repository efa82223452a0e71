#include "vm/values/layout.hpp"

#include <algorithm>

namespace incan::vm {
namespace {

constexpr Offset kMaxValueBytes = 1 << 20;
constexpr unsigned kMaxNesting = 1000;
/// Bounds what one field or register adds to a shape, so that shapes grow with the module and not with its values.
constexpr size_t kMaxListedAgain = 32;

Shape shape_of_enum(const Layout& layout) {
  constexpr size_t kMaxTagged = 4;
  Shape shape;
  for (size_t tag = 0; tag < layout.variants.size(); ++tag) {
    const Shape& payload = layout.variants[tag].shape;
    bool fits = layout.variants.size() <= 64 && payload.tagged.empty() && payload.enums.empty();
    for (const Offset pointer : payload.pointers) {
      auto known = std::ranges::find(shape.tagged, pointer, &TaggedPointer::pointer);
      if (known == shape.tagged.end()) known = shape.tagged.insert(known, {0, pointer, 0});
      fits = fits && shape.tagged.size() <= kMaxTagged;
      if (!fits) break;
      known->variants |= Word{1} << tag;
    }
    if (!fits) return {.enums = {{0, &layout}}};
  }
  return shape;
}

class LayoutBuilder {
 public:
  explicit LayoutBuilder(const incnsem::TypeTable& types)
      : types_(types), layouts_(types.size()), nesting_(types.size()), visited_by_(types.size()) {}

  std::vector<Layout> build() && {
    for (size_t index = 0; index < layouts_.size(); ++index) describe(TypeId(index));
    // Boxing the declared types first leaves `Option[Node]` and the like inline, for one allocation per node.
    for (const bool wrappers : {false, true}) {
      for (Layout& layout : layouts_) {
        if (is_nominal(layout.kind) && is_wrapper(layout.id) == wrappers && contains_itself(layout))
          put_on_heap(layout);
      }
    }
    for (Layout& layout : layouts_) place_fields(layout, 0);
    for (Layout& layout : layouts_) {
      if (layout.kind == TypeKind::List) layout.stride = layout.item->narrow() ? 1 : layout.item->size;
      if (layout.kind == TypeKind::Dict) layout.stride = layout.value_offset() + layout.item->size;
    }
    return std::move(layouts_);
  }

 private:
  static void put_on_heap(Layout& layout) {
    layout.on_heap = true;
    layout.size = kWord;
    layout.shape.pointers = {0};
  }

  void describe(TypeId id) {
    const incnsem::Type& type = types_[id];
    Layout& layout = layouts_[id.index];
    layout.id = id;
    layout.kind = type.kind;
    layout.plain = incnsem::is_integer(type.kind) || type.kind == TypeKind::Bool || type.kind == TypeKind::Unit;
    switch (type.kind) {
      case TypeKind::Unit:
      case TypeKind::Record:
      case TypeKind::Enum: break;
      case TypeKind::I128:
      case TypeKind::U128: layout.size = 2 * kWord; break;
      case TypeKind::Decimal: layout.size = kDecimalScale + kWord; break;
      case TypeKind::Dict: layout.key = &layouts_[type.arguments.front().index]; [[fallthrough]];
      case TypeKind::Cell:
      case TypeKind::List: layout.item = &layouts_[type.arguments.back().index]; [[fallthrough]];
      case TypeKind::Str:
      case TypeKind::Function:
      case TypeKind::Generator: put_on_heap(layout); break;
      default: layout.size = kWord;
    }
  }

  bool is_wrapper(TypeId id) const {
    const std::string& name = types_[id].name;
    return name == "Option" || name == "Result" || name == "tuple" || name == "union";
  }

  /// Whether the type reaches itself without passing through the heap.
  bool contains_itself(const Layout& root) {
    std::vector<TypeId> pending{root.id};
    while (!pending.empty()) {
      const TypeId container = pending.back();
      pending.pop_back();
      for (const incnsem::Fields& fields : types_.variants(container)) {
        for (const TypeId field : fields) {
          if (field == root.id) return true;
          if (layouts_[field.index].on_heap || !types_.is_managed(field)) continue;
          if (std::exchange(visited_by_[field.index], root.id) != root.id) pending.push_back(field);
        }
      }
    }
    return false;
  }

  void place_fields(Layout& layout, unsigned depth) {
    unsigned& nesting = nesting_[layout.id.index];
    if (!is_nominal(layout.kind) || nesting > 0) return;
    if (depth > kMaxNesting) refuse("is nested too deeply", layout);
    nesting = 1;
    const Offset start = layout.kind == TypeKind::Enum ? kWord : 0;
    layout.inline_size = start;
    for (const incnsem::Fields& fields : types_.variants(layout.id)) {
      Variant& variant = layout.variants.emplace_back();
      Offset end = start;
      for (const TypeId id : fields) {
        Layout& field = layouts_[id.index];
        if (!field.on_heap) {
          place_fields(field, depth + 1);
          nesting = std::max(nesting, nesting_[id.index] + 1);
        }
        variant.fields.push_back({end, &field});
        variant.shape.add(field, end);
        end += field.size;
        if (end > kMaxValueBytes) refuse("takes more than 1 MiB", layout);
      }
      layout.inline_size = std::max(layout.inline_size, end);
    }
    if (nesting > kMaxNesting) refuse("is nested too deeply", layout);
    if (layout.on_heap) return;
    layout.size = layout.inline_size;
    // A payload may leave words unwritten.
    layout.plain =
        layout.kind == TypeKind::Enum
            ? layout.size == kWord
            : std::ranges::all_of(layout.variants[0].fields, [](const Member& field) { return field.layout->plain; });
    if (std::ranges::all_of(layout.variants, [](const Variant& variant) { return variant.shape.empty(); })) return;
    layout.shape = layout.kind == TypeKind::Record ? layout.variants[0].shape : shape_of_enum(layout);
  }

  [[noreturn]] void refuse(const char* reason, const Layout& layout) const {
    raise("MemoryError: a value of type " + types_[layout.id].name + " " + reason, Raised::Kind::Exhausted);
  }

  const incnsem::TypeTable& types_;
  std::vector<Layout> layouts_;
  std::vector<unsigned> nesting_;  ///< How many levels of fields lie inline; zero until they are placed.
  std::vector<TypeId> visited_by_;
};

}  // namespace

void Shape::add(const Layout& part, Offset offset) {
  const Shape& inner = part.shape;
  if (inner.pointers.size() + inner.tagged.size() + inner.enums.size() > kMaxListedAgain)
    return enums.push_back({offset, &part});
  for (const Offset pointer : inner.pointers) pointers.push_back(offset + pointer);
  for (const TaggedPointer& each : inner.tagged)
    tagged.push_back({offset + each.tag, offset + each.pointer, each.variants});
  for (const Member& member : inner.enums) enums.push_back({offset + member.offset, member.layout});
}

std::vector<Layout> lay_out(const incnsem::TypeTable& types) { return LayoutBuilder(types).build(); }

}  // namespace incan::vm
