// The interpreter as a whole: its start, its settings and its end. It always runs before any extension does.
#include <csignal>

#include "capi/frame.h"
#include "ruby/version.h"
#include "runtime/calls/builtin.h"

using namespace shinku;
using namespace shinku::capi;

// On CRuby too, these do nothing once it runs.
void ruby_sysinit(int* /*argc*/, char*** /*argv*/) {}
void ruby_init_stack(void* /*address*/) {}
int ruby_setup() { return 0; }
void ruby_init() {}
void ruby_init_loadpath() {}

void ruby_incpush(const char* folders) {
  if (folders) rb_ary_concat(rb_gv_get("$:"), rb_str_split(rb_filesystem_str_new_cstr(folders), ":"));
}
void ruby_set_script_name(VALUE name) { rb_gv_set("$0", name); }
void ruby_script(const char* name) {
  if (name) ruby_set_script_name(rb_external_str_new_cstr(name));
}
void ruby_set_argv(int argc, char** argv) {
  rb_ary_clear(rb_get_argv());
  for (char* argument : std::span(argv, argc))
    rb_ary_push(rb_get_argv(), rb_obj_freeze(rb_external_str_new_cstr(argument)));
}
void ruby_show_version() { rb_io_write(rb_stdout, rb_sprintf("%s\n", ruby_description)); }
void ruby_show_copyright() { rb_io_write(rb_stdout, rb_sprintf("%s\n", ruby_copyright)); }

// In words.
size_t ruby_stack_length(VALUE** top) {
  auto* here = static_cast<VALUE*>(__builtin_frame_address(0));
  if (top) *top = here;
  return std::bit_cast<VALUE*>(current.stack_base) - here;
}

// A node is a RubyVM::InstructionSequence.
void* rb_load_file_str(VALUE path) {
  VALUE node = call_method(rb_path2class("RubyVM::InstructionSequence"), "compile_file", {path});
  rb_gc_register_mark_object(node);
  return node.as_cell();
}
void* rb_load_file(const char* path) { return rb_load_file_str(rb_filesystem_str_new_cstr(path)); }
int ruby_executable_node(void* node, int* status) {
  if (std::bit_cast<Value>(node).is_cell()) return true;
  if (status) *status = std::bit_cast<Value>(node).is_true() ? EXIT_SUCCESS : EXIT_FAILURE;
  return false;
}
int ruby_exec_node(void* node) {
  int state;
  rb_protect([](VALUE code) { return rb_funcallv(code, "eval"_sym, 0, nullptr); }, as_word(node), &state);
  return state;
}
int ruby_run_node(void* node) {
  int status;
  if (ruby_executable_node(node, &status)) return ruby_cleanup(ruby_exec_node(node));
  ruby_cleanup(0);
  return status;
}

int ruby_cleanup(int state) {
  VALUE error = state == 0 ? VALUE(nil) : rb_errinfo();
  return static_cast<int>(run_ruby([&] { return call_primitive("shut_down"_sym, error); }).as_fixnum());
}
void ruby_finalize() { ruby_cleanup(0); }
void ruby_stop(int state) { exit(ruby_cleanup(state)); }
void ruby_sig_finalize() { signal(SIGINT, SIG_DFL); }
