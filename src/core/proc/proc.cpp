// Proc, and the Kernel methods that make one.
#include "core/binding/evaluate.h"
#include "core/gc/finalizers.h"
#include "core/method/method_object.h"
#include "core/module/copy.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Unwind raise_no_block() { return raise(classes.argument_error, "tried to create Proc object without a block"); }

static Value proc(Value, Block* block) { return block ? Value(proc_of(block)) : raise_no_block(); }

static Value lambda(Value, Block* block) {
  if (!block) return raise_no_block();
  if (block->is_lambda()) return proc_of(block);
  if (block->proc) return raise(classes.argument_error, "the lambda method requires a literal block");
  return new_proc(classes.proc, block, true);
}

static Value new_instance(Value self, CallArguments arguments, Block* block) {
  if (!block) return raise_no_block();
  Proc* result = proc_of(block);
  if (class_of(result) != self.as<Module>()) result = new_proc(self.as<Module>(), block, block->is_lambda());
  TRY(send(result, "initialize"_sym, arguments, block));
  return result;
}

static Result<Proc*> copy_proc(Proc* original) {
  Proc* copy = new_proc(class_of(original), original->block, original->block->is_lambda());
  copy_ivars(original, copy);
  if (original->has_mark(Cell::shareable_mark)) mark_shareable(copy);
  TRY(copy_finalizers(original, copy));
  return copy;
}

static Value duplicate(Proc* self) {
  Proc* copy = TRY(copy_proc(self));
  TRY(call(copy, "initialize_dup"_sym, self));
  return copy;
}

static Value clone(Proc* self) {
  Proc* copy = TRY(copy_proc(self));
  copy_singleton_class(self, copy);
  TRY(call(copy, "initialize_clone"_sym, self));
  if (self->is_frozen()) copy->freeze();
  return copy;
}

static Value equals(Proc* self, Value value) {
  auto* other = value.try_as<Proc>();
  if (!other || class_of(self) != class_of(other)) return Value::boolean(false);
  const Block* left = self->block;
  const Block* right = other->block;
  return Value::boolean(left->code == right->code && left->env == right->env && left->self == right->self &&
                        left->is_lambda() == right->is_lambda());
}

static Value hash(Proc* self) {
  const Block* block = self->block;
  return hash_to_value(
      hash_combine(hash_combine(Value(block->code).bits(), Value(block->env).bits()), block->self.bits()));
}

static Value parameters(Proc* self, Keywords keywords) {
  Value as_lambda;
  TRY(take_keywords(keywords, {"lambda"_sym}, &as_lambda));
  bool is_default = as_lambda.is_undefined() || as_lambda.is_nil();
  return parameters_of(self->block, is_default ? self->block->is_lambda() : as_lambda.is_truthy());
}

static Value to_s(Proc* self) {
  const Block* block = self->block;
  String* text = default_to_s(self);
  text->resize(text->size() - 1);
  std::string_view address = text->bytes().substr(text->bytes().rfind(':'));
  text = format_message({"#<", TRY(stringify(class_of(self))), address});
  if (Symbol name = symbol_of_block(block)) {
    text = format_message({text, "(&", TRY(inspect(name)), ")"});
  } else if (auto* location = source_location_of(block).try_as<Array>(); location && !method_of_block(block)) {
    text = format_message({text, " ", location->at(0), ":", location->at(1)});
  }
  text = format_message({text, block->is_lambda() ? " (lambda)" : "", ">"});
  if (text->is_ascii()) text->set_encoding(EncodingId::binary);
  return text;
}

static Value binding(Proc* self) {
  const Block* block = self->block;
  Function* function = block->function();
  MethodObject* object = method_of_block(block);
  if (object) function = object->method->function();
  if (!function || function->is_core()) return raise(classes.argument_error, "Can't create Binding from C level Proc");
  if (self->has_mark(Cell::shareable_mark))
    return raise(classes.argument_error, "Can't create Binding from isolated Proc");
  int32_t line = function->image->start.line;
  if (object && object->method->kind == MethodKind::ruby) {
    return new_binding(nullptr, object->receiver, object->method, function, line);
  }
  if (object) block = object->method->payload->as<Block>();
  return new_binding(block->env, object ? object->receiver : block->self, block->context,
                     function->unit->function(function->image->parent), line);
}

static Value ruby2_keywords(Mutable<Proc> self) {
  Function* function = self->block->function();
  const char* obstacle = nullptr;
  if (method_of_block(self->block)) {
    obstacle = "proc created from method";
  } else if (!function || function->is_core()) {
    obstacle = "proc not defined in Ruby";
  } else if (!pass_keywords_through(function)) {
    obstacle = "proc accepts keywords or post arguments or proc does not accept argument splat";
  }
  if (obstacle) TRY(warn(WarningLevel::always, {"Skipping set of ruby2_keywords flag for proc (", obstacle, ")"}));
  return self.value();
}

BUILTINS {
  Module* klass = classes.proc;
  set_allocator(klass, nullptr);
  define_module_function(classes.kernel, "proc", proc);
  define_module_function(classes.kernel, "lambda", lambda);
  define_singleton_method(klass, "new", new_instance);
  for (const char* name : {"call", "[]", "===", "yield"}) define_method(klass, name, call_proc, {Intrinsic::call_proc});
  define_method(
      klass, "to_proc", +[](Value self) { return self; });
  define_method(
      klass, "lambda?", +[](Proc* self) { return Value::boolean(self->block->is_lambda()); });
  define_method(
      klass, "arity", +[](Proc* self) { return Value::fixnum(arity_of(self->block)); });
  define_method(klass, "parameters", parameters);
  define_method(
      klass, "source_location", +[](Proc* self) { return source_location_of(self->block); });
  define_method(klass, "binding", binding);
  define_method(klass, "dup", duplicate);
  define_method(klass, "clone", clone);
  for (const char* name : {"==", "eql?"}) define_method(klass, name, equals);
  define_method(klass, "hash", hash);
  for (const char* name : {"to_s", "inspect"}) define_method(klass, name, to_s);
  define_method(klass, "ruby2_keywords", ruby2_keywords);
}

}  // namespace shinku
