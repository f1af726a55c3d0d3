#include "core/exception/backtrace.h"

#include <algorithm>

#include "core/method/method_object.h"
#include "core/module/names.h"
#include "heap/world.h"
#include "loader/pipeline.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/errors/method_label.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/fiber.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

Module* location_class;

struct Location : Native<Location> {
  static constexpr Guard guard = Guard::none;
  Field<Function*> function;  // Null for a core method.
  Field<Method*> method;
  Field<Function*> place;  // The user code that it appears at. Null if none called it.
  Value pc;

  [[nodiscard]] TraceEntry entry() const { return {function, method, pc}; }
  [[nodiscard]] TraceEntry place_entry() const { return {place, nullptr, pc}; }
  void trace(Tracer& tracer) {
    tracer.visit(function);
    tracer.visit(method);
    tracer.visit(place);
  }
};

// The method, class body or file that a block or eval is written in, and how many blocks deep.
struct Home {
  Function* function;
  int depth = 0;
};

// The code whose variables a block or an eval sees. Null for anything else.
Function* enclosing_scope(Function* function) {
  const FunctionImage* image = function->image;
  if (image->kind == FunctionKind::block) return function->unit->function(image->parent);
  return image->kind == FunctionKind::eval ? function->unit->evaluated_in.get() : nullptr;
}

Home home_of(Function* function) {
  Home home{function};
  while (Function* outer = enclosing_scope(home.function)) {
    home = {outer, home.depth + (home.function->image->kind == FunctionKind::block ? 1 : 0)};
  }
  return home;
}

String* base_label(Function* function, Method* method) {
  if (!function) return format_message({shown_original_name(method)});
  function = home_of(function).function;
  switch (function->image->kind) {
    case FunctionKind::method: return format_message({function->name()});
    case FunctionKind::class_body: return format_message({"<class:", function->name(), ">"});
    case FunctionKind::module_body: return format_message({"<module:", function->name(), ">"});
    case FunctionKind::singleton_class_body: return new_string("singleton class");
    case FunctionKind::top:
      return new_string(function->unit->has(Unit::main_script_flag) ? "<main>" : "<top (required)>");
    default: return new_string("<main>");
  }
}

Value path_of(Function* place) {
  if (place) return place->unit->path.get();
  Value program = read_global(global_named("$0"_sym));
  return program.is<String>() ? program : new_string("shinku");
}

int32_t line_of(const TraceEntry& place) {
  if (!place.function) return 0;
  const FunctionImage* image = place.function->image;
  return place.pc.is_nil() ? image->start.line : image->line_at(place.pc.as_fixnum());
}

Value describe(const TraceEntry& entry, const TraceEntry& place) {
  String* label = frame_label(entry.function, entry.method);
  int32_t line = line_of(place);
  if (line == 0) return format_message({path_of(place.function), ":in '", label, "'"});
  return format_message({path_of(place.function), ":", line, ":in '", label, "'"});
}

Value new_location(const TraceEntry& entry, const TraceEntry& place) {
  auto* location = Location::create(location_class);
  location->function.set(location, entry.function);
  location->method.set(location, entry.method);
  location->place.set(location, place.function);
  location->pc = place.pc;
  return location;
}

Array* format_entries(std::span<TraceEntry> entries, size_t start, size_t count, BacktraceForm form) {
  Array* result = new_array(count);
  for (size_t index = start, place = start; index < start + count; index++) {
    for (place = std::max(place, index); place < entries.size() && !entries[place].function;) place++;
    TraceEntry shown_at = place < entries.size() ? entries[place] : TraceEntry{};
    result->push((form == BacktraceForm::strings ? describe : new_location)(entries[index], shown_at));
  }
  return result;
}

Trace* trace_of(const Fiber* fiber, size_t limit) {
  if (!fiber || fiber == current.fiber) return capture_trace(nullptr, limit);
  run_alone();

  heap::StoppedWorld stopped;
  StackPosition position{};
  if (fiber->state == Fiber::State::suspended) position = fiber->position;
  if (fiber->state == Fiber::State::running) position = position_of_thread(fiber->thread);
  return capture_trace(&position, limit);
}

Value select_range(const Fiber* fiber, BacktraceForm form, Value range, size_t skipped) {
  auto entries = trace_of(fiber, SIZE_MAX)->entries();
  skipped = std::min(skipped, entries.size());
  return call(format_entries(entries, skipped, entries.size() - skipped, form), "[]"_sym, range);
}

template <BacktraceForm Form>
Value caller(Value, Rest arguments) {
  return select_backtrace(nullptr, Form, arguments, 1, 1);
}

template <BacktraceForm Form>
Value cached_backtrace(Value exception, Symbol name) {
  Value cached = get_ivar(exception, name);
  Value trace = get_ivar(exception, "trace"_sym);
  if (!cached.is_undefined()) return cached;
  if (trace.is_undefined()) return Value::nil();
  Array* formatted = format_trace(trace.as<Trace>(), Form);
  set_ivar(exception.as_cell(), name, formatted);
  return formatted;
}

Value backtrace(Value self) { return cached_backtrace<BacktraceForm::strings>(self, "backtrace"_sym); }

// Those of the code that raised it.
Value local_variables(Value self) {
  Array* names = new_array();
  Value trace = get_ivar(self, "trace"_sym);
  if (trace.is_undefined()) return names;
  auto entries = trace.as<Trace>()->entries();
  auto found = std::ranges::find_if(entries, &TraceEntry::function);
  for (Function* scope = found == entries.end() ? nullptr : found->function; scope; scope = enclosing_scope(scope)) {
    for (const LocalImage& local : scope->image->locals) {
      Value name = scope->unit->symbol(local.name);
      bool is_new = std::ranges::count(names->elements(), name) == 0;
      if (is_new && kind_of_name(name.as_symbol()) == NameKind::local) names->push(name);
    }
  }
  return names;
}

Value location_to_s(Location* self) { return describe(self->entry(), self->place_entry()); }

Value source_spot(Location* location, String* source, Value wants_arguments) {
  if (!location->place) return Value::nil();
  uint32_t pc = location->pc.is_nil() ? no_index : location->pc.as_fixnum();
  return find_spot(location->place, pc, source, wants_arguments.is_truthy());
}

Value set_backtrace(Value self, Value backtrace) {
  TRY(check_mutable(self));
  Value lines = backtrace.is<String>() ? array_of(backtrace) : backtrace;
  Values elements = lines.is<Array>() ? lines.as<Array>()->elements() : Values();
  if (!elements.empty() && std::ranges::all_of(elements, &Value::is<Location>)) {
    set_ivar(self.as_cell(), "backtrace_locations"_sym, backtrace);
    lines = new_array(elements.size());
    for (Value location : elements) lines.as<Array>()->push(location_to_s(location.as<Location>()));
  } else if (!lines.is_nil() && !(lines.is<Array>() && std::ranges::all_of(elements, &Value::is<String>))) {
    return raise(classes.type_error, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location");
  }
  set_ivar(self.as_cell(), "backtrace"_sym, lines);
  return lines;
}

}  // namespace

String* frame_label(Function* function, Method* method) {
  String* label = base_label(function, method);
  if (!function) return qualified_label(label, method->defined_in);
  auto [home, depth] = home_of(function);
  if (method && method->kind == MethodKind::ruby && method->function() == home)
    label = qualified_label(label, method->defined_in);
  if (depth == 0) return label;
  return depth == 1 ? format_message({"block in ", label}) : format_message({"block (", depth, " levels) in ", label});
}

Array* format_trace(Trace* trace, BacktraceForm form) {
  auto entries = trace->entries();
  return format_entries(entries, 0, entries.size(), form);
}

Value select_backtrace(const Fiber* fiber, BacktraceForm form, Values arguments, size_t default_start, size_t skipped) {
  if (arguments.size() > 2) return raise_arity(arguments.size(), 0, 2);
  bool has_length = arguments.size() == 2 && !arguments[1].is_nil();
  if (!arguments.empty() && !has_length && arguments[0].is<Range>())
    return select_range(fiber, form, arguments[0], skipped);
  int64_t level = arguments.empty() ? static_cast<int64_t>(default_start) : TRY(coerce_to_int(arguments[0]));
  int64_t length = has_length ? TRY(coerce_to_int(arguments[1])) : INT32_MAX;
  if (level < 0) return raise(classes.argument_error, "negative level (", level, ")");
  if (length < 0) return raise(classes.argument_error, "negative size (", length, ")");
  if (length == 0) return new_array();
  size_t start = std::min<size_t>(level, INT32_MAX) + skipped;
  auto entries = trace_of(fiber, start + length)->entries();
  if (start > entries.size()) return Value::nil();
  return format_entries(entries, start, std::min<size_t>(length, entries.size() - start), form);
}

BUILTINS {
  using enum BacktraceForm;
  define_module_function(classes.kernel, "caller", caller<strings>);
  define_module_function(classes.kernel, "caller_locations", caller<locations>);
  define_primitive(
      "caller_locations", +[](Value start, Value length) {
        const Value arguments[] = {start, length};
        return select_backtrace(nullptr, locations, arguments, 0, 0);
      });

  define_method(classes.exception, "backtrace", backtrace);
  define_primitive("backtrace_of", backtrace);
  define_method(
      classes.exception, "backtrace_locations",
      +[](Value self) { return cached_backtrace<locations>(self, "backtrace_locations"_sym); });
  define_method(classes.exception, "set_backtrace", set_backtrace);
  define_method(classes.name_error, "local_variables", local_variables);

  add_root(&location_class);
  location_class = define_class(define_class(classes.thread, "Backtrace", classes.object), "Location", classes.object);
  set_allocator(location_class, nullptr);
  install_method(singleton_class_of_cell(location_class), new_marker_method("new"_sym, MethodKind::undefined));
  define_method(
      location_class, "lineno", +[](Location* self) { return Value::fixnum(line_of(self->place_entry())); });
  define_method(
      location_class, "path", +[](Location* self) { return path_of(self->place); });
  define_method(
      location_class, "absolute_path",
      +[](Location* self) { return Value::cell_or_nil(self->place ? self->place->unit->real_path.get() : nullptr); });
  define_method(
      location_class, "label", +[](Location* self) -> Value { return frame_label(self->function, self->method); });
  define_method(
      location_class, "base_label", +[](Location* self) -> Value { return base_label(self->function, self->method); });
  define_primitive("source_spot", source_spot);
  define_method(location_class, "to_s", location_to_s);
  define_method(
      location_class, "inspect", +[](Location* self) -> Value { return TRY(inspect(location_to_s(self))); });
}

}  // namespace shinku
