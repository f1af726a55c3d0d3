// Bindings, and evaluating source text in them.
#pragma once

#include "runtime/calls/frame.h"
#include "runtime/objects/object.h"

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
extern Binding* top_level_binding;

// A context for the top level of a file: self is main, and methods are private.
Context* new_top_level_context();

// With a null path it is named after the caller, as "(eval at file:line)".
Value evaluate(String* source, Binding* binding, String* path = nullptr, int32_t line = 1);
// For instance_eval and class_eval with a String: it sees the caller's variables, with this self and innermost scope.
Value evaluate_under(String* source, Value self, Cref* scope, String* path, int32_t line);

}  // namespace shinku
