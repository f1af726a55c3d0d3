/* Ruby objects that wrap a C structure. */
#pragma once

#include "ruby/api/layout.h"

SHINKU_API_BEGIN

#ifndef RUBY_UNTYPED_DATA_WARNING
#define RUBY_UNTYPED_DATA_WARNING 1
#endif

typedef void (*RUBY_DATA_FUNC)(void* data);
#define RUBY_DEFAULT_FREE ((RUBY_DATA_FUNC)-1)
#define RUBY_NEVER_FREE ((RUBY_DATA_FUNC)0)
#define RUBY_TYPED_DEFAULT_FREE RUBY_DEFAULT_FREE
#define RUBY_TYPED_NEVER_FREE RUBY_NEVER_FREE

#define RUBY_TYPED_FREE_IMMEDIATELY 0x01
#define RUBY_TYPED_EMBEDDABLE 0x02
#define RUBY_TYPED_WB_PROTECTED 0x20
#define RUBY_TYPED_FROZEN_SHAREABLE 0x100
/* dmark is then a list of offsets, from RUBY_REFERENCES. */
#define RUBY_TYPED_DECL_MARKING 0x4000
#define RUBY_REF_EDGE(type, member) offsetof(type, member)
#define RUBY_REF_END SIZE_MAX
#define RUBY_REFERENCES(name) static const size_t name[]
#define RUBY_REFERENCES_START(name) RUBY_REFERENCES(name) = {
#define RUBY_REFERENCES_END \
  RUBY_REF_END,             \
  }                         \
  ;
#define RUBY_REFS_LIST_PTR(offsets) ((RUBY_DATA_FUNC)(uintptr_t)(offsets))

typedef struct rb_data_type_struct rb_data_type_t;
struct rb_data_type_struct {
  const char* wrap_struct_name;
  struct {
    RUBY_DATA_FUNC dmark;
    RUBY_DATA_FUNC dfree;
    size_t (*dsize)(const void* data);
    RUBY_DATA_FUNC dcompact;
    void* reserved[1];
  } function;
  const rb_data_type_t* parent;
  void* data;
  unsigned long flags;
};

struct RData {
  struct RBasic basic;
  RUBY_DATA_FUNC dmark;
  RUBY_DATA_FUNC dfree;
  void* data;
};

#define RUBY_TYPED_FL_IS_TYPED_DATA RUBY_FL_USERPRIV0
/* With this bit in `type`, the structure lies where `data` would. */
#define TYPED_DATA_EMBEDDED 1UL
#define TYPED_DATA_PTR_MASK (~TYPED_DATA_EMBEDDED)
struct RTypedData {
  struct RBasic basic;
  VALUE fields_obj;
  unsigned long type;
  void* data;
};

VALUE rb_data_object_wrap(VALUE klass, void* data, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree);
VALUE rb_data_object_zalloc(VALUE klass, size_t bytes, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree);
VALUE rb_data_typed_object_wrap(VALUE klass, void* data, const rb_data_type_t* type);
VALUE rb_data_typed_object_zalloc(VALUE klass, size_t bytes, const rb_data_type_t* type);
void* rb_check_typeddata(VALUE object, const rb_data_type_t* type);
int rb_typeddata_is_kind_of(VALUE object, const rb_data_type_t* type);
int rb_typeddata_inherited_p(const rb_data_type_t* type, const rb_data_type_t* ancestor);

SHINKU_API_END
