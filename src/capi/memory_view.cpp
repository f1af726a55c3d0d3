// Memory views: who lends them, and reading their items.
#include <algorithm>

#include "capi/api.h"
#include "ruby/memory_view.h"
#include "runtime/parallel/runtime_lock.h"
#include "text/ascii.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

using Component = rb_memory_view_item_component_t;

const rb_memory_view_entry_t* entry_of(Module* klass) {
  Value address = get_ivar(klass, "memory_view_entry"_sym);
  return address.is_fixnum() ? reinterpret_cast<const rb_memory_view_entry_t*>(address.as_fixnum()) : nullptr;
}

// Null unless the object has a view to lend.
const rb_memory_view_entry_t* lender_of(VALUE object) {
  for (Module* klass = class_of(object); klass; klass = klass->superclass) {
    if (const auto* entry = entry_of(klass)) return entry->available_p_func(object) ? entry : nullptr;
  }
  return nullptr;
}

void count_loan(Value object, int change) {
  static Hash* loans;
  Value known = made_once(loans, new_identity_hash)->find_identical(object);
  int64_t count = (known.is_fixnum() ? known.as_fixnum() : 0) + change;
  count > 0 ? loans->store_identical(object, Value::fixnum(count)) : loans->remove_identical(object);
}

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

// Zero for a letter that is no directive.
size_t size_of(char letter, bool is_native) {
  if (is_among(letter, "xcC")) return 1;
  if (is_among(letter, "sSnv")) return 2;
  if (is_among(letter, "qQjJdEG") || (is_native && is_among(letter, "lL"))) return 8;
  return is_among(letter, "iIlLNVfeg") ? 4 : 0;
}

// Its size is zero if it is malformed.
Component take_component(const char*& at) {
  Component component{.format = *at++, .repeat = 1};
  bool is_big_endian = is_among(component.format, "nNgG");
  for (bool has_order = false; is_among(*at, "!_<>"); at++) {
    bool is_order = is_among(*at, "<>");
    if (!is_among(component.format, "sSiIlLqQjJ") || (is_order && has_order)) return {};
    has_order |= is_order;
    is_big_endian |= *at == '>';
    component.native_size_p |= !is_order;
  }
  if (ascii::is_digit(*at)) component.repeat = strtoul(at, const_cast<char**>(&at), 10);
  component.little_endian_p = !is_big_endian;
  component.size = component.repeat > INT32_MAX ? 0 : size_of(component.format, component.native_size_p);
  return component;
}

size_t aligned(size_t offset, size_t alignment) { return (offset + alignment - 1) / alignment * alignment; }

VALUE read_member(const char* bytes, const Component& component) {
  bool is_signed = is_among(component.format, "csilqj");
  int flags = INTEGER_PACK_LSWORD_FIRST | (is_signed ? INTEGER_PACK_2COMP : 0) |
              (component.little_endian_p ? INTEGER_PACK_LSBYTE_FIRST : INTEGER_PACK_MSBYTE_FIRST);
  VALUE integer = rb_integer_unpack(bytes, 1, component.size, 0, flags);
  if (is_among(component.format, "feg")) return rb_float_new(std::bit_cast<float>(uint32_t(rb_num2ulong(integer))));
  return is_among(component.format, "dEG") ? rb_float_new(std::bit_cast<double>(rb_num2ulong(integer))) : integer;
}

// Visits the dimensions from the one whose items are adjacent, with the stride that each has if there are no gaps.
template <class Visit>
void for_each_stride(ssize_t dimensions, ssize_t stride, const ssize_t* shape, bool is_row_major, Visit visit) {
  for (ssize_t step = 0; step < dimensions; step++) {
    ssize_t dimension = is_row_major ? dimensions - 1 - step : step;
    visit(dimension, stride);
    stride *= shape[dimension];
  }
}

bool has_no_gaps(const rb_memory_view_t* view, bool is_row_major) {
  bool agrees = true;
  for_each_stride(view->strides ? view->ndim : 0, view->item_size, view->shape, is_row_major,
                  [&](ssize_t dimension, ssize_t stride) { agrees &= view->strides[dimension] == stride; });
  return agrees;
}

}  // namespace

bool rb_memory_view_register(VALUE klass, const rb_memory_view_entry_t* entry) {
  if (entry_of(as_module(klass))) {
    rb_warn("Duplicated registration of memory view to %s", rb_class2name(klass));
    return false;
  }
  set_ivar(klass.as_cell(), "memory_view_entry"_sym, Value::fixnum(reinterpret_cast<intptr_t>(entry)));
  return true;
}

bool rb_memory_view_init_as_byte_array(rb_memory_view_t* view, VALUE object, void* data, ssize_t size, bool readonly) {
  *view = {.obj = object, .data = data, .byte_size = size, .readonly = readonly, .item_size = 1, .ndim = 1};
  return true;
}

void rb_memory_view_fill_contiguous_strides(ssize_t dimensions, ssize_t item_size, const ssize_t* shape,
                                            bool is_row_major, ssize_t* strides) {
  for_each_stride(dimensions, item_size, shape, is_row_major,
                  [&](ssize_t dimension, ssize_t stride) { strides[dimension] = stride; });
}

bool rb_memory_view_available_p(VALUE object) { return lender_of(object) != nullptr; }

bool rb_memory_view_get(VALUE object, rb_memory_view_t* view, int flags) {
  const rb_memory_view_entry_t* entry = lender_of(object);
  if (!entry || !entry->get_func(object, view, flags)) return false;
  view->_memory_view_entry = entry;
  count_loan(view->obj, 1);
  return true;
}

bool rb_memory_view_release(rb_memory_view_t* view) {
  const rb_memory_view_entry_t* entry = view->_memory_view_entry;
  if (!entry || (entry->release_func && !entry->release_func(view->obj, view))) return false;
  count_loan(std::exchange(view->obj, nil), -1);
  free(const_cast<Component*>(std::exchange(view->item_desc.components, nullptr)));
  return true;
}

bool rb_memory_view_is_row_major_contiguous(const rb_memory_view_t* view) { return has_no_gaps(view, true); }
bool rb_memory_view_is_column_major_contiguous(const rb_memory_view_t* view) { return has_no_gaps(view, false); }

void* rb_memory_view_get_item_pointer(rb_memory_view_t* view, const ssize_t* indices) {
  auto* item = static_cast<char*>(view->data);
  if (view->ndim == 1) return item + indices[0] * (view->strides ? view->strides[0] : view->item_size);
  for_each_stride(view->ndim, view->item_size, view->shape, true, [&](ssize_t dimension, ssize_t stride) {
    item += indices[dimension] * (view->strides ? view->strides[dimension] : stride);
    if (view->strides && view->sub_offsets) item += view->sub_offsets[dimension];
  });
  return item;
}

VALUE rb_memory_view_get_item(rb_memory_view_t* view, const ssize_t* indices) {
  const auto* item = static_cast<const uint8_t*>(rb_memory_view_get_item_pointer(view, indices));
  if (!view->format) return Value::fixnum(*item);
  rb_memory_view_prepare_item_desc(view);
  return rb_memory_view_extract_item_members(item, view->item_desc.components, view->item_desc.length);
}

ssize_t rb_memory_view_parse_item_format(const char* format, Component** components, size_t* count,
                                         const char** mistake) {
  if (!format) return 1;
  auto* found = static_cast<Component*>(ruby_xmalloc2(strlen(format) + 1, sizeof(Component)));
  bool aligns = *format == '|';
  size_t size = 0;
  size_t widest = 1;
  size_t found_count = 0;
  for (const char* at = format + aligns; *(at += strspn(at, " \t\n\v\f\r")) != '\0';) {
    const char* start = at;
    Component component = take_component(at);
    if (component.size == 0) {
      if (mistake) *mistake = start;
      free(found);
      return -1;
    }
    if (aligns) widest = std::max(widest, component.size);
    component.offset = aligns ? aligned(size, component.size) : size;
    size = component.offset + component.size * component.repeat;
    if (component.format != 'x') found[found_count++] = component;
  }
  if (components && count) {
    *components = found;
    *count = found_count;
  } else {
    free(found);
  }
  return static_cast<ssize_t>(aligned(size, widest));
}

ssize_t rb_memory_view_item_size_from_format(const char* format, const char** mistake) {
  return rb_memory_view_parse_item_format(format, nullptr, nullptr, mistake);
}

void rb_memory_view_prepare_item_desc(rb_memory_view_t* view) {
  if (view->item_desc.components) return;
  Component* components = nullptr;
  const char* mistake = nullptr;
  if (rb_memory_view_parse_item_format(view->format, &components, &view->item_desc.length, &mistake) < 0) {
    fail(classes.runtime_error, "Unable to parse item format at ", mistake - view->format, " in \"", view->format,
         "\"");
  }
  view->item_desc.components = components;
}

VALUE rb_memory_view_extract_item_members(const void* item, const Component* components, size_t count) {
  if (!item || !components || count == 0) return nil;
  Array* members = new_array();
  for (const Component& component : std::span(components, count)) {
    const char* bytes = static_cast<const char*>(item) + component.offset;
    for (size_t index = 0; index < component.repeat; index++)
      members->push(read_member(bytes + index * component.size, component));
  }
  return members;
}
