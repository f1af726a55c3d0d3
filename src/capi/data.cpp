// Objects that wrap a C structure.
#include <vector>

#include "capi/api.h"
#include "capi/memory.h"
#include "capi/wrappers.h"
#include "heap/collector.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "stdlib/objspace/references.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

bool is_embeddable(const rb_data_type_t* type) {
  constexpr unsigned long both = RUBY_TYPED_EMBEDDABLE | RUBY_TYPED_FREE_IMMEDIATELY;
  return (type->flags & both) == both;
}

struct TypedWrapper : PublicNative<TypedWrapper, CellType::typed_wrapper, Object> {
  static constexpr Guard guard = Guard::lock;

  uintptr_t tagged_type;
  void* data;

  [[nodiscard]] const rb_data_type_t* data_type() const {
    return std::bit_cast<const rb_data_type_t*>(tagged_type & TYPED_DATA_PTR_MASK);
  }
  [[nodiscard]] bool is_embedded() const { return (tagged_type & TYPED_DATA_EMBEDDED) != 0; }
  [[nodiscard]] bool is(unsigned long flag) const { return (data_type()->flags & flag) != 0; }
  void* structure() { return is_embedded() ? &data : data; }

  void trace(Tracer& tracer) {
    RUBY_DATA_FUNC dmark = structure() ? data_type()->function.dmark : nullptr;
    if (!dmark) return;
    if (!is(RUBY_TYPED_DECL_MARKING)) return mark_with(tracer, dmark, structure());
    for (const auto* offset = reinterpret_cast<const size_t*>(dmark); *offset != RUBY_REF_END; offset++) {
      tracer.visit_words(static_cast<char*>(structure()) + *offset, 1);
    }
  }

  void release() {
    void* released = structure();
    RUBY_DATA_FUNC dfree = released ? data_type()->function.dfree : nullptr;
    if (!dfree) return;
    if (dfree != RUBY_DEFAULT_FREE) free_with(dfree, released, is(RUBY_TYPED_FREE_IMMEDIATELY));
    // The free function of an embeddable type leaves the structure itself alone.
    if ((dfree == RUBY_DEFAULT_FREE || is_embeddable(data_type())) && !is_embedded()) free(released);
    tagged_type &= TYPED_DATA_PTR_MASK;
    data = nullptr;
  }

  ~TypedWrapper() { release(); }
};
static_assert(offsetof(TypedWrapper, tagged_type) == offsetof(RTypedData, type) &&
              offsetof(TypedWrapper, data) == offsetof(RTypedData, data));
static_assert(offsetof(TypedWrapper, data) % alignof(max_align_t) == 0);

// An extension may change any of its three fields later.
struct UntypedWrapper : PublicNative<UntypedWrapper, CellType::untyped_wrapper> {
  static constexpr Guard guard = Guard::lock;

  RUBY_DATA_FUNC dmark;
  RUBY_DATA_FUNC dfree;
  void* data;

  void trace(Tracer& tracer) const {
    if (data && dmark) mark_with(tracer, dmark, data);
  }

  void release() {
    if (!data || !dfree) return;
    void* released = std::exchange(data, nullptr);
    dfree == RUBY_DEFAULT_FREE ? free(released) : free_with(dfree, released, false);
  }

  ~UntypedWrapper() { release(); }
};
static_assert(offsetof(UntypedWrapper, dmark) == offsetof(RData, dmark) &&
              offsetof(UntypedWrapper, data) == offsetof(RData, data));

const rb_data_type_t* data_type_of(Value value) {
  return value.is<TypedWrapper>() ? value.as<TypedWrapper>()->data_type() : nullptr;
}

Array* shareable_parts(Value value) {
  auto* object = value.try_as<TypedWrapper>();
  if (!object || !object->is(RUBY_TYPED_FROZEN_SHAREABLE)) return nullptr;
  take_lock();
  Tracer tracer;
  object->trace(tracer);
  Array* parts = new_array(tracer.size());
  while (!tracer.is_empty()) {
    uintptr_t entry = tracer.pop();
    if ((entry & Tracer::tags) == 0) parts->push(std::bit_cast<Value>(entry));
  }
  return parts;
}

size_t reported_size(Value value) {
  auto* object = value.try_as<TypedWrapper>();
  bool can_tell = object && object->structure() && object->data_type()->function.dsize;
  return can_tell ? object->data_type()->function.dsize(object->structure()) : 0;
}

template <class Wrapper>
Wrapper* allocate_wrapper(Value klass, size_t bytes = sizeof(Wrapper)) {
  report_allocations();
  return allocate_shaped<Wrapper>(Wrapper::cell_type,
                                  bare_shape_id(klass.is_false() ? classes.object : as_module(klass)), bytes);
}

// With embedded_bytes, the structure lies in the cell itself.
TypedWrapper* wrap(Value klass, void* data, const rb_data_type_t* type, size_t embedded_bytes = 0) {
  auto* object = allocate_wrapper<TypedWrapper>(
      klass, std::max(sizeof(TypedWrapper), offsetof(TypedWrapper, data) + embedded_bytes));
  object->tagged_type = std::bit_cast<uintptr_t>(type) | (embedded_bytes == 0 ? 0 : TYPED_DATA_EMBEDDED);
  object->data = data;
  RUBY_DATA_FUNC dfree = type->function.dfree;
  if (dfree && (dfree != RUBY_DEFAULT_FREE || embedded_bytes == 0)) heap::finalize_when_dead(object);
  if (type->function.dmark) rescan(object, object->is(RUBY_TYPED_WB_PROTECTED) ? Rescan::while_new : Rescan::always);
  return object;
}

}  // namespace

void capi::register_wrapper_types() {
  TypedWrapper::register_type();
  UntypedWrapper::register_type();
  parts_of_extension_object = shareable_parts;
  size_of_extension_object = reported_size;
}

void capi::release_all_wrappers() {
  static auto& wrappers = *new std::vector<Value>;
  heap::for_each_finalizable_cell([](Cell* cell) {
    if (is_wrapper(cell)) wrappers.emplace_back(cell);
  });
  for (Value wrapper : wrappers) {
    if (auto* typed = wrapper.try_as<TypedWrapper>()) {
      if (typed->data_type()->function.dfree != RUBY_DEFAULT_FREE) typed->release();
    } else if (wrapper.as<UntypedWrapper>()->dfree != RUBY_DEFAULT_FREE) {
      wrapper.as<UntypedWrapper>()->release();
    }
  }
}

VALUE rb_data_object_wrap(VALUE klass, void* data, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree) {
  auto* object = allocate_wrapper<UntypedWrapper>(klass);
  object->dmark = dmark;
  object->dfree = dfree;
  object->data = data;
  heap::finalize_when_dead(object);
  rescan(object, Rescan::always);
  return object;
}

VALUE rb_data_object_zalloc(VALUE klass, size_t bytes, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree) {
  VALUE object = rb_data_object_wrap(klass, nullptr, dmark, dfree);
  object.as<UntypedWrapper>()->data = ruby_xcalloc(1, bytes);
  return object;
}

VALUE rb_data_typed_object_wrap(VALUE klass, void* data, const rb_data_type_t* type) { return wrap(klass, data, type); }

VALUE rb_data_typed_object_zalloc(VALUE klass, size_t bytes, const rb_data_type_t* type) {
  constexpr size_t most_embedded_bytes = 512;
  if (is_embeddable(type) && bytes > 0 && bytes <= most_embedded_bytes) return wrap(klass, nullptr, type, bytes);
  TypedWrapper* object = wrap(klass, nullptr, type);
  object->data = ruby_xcalloc(1, bytes);
  return object;
}

int rb_typeddata_inherited_p(const rb_data_type_t* type, const rb_data_type_t* ancestor) {
  while (type && type != ancestor) type = type->parent;
  return type != nullptr;
}
int rb_typeddata_is_kind_of(VALUE object, const rb_data_type_t* type) {
  return rb_typeddata_inherited_p(data_type_of(object), type);
}

[[gnu::noinline]] static void* check_other_type(VALUE object, const rb_data_type_t* type) {
  if (rb_typeddata_is_kind_of(object, type)) return object.as<TypedWrapper>()->structure();
  const rb_data_type_t* actual = data_type_of(object);
  if (!actual) propagate(raise_wrong_type(object, type->wrap_struct_name));
  fail(classes.type_error, "wrong argument type ", actual->wrap_struct_name, " (expected ", type->wrap_struct_name,
       ")");
}

void* rb_check_typeddata(VALUE object, const rb_data_type_t* type) {
  return data_type_of(object) == type ? object.as<TypedWrapper>()->structure() : check_other_type(object, type);
}
