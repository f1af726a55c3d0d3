// What ruby_vm.rb needs to know of Functions.
#include "core/binding/evaluate.h"
#include "core/exception/backtrace.h"
#include "core/method/method_object.h"
#include "core/ruby_vm/instruction_sequence.h"
#include "loader/coverage.h"
#include "loader/extension.h"
#include "loader/pipeline.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/constants.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

using Sequence = InstructionSequence;

Value compile(String* source, String* path, Value real_path, ToInt first_line, Value warns, Value freezes,
              Value locates) {
  CompileOptions options{.first_line = static_cast<int32_t>(first_line),
                         .encoding = source->encoding(),
                         .frozen_string_literals = freezes.is_nil() ? std::nullopt : std::optional(freezes.is_truthy()),
                         .locates_literals = locates.is_truthy(),
                         .coverage = coverage_options(false)};
  Unit* unit = TRY(compile_source(source, path, options, warns.is_truthy())).unit;
  unit->real_path.set(unit, real_path.try_as<String>());
  return instruction_sequence_of(unit->function(0));
}

Value run(Sequence* sequence, Value is_loaded) {
  Function* function = sequence->function;
  if (function->image->kind != FunctionKind::top)
    return raise(classes.type_error, "Not a toplevel InstructionSequence");
  if (!is_loaded.is_truthy()) return run_function(function, main_object, new_top_level_context());
  RunningAlone alone;
  TRY(fire_event({.kind = events::script_compiled, .value = Value::nil(), .compiled = function}));
  return run_function(function, main_object, new_top_level_context());
}

Value of(Value /*self*/, Value callable) {
  if (auto* method = callable.try_as<MethodObject>()) return instruction_sequence_of(method->method->function());
  return instruction_sequence_of(callable.is<Proc>() ? callable.as<Proc>()->block->function() : nullptr);
}

Value path(Sequence* self) { return self->function->unit->path.get(); }
Value absolute_path(Sequence* self) { return Value::cell_or_nil(self->function->unit->real_path); }
Value label(Sequence* self) { return frame_label(self->function, nullptr); }
Value source(Sequence* self) { return Value::cell_or_nil(self->function->unit->source); }
Value identity(Sequence* self) { return Value::fixnum(reinterpret_cast<intptr_t>(self->function.get())); }

Value kind(Sequence* self) {
  switch (self->function->image->kind) {
    case FunctionKind::top: return self->function->unit->has(Unit::main_script_flag) ? "main"_sym : "top"_sym;
    case FunctionKind::method: return "method"_sym;
    case FunctionKind::block: return "block"_sym;
    case FunctionKind::eval: return "eval"_sym;
    default: return "class"_sym;
  }
}

Value location(Sequence* self) {
  const FunctionImage& image = *self->function->image;
  return array_of(Value::fixnum(image.start.line), Value::fixnum(image.start.column), Value::fixnum(image.end.line),
                  Value::fixnum(image.end.column));
}

Value parameters(Sequence* self) {
  Block block{{{.type = CellType::block}}, self->function};
  return parameters_of(&block, true);
}

Value locals(Sequence* self) {
  Array* names = new_array();
  for (const LocalImage& local : self->function->image->locals) names->push(self->function->unit->symbol(local.name));
  return names;
}

Value event_lines(Sequence* self) {
  Array* lines = new_array();
  for (const LineImage& entry : self->function->image->lines) {
    if ((entry.events & LineImage::line_event) != 0) lines->push(Value::fixnum(entry.line));
  }
  return lines;
}

Value children(Sequence* self) {
  Unit* unit = self->function->unit;
  Array* found = new_array();
  for (uint32_t index = 0; index < unit->image->functions.size(); index++) {
    if (unit->image->functions[index].parent == self->function->index)
      found->push(instruction_sequence_of(unit->function(index)));
  }
  return found;
}

Value keep_script_lines(Value /*self*/) { return Value::boolean(keeps_sources); }
Value set_keep_script_lines(Value /*self*/, Value keeps) {
  keeps_sources = keeps.is_truthy();
  return keeps;
}

Value counts(Value) {
  return array_of(new_integer(constant_statistics.invalidations), new_integer(constant_statistics.misses));
}

}  // namespace

EXTENSION("shinku/ruby_vm") {
  Module* machine = TRY(open_extension_class(classes.object, "RubyVM"));
  set_allocator(machine, nullptr);
  define_singleton_method(machine, "keep_script_lines", keep_script_lines);
  define_singleton_method(machine, "keep_script_lines=", set_keep_script_lines);
  Module* klass = TRY(open_extension_class(machine, "InstructionSequence"));
  set_allocator(klass, nullptr);
  define_singleton_method(klass, "of", of);
  define_method(klass, "path", path);
  define_method(klass, "absolute_path", absolute_path);
  define_method(klass, "label", label);
  define_primitive("compile_sequence", compile);
  define_primitive("run_sequence", run);
  define_primitive("sequence_source", source);
  define_primitive("sequence_identity", identity);
  define_primitive("sequence_kind", kind);
  define_primitive("sequence_location", location);
  define_primitive("sequence_parameters", parameters);
  define_primitive("sequence_locals", locals);
  define_primitive("sequence_event_lines", event_lines);
  define_primitive("sequence_children", children);
  define_primitive("constant_cache_counts", counts);
  made_once(instruction_sequence_class, [klass] { return klass; });
  return success;
}

}  // namespace shinku
