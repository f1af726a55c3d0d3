// Compiling and running source text. The loader's primitives are defined with these:
//
//   run_file(path, real_path, wrap_module_or_nil)      reads the file and runs it, as load does
//   run_main_script(source, path, from_command_line, line_switches, first_line)
//                                                      runs in TOPLEVEL_BINDING. If the source has an __END__ line, it
//                                                      first calls Primitive.define_data(path, byte_offset,
//                                                      encoding_name)
//   check_main_script(the same, selector_or_nil)       only compiles, and returns the listing of that bytecode
//   set_frozen_string_literals(true_false_or_nil)      the default for what is compiled afterwards
#pragma once

#include "runtime/frame.h"
#include "runtime/object.h"

namespace shinku {

struct Binding : Native<Binding> {
  Field<Env*> env;  // The innermost. An eval that assigns a new variable adds one. Null if there is none yet.
  Field<Value> self;
  Field<Context*> context;
  Field<Function*> function;  // Where it was made, which gives an eval its label in backtraces.
  Field<String*> path;
  int32_t line;

  void trace(Tracer& tracer);
};
Binding* new_binding(Env* env, Value self, Context* context, Function* function, int32_t line);
Binding* binding_of(const FrameView& frame);

// A context for the top level of a file: self is main, and methods are private.
Context* new_top_level_context();

// With a null path it is named after the caller, as "(eval at file:line)".
Value evaluate(String* source, Binding* binding, String* path = nullptr, int32_t line = 1);
// For instance_eval and class_eval with a String: it sees the caller's variables, with this self and innermost scope.
Value evaluate_under(String* source, Value self, Cref* scope, String* path, int32_t line);

}  // namespace shinku
