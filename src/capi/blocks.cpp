// Blocks, Procs and Enumerators.
#include "capi/frame.h"
#include "core/method/method_object.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/array.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

VALUE call_from_c(Block* block, Values values, int keywords = RB_NO_KEYWORDS, Block* passed = nullptr) {
  ArgumentSlots slots;
  CallArguments arguments = slots.fill(values, keywords);
  return run_ruby([&] { return call_block(block, arguments, passed); });
}

Block* given_block() {
  rb_need_block();
  return invocation().block;
}

Block* block_of(Value proc) {
  if (!proc.is<Proc>()) propagate(raise_wrong_type(proc, "proc"));
  return proc.as<Proc>()->block;
}

VALUE run_block_function(Callback& callback, Values arguments, Block* block) {
  auto function = reinterpret_cast<rb_block_call_func_t>(callback.function);
  return function(arguments.empty() ? nil : arguments[0], callback.data, static_cast<int>(arguments.size()),
                  static_cast<const VALUE*>(arguments.data()), proc_or_nil(block));
}

// Its data is the receiver, the arguments and the Enumerator.
VALUE run_size_function(Callback& callback, Values, Block*) {
  Array* parts = callback.data.as<Array>();
  return reinterpret_cast<rb_enumerator_size_func*>(callback.function)(parts->at(0), parts->at(1), parts->at(2));
}

Value run_unless_recursive(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE other, VALUE data) {
  RecursionGuard guard(rb_frame_this_func(), object, other);
  return guarded([&] { return body(object, data, guard.is_recursive()); });
}

// Only the outermost of these calls has a guard that holds_cycle. Recursion unwinds to there.
Value run_unless_outer_recursive(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE other, VALUE data) {
  RecursionGuard guard(rb_frame_this_func(), object, other);
  RecursionGuard* outermost = guard.outer;
  while (outermost && !(outermost->holds_cycle && outermost->name == guard.name)) outermost = outermost->outer;
  guard.holds_cycle = !outermost;
  Value tag = Value::fixnum(reinterpret_cast<intptr_t>(outermost ? outermost : &guard));
  if (outermost && guard.is_recursive()) return unwind(UnwindKind::throw_tag, nil, tag);
  Value result = guarded([&] { return body(object, data, guard.is_recursive()); });
  bool has_recursed = !outermost && result.is_unwind() && current.unwinding.target == tag;
  return has_recursed ? guarded([&] { return body(object, data, true); }) : result;
}

}  // namespace

int rb_block_given_p() { return invocation().block != nullptr; }

void rb_need_block() {
  if (!invocation().block) propagate(raise_local_jump("no block given (yield)", "noreason"_sym, nil));
}

VALUE rb_block_proc() {
  if (!invocation().block) fail(classes.argument_error, "tried to create Proc object without a block");
  return proc_of(invocation().block);
}

VALUE rb_block_lambda() {
  Block* block = invocation().block;
  return !block || block->proc ? rb_block_proc() : new_proc(classes.proc, block, true);
}

VALUE rb_yield(VALUE value) { return rb_yield_values2(value.is_undefined() ? 0 : 1, &value); }
VALUE rb_yield_values2(int argc, const VALUE* argv) { return call_from_c(given_block(), values_of(argc, argv)); }
VALUE rb_yield_values_kw(int argc, const VALUE* argv, int keywords) {
  return call_from_c(given_block(), values_of(argc, argv), keywords);
}

VALUE rb_yield_values(int count, ...) {
  auto* values = static_cast<VALUE*>(alloca(count * sizeof(VALUE)));
  va_list arguments;
  va_start(arguments, count);
  for (int index = 0; index < count; index++) values[index] = va_arg(arguments, VALUE);
  va_end(arguments);
  return rb_yield_values2(count, values);
}

VALUE rb_yield_splat_kw(VALUE values, int keywords) {
  Array* array = ok(try_coerce_to_array(values));
  if (!array) fail(classes.argument_error, "not an array");
  return call_from_c(given_block(), array->elements(), keywords);
}
VALUE rb_yield_splat(VALUE values) { return rb_yield_splat_kw(values, RB_NO_KEYWORDS); }

VALUE rb_yield_block(VALUE, VALUE, int argc, const VALUE* argv, VALUE blockarg) {
  return call_from_c(given_block(), values_of(argc, argv), RB_PASS_CALLED_KEYWORDS, ok(to_block(blockarg)));
}

VALUE rb_proc_new(rb_block_call_func_t body, VALUE data) {
  return new_callback(run_block_function, reinterpret_cast<void*>(body), data);
}
int rb_proc_arity(VALUE proc) { return arity_of(block_of(proc)); }
VALUE rb_proc_lambda_p(VALUE proc) { return boolean(block_of(proc)->is_lambda()); }
VALUE rb_proc_call_kw(VALUE proc, VALUE arguments, int keywords) {
  return call_from_c(block_of(proc), as_array(arguments)->elements(), keywords);
}
VALUE rb_proc_call(VALUE proc, VALUE arguments) { return rb_proc_call_kw(proc, arguments, RB_NO_KEYWORDS); }
VALUE rb_proc_call_with_block_kw(VALUE proc, int argc, const VALUE* argv, VALUE block, int keywords) {
  return call_from_c(block_of(proc), values_of(argc, argv), keywords, ok(to_block(block)));
}
VALUE rb_proc_call_with_block(VALUE proc, int argc, const VALUE* argv, VALUE block) {
  return rb_proc_call_with_block_kw(proc, argc, argv, block, RB_NO_KEYWORDS);
}

VALUE rb_catch_obj(VALUE tag, rb_block_call_func_t body, VALUE data) {
  return call_core(classes.kernel, "catch", main_object, {tag}, block_of(rb_proc_new(body, data)));
}
VALUE rb_catch(const char* tag, rb_block_call_func_t body, VALUE data) {
  return rb_catch_obj(tag ? intern(tag) : allocate_object(classes.object), body, data);
}
void rb_throw_obj(VALUE tag, VALUE value) {
  call_core(classes.kernel, "throw", main_object, {tag, value});
  __builtin_unreachable();
}
void rb_throw(const char* tag, VALUE value) { rb_throw_obj(intern(tag), value); }

VALUE rb_exec_recursive(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE data) {
  return run_unless_recursive(body, object, nil, data);
}
VALUE rb_exec_recursive_paired(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE other, VALUE data) {
  return run_unless_recursive(body, object, other, data);
}
VALUE rb_exec_recursive_outer(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE data) {
  return run_unless_outer_recursive(body, object, nil, data);
}
VALUE rb_exec_recursive_paired_outer(VALUE (*body)(VALUE, VALUE, int), VALUE object, VALUE other, VALUE data) {
  return run_unless_outer_recursive(body, object, other, data);
}

VALUE rb_enum_values_pack(int argc, const VALUE* argv) {
  return argc > 1 ? rb_ary_new_from_values(argc, argv) : argc == 1 ? argv[0] : VALUE(nil);
}

VALUE rb_enumeratorize_with_size_kw(VALUE receiver, VALUE name, int argc, const VALUE* argv,
                                    rb_enumerator_size_func* size, int keywords) {
  Array* parts = array_of(receiver, new_array(values_of(argc, argv)));
  Block* sizer = size ? new_callback(run_size_function, reinterpret_cast<void*>(size), parts)->block.get() : nullptr;
  ArgumentSlots slots;
  CallArguments arguments = slots.fill(values_of(argc, argv), keywords).with_first(name);
  arguments.slots[0] = receiver;
  Method* create = find_primitive("enumerator"_sym);
  VALUE enumerator = create->entry(arguments.slots, arguments.info, create, sizer);
  parts->push(enumerator);
  return enumerator;
}
VALUE rb_enumeratorize_with_size(VALUE receiver, VALUE name, int argc, const VALUE* argv,
                                 rb_enumerator_size_func* size) {
  return rb_enumeratorize_with_size_kw(receiver, name, argc, argv, size, RB_PASS_CALLED_KEYWORDS);
}
VALUE rb_enumeratorize(VALUE receiver, VALUE name, int argc, const VALUE* argv) {
  return rb_enumeratorize_with_size(receiver, name, argc, argv, nullptr);
}
