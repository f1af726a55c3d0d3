// Method and UnboundMethod objects, and what they and Procs say of their code.
#pragma once

#include "runtime/calls/block.h"
#include "runtime/modules/method.h"

namespace shinku {

struct MethodObject : Native<MethodObject> {
  static constexpr Guard guard = Guard::none;
  Field<Method*> method;
  Field<Value> receiver;  // undefined if it is unbound.
  Field<Module*> origin;  // Where the lookup started.
  bool was_looked_up;     // Rather than made by bind or unbind.

  void trace(Tracer& tracer);
};

// The Method object behind a block from Method#to_proc, or null.
MethodObject* method_of_block(const Block* block);
// Whether two methods are one definition, as aliases are.
bool have_same_body(const Method* left, const Method* right);

// The core library's code looks like C here.
int arity_of(const Method* method);
int arity_of(const Block* block);
// As original_name, backtraces and TracePoint show it.
Symbol shown_original_name(const Method* method);
// Null unless it is a core method whose parameters have names.
Array* keyword_signature_of(const Method* method);
Array* parameters_of(const Method* method);
Array* parameters_of(const Block* block, bool as_lambda);
Value source_location_of(const Method* method);
Value source_location_of(const Block* block);
void set_attribute_location(Method* method, String* path, int32_t line);

// For ruby2_keywords. False if its parameters do not allow that.
bool pass_keywords_through(Function* function);

}  // namespace shinku
