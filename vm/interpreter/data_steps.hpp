#pragma once

#include <type_traits>

#include "vm/interpreter/cursor.hpp"
#include "vm/interpreter/natives.hpp"
#include "vm/values/lists.hpp"

// The steps that move values between registers, places and collections.
namespace incan::vm {

template <int kCount>
struct Moves {
  INCAN_INLINE static Flow run(auto& in) {
    if (kCount == 3) at<Word>(in.frame, in.op->e) = at<Word>(in.frame, in.op->f);
    if (kCount >= 2) at<Word>(in.frame, in.op->c) = at<Word>(in.frame, in.op->d);
    return in.put(in.b());
  }
};
INCAN_STEP_IS(Move, Moves<1>);
INCAN_STEP_IS(Move2, Moves<2>);
INCAN_STEP_IS(Move3, Moves<3>);

template <>
struct Perform<Step::MoveWords> {
  INCAN_INLINE static Flow run(auto& in) {
    copy_words(in.frame + in.op->a, in.frame + in.op->b, in.op->c);
    return Flow::Onward;
  }
};

template <>
struct Perform<Step::Const> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(in.k()); }
};

template <>
struct Perform<Step::Share> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(retained(in.template k<Object*>())); }
};

template <>
struct Perform<Step::AddressOf> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(in.op->place(in.frame)); }
};

template <class T>
struct Loads {
  INCAN_INLINE static Flow run(auto& in) { return in.put(Word{at<T>(in.template b<Address>(), in.op->e)}); }
};
INCAN_STEP_IS(Load, Loads<Word>);
INCAN_STEP_IS(LoadByte, Loads<uint8_t>);
INCAN_STEP_IS(LoadHalf, Loads<uint32_t>);

template <>
struct Perform<Step::LoadWords> {
  INCAN_INLINE static Flow run(auto& in) {
    copy_words(in.frame + in.op->a, in.template b<Address>() + in.op->e, in.op->c);
    return Flow::Onward;
  }
};

template <class T>
struct Stores {
  INCAN_INLINE static Flow run(auto& in) {
    at<T>(in.template b<Address>(), in.op->e) = static_cast<T>(in.a());
    return Flow::Onward;
  }
};
INCAN_STEP_IS(Store, Stores<Word>);
INCAN_STEP_IS(StoreByte, Stores<uint8_t>);

template <>
struct Perform<Step::StoreWords> {
  INCAN_INLINE static Flow run(auto& in) {
    copy_words(in.template b<Address>() + in.op->e, in.frame + in.op->a, in.op->c);
    return Flow::Onward;
  }
};

template <>
struct Perform<Step::Retain> {
  INCAN_INLINE static Flow run(auto& in) {
    retained(in.template b<Object*>());
    return Flow::Onward;
  }
};

INCAN_INLINE Flow release_if_shared(Object* object) {
  if (object->count == 1) return Flow::Slow;
  --object->count;
  return Flow::Onward;
}

template <>
struct Perform<Step::Release> {
  INCAN_INLINE static Flow run(auto& in) { return release_if_shared(in.template b<Object*>()); }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    machine.store.destroy(at<Object*>(frame, op->b));
    return op + 1;
  }
};

template <>
struct Perform<Step::RetainTagged> {
  INCAN_INLINE static Flow run(auto& in) {
    if ((in.op->k >> in.b() & 1) != 0) retained(in.template c<Object*>());
    return Flow::Onward;
  }
};

template <>
struct Perform<Step::ReleaseTagged> {
  INCAN_INLINE static Flow run(auto& in) {
    return (in.op->k >> in.b() & 1) == 0 ? Flow::Onward : release_if_shared(in.template c<Object*>());
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    machine.store.destroy(at<Object*>(frame, op->c));
    return op + 1;
  }
};

template <>
struct Perform<Step::UniqueBox> {
  INCAN_INLINE static Flow run(auto& in) {
    auto* box = at<Object*>(in.op->place(in.frame));
    return box->count == 1 ? in.put(box) : Flow::Slow;
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    machine.store.unshare(at<Object*>(op->place(frame)));
    return op;
  }
};

template <>
struct Perform<Step::CheckVariant> {
  INCAN_INLINE static Flow run(auto& in) {
    return at<Word>(in.op->place(in.frame)) == in.op->k ? Flow::Onward : Flow::Slow;
  }
  static const Op* slow(const Op*, Address, Machine&) { raise("ValueError: the matched value changed its variant"); }
};

enum class ItemUse : uint8_t { Address, UniqueAddress, Load, Store, Fill };

template <ItemUse kUse, class T, bool kVia>
struct Items {
  static constexpr bool kWrites = kUse != ItemUse::Address && kUse != ItemUse::Load;

  INCAN_INLINE static Flow run(auto& in) {
    auto* collection = kVia ? at<Collection*>(in.template b<Address>(), in.op->e) : in.template b<Collection*>();
    const auto index = in.template c<uint64_t>();
    if (index >= collection->size || (kWrites && collection->count != 1)) [[unlikely]]
      return Flow::Slow;
    const uint64_t stride = sizeof(T) == 1 ? 1 : static_cast<uint32_t>(in.op->f);
    return use(in, reinterpret_cast<Address>(collection) + in.op->d + index * stride);
  }

  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    Cursor<Forward::None> in{op, frame, &machine};
    use(in, find_item(*op, frame, machine, kWrites));
    return op + 1;
  }

  INCAN_INLINE static Flow use(auto& in, Address item) {
    if constexpr (kUse == ItemUse::Load) {
      return in.put(Word{at<T>(item)});
    } else if constexpr (kUse == ItemUse::Store || kUse == ItemUse::Fill) {
      at<T>(item) = static_cast<T>(kUse == ItemUse::Store ? in.a() : in.k());
      return Flow::Onward;
    } else {
      return in.put(item);
    }
  }
};
#define INCAN_ITEM_STEPS(name, use, type)                \
  INCAN_STEP_IS(name, Items<ItemUse::use, type, false>); \
  INCAN_STEP_IS(name##Via, Items<ItemUse::use, type, true>)
INCAN_ITEM_STEPS(ItemAddress, Address, Word);
INCAN_ITEM_STEPS(UniqueItemAddress, UniqueAddress, Word);
INCAN_ITEM_STEPS(LoadItem, Load, Word);
INCAN_ITEM_STEPS(LoadByteItem, Load, uint8_t);
INCAN_ITEM_STEPS(StoreItem, Store, Word);
INCAN_ITEM_STEPS(StoreByteItem, Store, uint8_t);
INCAN_ITEM_STEPS(FillItem, Fill, Word);
INCAN_ITEM_STEPS(FillByteItem, Fill, uint8_t);
#undef INCAN_ITEM_STEPS

/// Of an element of type T, or of any size if that is void.
template <class T>
struct Pushes {
  INCAN_INLINE static Flow run(auto& in) {
    List* list = at<List*>(in.op->place(in.frame));
    const uint64_t size = list->size;
    if (list->count != 1 || size == list->capacity) [[unlikely]]
      return Flow::Slow;
    if constexpr (std::is_void_v<T>) {
      copy_words(contents(list) + size * in.op->f, in.frame + in.op->a, in.op->f);
    } else {
      at<T>(contents(list), size * sizeof(T)) = static_cast<T>(in.a());
    }
    list->size = size + 1;
    return Flow::Onward;
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    lists::make_room(machine.store, at<List*>(op->place(frame)));
    return op;
  }
};
INCAN_STEP_IS(Push, Pushes<Word>);
INCAN_STEP_IS(PushByte, Pushes<uint8_t>);
INCAN_STEP_IS(PushWords, Pushes<void>);

template <>
struct Perform<Step::Pop> {
  INCAN_INLINE static Flow run(auto& in) {
    List* list = at<List*>(in.op->place(in.frame));
    if (list->count != 1 || list->size == 0) [[unlikely]]
      return Flow::Slow;
    copy_words(in.frame + in.op->a, contents(list) + --list->size * in.op->f, in.op->f);
    return Flow::Onward;
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    lists::pop(machine.store, at<List*>(op->place(frame)), frame + op->a);
    return op + 1;
  }
};

template <>
struct Perform<Step::Swap> {
  INCAN_INLINE static Flow run(auto& in) {
    List* list = at<List*>(in.op->place(in.frame));
    const auto first = in.template a<uint64_t>();
    const auto second = in.template c<uint64_t>();
    if (list->count != 1 || first >= list->size || second >= list->size) [[unlikely]]
      return Flow::Slow;
    std::swap(at<Word>(contents(list), first * kWord), at<Word>(contents(list), second * kWord));
    return Flow::Onward;
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    lists::swap_elements(machine.store, at<List*>(op->place(frame)), at<int64_t>(frame, op->a),
                         at<int64_t>(frame, op->c));
    return op + 1;
  }
};

}  // namespace incan::vm
