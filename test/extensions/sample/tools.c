// The parts of the API that parsers, profilers and event loops use.
#include <ruby.h>
#include <ruby/debug.h>
#include <ruby/io.h>
#include <ruby/io/buffer.h>
#include <ruby/memory_view.h>
#include <ruby/re.h>
#include <ruby/thread.h>
#include <sys/stat.h>

static VALUE standard_output(VALUE self) { return rb_stdout; }

static VALUE swallow(VALUE self) {
  int state;
  rb_protect(rb_yield, Qnil, &state);
  VALUE error = rb_errinfo();
  rb_set_errinfo(Qnil);
  return error;
}

static VALUE describe_nested(VALUE array, VALUE unused, int is_recursive) {
  if (is_recursive) return ID2SYM(rb_intern("cycle"));
  VALUE first = rb_ary_entry(array, 0);
  if (!RB_TYPE_P(first, T_ARRAY)) return first;
  return rb_ary_new_from_args(1, rb_exec_recursive_outer(describe_nested, first, Qnil));
}
static VALUE nesting(VALUE self, VALUE array) { return rb_exec_recursive_outer(describe_nested, array, Qnil); }

static OnigPosition search_all(OnigRegex pattern, VALUE text, OnigRegion* region, void* unused) {
  const OnigUChar* start = (const OnigUChar*)RSTRING_PTR(text);
  const OnigUChar* end = start + RSTRING_LEN(text);
  return onig_search(pattern, start, end, start, end, region, ONIG_OPTION_NONE);
}
static VALUE last_group(VALUE self, VALUE regexp, VALUE text) {
  OnigRegion region = {0};
  if (rb_reg_onig_match(regexp, text, search_all, NULL, &region) < 0) return Qnil;
  VALUE span = rb_assoc_new(LONG2NUM(region.beg[region.num_regs - 1]), LONG2NUM(region.end[region.num_regs - 1]));
  onig_region_free(&region, 0);
  return span;
}

static VALUE stamp_buffer(VALUE self, VALUE buffer) {
  void* bytes;
  size_t size;
  rb_io_buffer_get_bytes_for_writing(buffer, &bytes, &size);
  memset(bytes, '*', size);
  return buffer;
}
static VALUE lend_buffer(VALUE self) {
  char bytes[] = "abcd";
  VALUE buffer = rb_io_buffer_new(bytes, 4, RB_IO_BUFFER_EXTERNAL);
  rb_yield(buffer);
  rb_io_buffer_free(buffer);
  return rb_str_new_cstr(bytes);
}

static VALUE wait_for_input(VALUE self, VALUE io) {
  return INT2FIX(rb_wait_for_single_fd(rb_io_descriptor(io), RB_WAITFD_IN, NULL));
}

static void* double_number(void* number) { return (void*)((long)number * 2); }
static VALUE offload(VALUE self) {
  return LONG2NUM((long)rb_nogvl(double_number, (void*)21, NULL, NULL, RB_NOGVL_OFFLOAD_SAFE));
}

static void note_call(rb_event_flag_t event, VALUE names, VALUE self, ID name, VALUE owner) {
  rb_frame_method_id_and_class(&name, &owner);
  rb_ary_push(names, ID2SYM(name));
}
static VALUE calls_in(VALUE self) {
  VALUE names = rb_ary_new();
  rb_add_event_hook(note_call, RUBY_EVENT_CALL, names);
  rb_yield(Qnil);
  rb_remove_event_hook(note_call);
  return names;
}

static VALUE stack_labels(VALUE self) {
  VALUE frames[2];
  int lines[2];
  int count = rb_profile_frames(0, 2, frames, lines);
  VALUE labels = rb_ary_new();
  for (int index = 0; index < count; index++) {
    rb_ary_push(labels, rb_assoc_new(rb_profile_frame_full_label(frames[index]), INT2FIX(lines[index])));
  }
  return labels;
}

static VALUE top_frame;
static void note_top_frame(void* unused) {
  int line;
  rb_profile_frames(0, 1, &top_frame, &line);
}
static VALUE postpone(VALUE self) {
  rb_postponed_job_trigger(rb_postponed_job_preregister(0, note_top_frame, NULL));
  top_frame = Qnil;
  rb_thread_check_ints();
  return NIL_P(top_frame) ? Qnil : rb_profile_frame_full_label(top_frame);
}

static VALUE toggle_flag(VALUE self, VALUE box) {
  FL_TEST(box, FL_USER3) ? FL_UNSET(box, FL_USER3) : FL_SET(box, FL_USER3);
  return FL_TEST(box, FL_USER3) ? Qtrue : Qfalse;
}

// Its free function leaves the structure itself to Ruby.
struct pair {
  VALUE first;
  VALUE second;
};
RUBY_REFERENCES(pair_references) = {RUBY_REF_EDGE(struct pair, first), RUBY_REF_EDGE(struct pair, second),
                                    RUBY_REF_END};
static long freed_pairs;
static void free_pair(void* pair) { freed_pairs++; }
static size_t size_of_pair(const void* pair) { return 5000; }
static const rb_data_type_t pair_type = {
    "pair",
    {RUBY_REFS_LIST_PTR(pair_references), free_pair, size_of_pair},
    .flags = RUBY_TYPED_EMBEDDABLE | RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_DECL_MARKING};

static VALUE new_pair(VALUE self, VALUE klass, VALUE first, VALUE second) {
  struct pair* pair;
  VALUE object = TypedData_Make_Struct(klass, struct pair, &pair_type, pair);
  *pair = (struct pair){first, second};
  return object;
}
static VALUE open_pair(VALUE self, VALUE object) {
  struct pair* pair = rb_check_typeddata(object, &pair_type);
  return rb_ary_new_from_args(3, pair->first, pair->second, LONG2NUM(freed_pairs));
}

static VALUE read_item(VALUE self, VALUE format, VALUE bytes) {
  rb_memory_view_item_component_t* components;
  size_t count;
  const char* mistake;
  ssize_t size = rb_memory_view_item_size_from_format(StringValueCStr(format), &mistake);
  if (size < 0) return rb_str_new_cstr(mistake);
  // CRuby overruns its list of components for a format with spaces.
  if (NIL_P(bytes)) return rb_assoc_new(SSIZET2NUM(size), Qnil);
  rb_memory_view_parse_item_format(RSTRING_PTR(format), &components, &count, &mistake);
  VALUE members = rb_memory_view_extract_item_members(RSTRING_PTR(bytes), components, count);
  xfree(components);
  return rb_assoc_new(SSIZET2NUM(size), members);
}

static VALUE square(VALUE self, long index) { return LONG2NUM(index * index); }
static VALUE squares_at(int argc, VALUE* argv, VALUE self) { return rb_get_values_at(self, 4, argc, argv, square); }

static VALUE status_of(VALUE self, VALUE path) {
  struct stat facts;
  if (stat(StringValueCStr(path), &facts) != 0) rb_sys_fail_str(path);
  return rb_stat_new(&facts);
}

static VALUE fields_of(VALUE self, VALUE record) {
  VALUE fields = rb_ary_new();
  Check_Type(record, T_STRUCT);
  for (int index = 0; index < RSTRUCT_LEN(record); index++) rb_ary_push(fields, RSTRUCT_GET(record, index));
  return fields;
}

static VALUE error_info(VALUE self) { return rb_errinfo(); }

void define_older(VALUE sample);
void define_rarities(VALUE sample);

void define_tools(VALUE sample) {
  define_older(sample);
  define_rarities(sample);
#define DEFINE(name, arity) rb_define_singleton_method(sample, #name, name, arity)
  DEFINE(standard_output, 0);
  DEFINE(swallow, 0);
  DEFINE(nesting, 1);
  DEFINE(last_group, 2);
  DEFINE(stamp_buffer, 1);
  DEFINE(lend_buffer, 0);
  DEFINE(wait_for_input, 1);
  DEFINE(offload, 0);
  DEFINE(calls_in, 0);
  DEFINE(stack_labels, 0);
  DEFINE(postpone, 0);
  DEFINE(toggle_flag, 1);
  DEFINE(new_pair, 3);
  DEFINE(open_pair, 1);
  DEFINE(read_item, 2);
  DEFINE(error_info, 0);
  DEFINE(fields_of, 1);
  DEFINE(squares_at, -1);
  DEFINE(status_of, 1);
}
