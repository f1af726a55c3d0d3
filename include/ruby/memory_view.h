/* Arrays of numbers that one extension lends to another. */
#pragma once
#define RUBY_MEMORY_VIEW_H 1

#include "ruby/ruby.h"

SHINKU_API_BEGIN

enum ruby_memory_view_flags {
  RUBY_MEMORY_VIEW_SIMPLE = 0x00,
  RUBY_MEMORY_VIEW_WRITABLE = 0x01,
  RUBY_MEMORY_VIEW_FORMAT = 0x02,
  RUBY_MEMORY_VIEW_MULTI_DIMENSIONAL = 0x04,
  RUBY_MEMORY_VIEW_STRIDES = 0x0c,
  RUBY_MEMORY_VIEW_ROW_MAJOR = 0x1c,
  RUBY_MEMORY_VIEW_COLUMN_MAJOR = 0x2c,
  RUBY_MEMORY_VIEW_ANY_CONTIGUOUS = 0x3c,
  RUBY_MEMORY_VIEW_INDIRECT = 0x4c
};

/* One directive of an item's format, which is written as for Array#pack. A leading | aligns them as C does. */
typedef struct {
  char format;
  bool native_size_p;
  bool little_endian_p;
  size_t offset;
  size_t size;
  size_t repeat;
} rb_memory_view_item_component_t;

typedef struct {
  VALUE obj;
  void* data;
  ssize_t byte_size;
  bool readonly;
  const char* format; /* Null for bytes. */
  ssize_t item_size;
  struct {
    const rb_memory_view_item_component_t* components;
    size_t length;
  } item_desc;
  ssize_t ndim;
  const ssize_t* shape;
  const ssize_t* strides;
  const ssize_t* sub_offsets;
  void* private_data;
  const struct rb_memory_view_entry* _memory_view_entry;
} rb_memory_view_t;

typedef bool (*rb_memory_view_get_func_t)(VALUE object, rb_memory_view_t* view, int flags);
typedef bool (*rb_memory_view_release_func_t)(VALUE object, rb_memory_view_t* view);
typedef bool (*rb_memory_view_available_p_func_t)(VALUE object);
typedef struct rb_memory_view_entry {
  rb_memory_view_get_func_t get_func;
  rb_memory_view_release_func_t release_func;
  rb_memory_view_available_p_func_t available_p_func;
} rb_memory_view_entry_t;

/* For the lender. */
bool rb_memory_view_register(VALUE klass, const rb_memory_view_entry_t* entry);
bool rb_memory_view_init_as_byte_array(rb_memory_view_t* view, VALUE object, void* data, ssize_t size, bool readonly);
void rb_memory_view_fill_contiguous_strides(ssize_t dimensions, ssize_t item_size, const ssize_t* shape,
                                            bool is_row_major, ssize_t* strides);

/* For the borrower. The object stays alive until its view is released. */
bool rb_memory_view_available_p(VALUE object);
bool rb_memory_view_get(VALUE object, rb_memory_view_t* view, int flags);
bool rb_memory_view_release(rb_memory_view_t* view);
bool rb_memory_view_is_row_major_contiguous(const rb_memory_view_t* view);
bool rb_memory_view_is_column_major_contiguous(const rb_memory_view_t* view);
SHINKU_INLINE bool rb_memory_view_is_contiguous(const rb_memory_view_t* view) {
  return rb_memory_view_is_row_major_contiguous(view) || rb_memory_view_is_column_major_contiguous(view);
}
void* rb_memory_view_get_item_pointer(rb_memory_view_t* view, const ssize_t* indices);
VALUE rb_memory_view_get_item(rb_memory_view_t* view, const ssize_t* indices);

/* The first two give the size of an item, or else -1 and the place of the mistake. */
ssize_t rb_memory_view_parse_item_format(const char* format, rb_memory_view_item_component_t** components,
                                         size_t* count, const char** mistake);
ssize_t rb_memory_view_item_size_from_format(const char* format, const char** mistake);
void rb_memory_view_prepare_item_desc(rb_memory_view_t* view);
VALUE rb_memory_view_extract_item_members(const void* item, const rb_memory_view_item_component_t* components,
                                          size_t count);

SHINKU_API_END
