// Objects that wrap a C structure.
#include <vector>

#include "capi/api.h"
#include "capi/memory.h"
#include "core/library/objspace/references.h"
#include "heap/collector.h"
#include "runtime/array.h"
#include "runtime/global_lock.h"
#include "runtime/shareable.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

bool is_embeddable(const rb_data_type_t* type) {
  constexpr unsigned long both = RUBY_TYPED_EMBEDDABLE | RUBY_TYPED_FREE_IMMEDIATELY;
  return type && (type->flags & both) == both;
}

struct alignas(max_align_t) DataObject : Native<DataObject> {
  static constexpr Guard guard = Guard::lock;

  void* data;
  const rb_data_type_t* data_type;
  RUBY_DATA_FUNC dmark;
  RUBY_DATA_FUNC dfree;

  [[nodiscard]] bool is(unsigned long flag) const { return data_type && (data_type->flags & flag) != 0; }

  void trace(Tracer& tracer) {
    if (!data || !dmark) return;
    if (!is(RUBY_TYPED_DECL_MARKING)) return mark_with(tracer, dmark, data);
    for (const auto* offset = reinterpret_cast<const size_t*>(dmark); *offset != RUBY_REF_END; offset++) {
      tracer.visit_words(static_cast<char*>(data) + *offset, 1);
    }
  }

  void release() {
    if (!data || !dfree) return;
    void* structure = std::exchange(data, nullptr);
    if (dfree != RUBY_DEFAULT_FREE) free_with(dfree, structure, is(RUBY_TYPED_FREE_IMMEDIATELY));
    // The free function of an embeddable type leaves the structure itself alone.
    if ((dfree == RUBY_DEFAULT_FREE || is_embeddable(data_type)) && structure != this + 1) free(structure);
  }

  ~DataObject() { release(); }
};
static_assert(offsetof(DataObject, data) == offsetof(RData, data) &&
              offsetof(DataObject, data_type) == offsetof(RData, type) &&
              offsetof(DataObject, dmark) == offsetof(RData, dmark) &&
              offsetof(DataObject, dfree) == offsetof(RData, dfree) && sizeof(DataObject) == sizeof(RData));

Array* shareable_parts(Value value) {
  auto* object = value.try_as<DataObject>();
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
  auto* object = value.try_as<DataObject>();
  bool can_tell = object && object->data && object->data_type && object->data_type->function.dsize;
  return can_tell ? object->data_type->function.dsize(object->data) : 0;
}

// With embedded_bytes, the structure lies in the cell itself.
DataObject* wrap(Value klass, void* data, const rb_data_type_t* type, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree,
                 size_t embedded_bytes = 0) {
  report_allocations();
  uint32_t shape_id = bare_shape_id(klass.is_false() ? classes.object : as_module(klass));
  auto* object = heap::allocate<DataObject>(CellType::native, shape_id, sizeof(DataObject) + embedded_bytes);
  object->native_type = DataObject::descriptor();
  // An untyped one may be given its free function later.
  if (!type || (dfree && (dfree != RUBY_DEFAULT_FREE || embedded_bytes == 0))) heap::finalize_when_dead(object);
  object->data = embedded_bytes == 0 ? data : object + 1;
  object->data_type = type;
  object->dmark = dmark;
  object->dfree = dfree;
  if (object->is(RUBY_TYPED_FROZEN_SHAREABLE)) parts_of_extension_object = shareable_parts;
  if (type && type->function.dsize) size_of_extension_object = reported_size;
  // An untyped one may be given its mark function later.
  if (dmark || !type) rescan(object, object->is(RUBY_TYPED_WB_PROTECTED) ? Rescan::while_new : Rescan::always);
  return object;
}

VALUE with_zeroed_data(VALUE object, size_t bytes) {
  object.as<DataObject>()->data = ruby_xcalloc(1, bytes);
  return object;
}

}  // namespace

void capi::release_all_wrappers() {
  static auto& wrappers = *new std::vector<DataObject*>;
  heap::for_each_finalizable_cell([](Cell* cell) {
    auto* wrapper = Value(cell).try_as<DataObject>();
    if (wrapper && wrapper->dfree != RUBY_DEFAULT_FREE) wrappers.push_back(wrapper);
  });
  for (DataObject* wrapper : wrappers) wrapper->release();
}

bool capi::is_wrapper(Value value) { return value.is<DataObject>(); }

VALUE rb_data_object_wrap(VALUE klass, void* data, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree) {
  return wrap(klass, data, nullptr, dmark, dfree);
}
VALUE rb_data_object_zalloc(VALUE klass, size_t bytes, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree) {
  return with_zeroed_data(rb_data_object_wrap(klass, nullptr, dmark, dfree), bytes);
}
VALUE rb_data_typed_object_wrap(VALUE klass, void* data, const rb_data_type_t* type) {
  return wrap(klass, data, type, type->function.dmark, type->function.dfree);
}
VALUE rb_data_typed_object_zalloc(VALUE klass, size_t bytes, const rb_data_type_t* type) {
  constexpr size_t most_embedded_bytes = 512;
  if (is_embeddable(type) && bytes <= most_embedded_bytes)
    return wrap(klass, nullptr, type, type->function.dmark, type->function.dfree, bytes);
  return with_zeroed_data(rb_data_typed_object_wrap(klass, nullptr, type), bytes);
}

void* rb_data_object_get(VALUE object) {
  if (!object.is<DataObject>() || shinku_data_type_of(object)) rb_unexpected_type(object, T_DATA);
  return object.as<DataObject>()->data;
}

const rb_data_type_t* shinku_data_type_of(VALUE object) {
  return object.is<DataObject>() ? object.as<DataObject>()->data_type : nullptr;
}

int rb_typeddata_inherited_p(const rb_data_type_t* type, const rb_data_type_t* ancestor) {
  while (type && type != ancestor) type = type->parent;
  return type != nullptr;
}
int rb_typeddata_is_kind_of(VALUE object, const rb_data_type_t* type) {
  return rb_typeddata_inherited_p(shinku_data_type_of(object), type);
}

[[gnu::noinline]] static void* check_other_type(VALUE object, const rb_data_type_t* type) {
  if (rb_typeddata_is_kind_of(object, type)) return object.as<DataObject>()->data;
  const rb_data_type_t* actual = shinku_data_type_of(object);
  if (!actual) propagate(raise_wrong_type(object, type->wrap_struct_name));
  fail(classes.type_error, "wrong argument type ", actual->wrap_struct_name, " (expected ", type->wrap_struct_name,
       ")");
}

void* rb_check_typeddata(VALUE object, const rb_data_type_t* type) {
  auto* wrapper = object.try_as<DataObject>();
  return wrapper && wrapper->data_type == type ? wrapper->data : check_other_type(object, type);
}

void shinku_set_flags(VALUE object, unsigned long flags, bool is_on) {
  if (!object.is_cell()) return;
  constexpr unsigned long user_flags = (RUBY_FL_USER6 << 1) - RUBY_FL_USER0;
  unsigned long possible =
      (object.is<DataObject>() ? user_flags : 0) | (is_on ? RUBY_FL_FREEZE | RUBY_FL_SHAREABLE : 0);
  if ((flags & ~possible) != 0)
    fail(classes.not_implemented_error, "Shinku cannot change this flag of ", class_of(object));
  object.as_cell()->set_flag((flags & user_flags) >> RUBY_FL_USHIFT, is_on);
  if ((flags & RUBY_FL_FREEZE) != 0) rb_obj_freeze(object);
  if ((flags & RUBY_FL_SHAREABLE) != 0) rb_obj_set_shareable(object);
}
