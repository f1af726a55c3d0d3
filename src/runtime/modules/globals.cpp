// Global variables, and the Kernel methods that list and trace them.
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/errors/message_text.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

enum : uint8_t { hooked_flag = 1, running_traces_flag = 2 };

thread_local Symbol written_name;
Hash* globals;
Hash* traces;  // An Array of commands for each traced Global.

Hash* table(Hash*& root) { return made_once(root, new_runtime_table); }

Global* resolve(Global* global) { return global->alias ? global->alias : global; }

void stop_being_plain(Global* global) {
  if (global->is_valid()) global->fire();
}

Status run_traces(Global* global, Value value) {
  auto* commands = traces->find_identical(global).try_as<Array>();
  if (!commands || global->has(running_traces_flag)) return success;
  global->set_flag(running_traces_flag);
  Value result = call_primitive("run_variable_traces"_sym, commands, value);
  global->set_flag(running_traces_flag, false);
  TRY(result);
  return success;
}

// The Array that trace_var and untrace_var change. Without `create`, nil for a variable that was never mentioned.
Value variable_traces(ToSymbol name, Value create) {
  run_alone();
  if (!create.is_truthy() && table(globals)->find_identical(name.value).is_undefined()) return Value::nil();
  TRY(check_global_access(global_named(name)));
  Global* global = resolve(global_named(name));
  stop_being_plain(global);
  if (table(traces)->find_identical(global).is_undefined()) traces->store_identical(global, new_array());
  return traces->find_identical(global);
}

Value global_variables(Value) {
  TRY(check_global_table_access());
  Array* names = new_array();
  for (auto [name, global] : *table(globals)) names->push(name);
  names->append(TRY(call_primitive("group_variables"_sym)).as<Array>()->elements());
  return names;
}

}  // namespace

Global* global_named(Symbol name) {
  RuntimeLock lock;
  if (auto* global = table(globals)->find_identical(name).try_as<Global>()) return global;
  auto* global = heap::allocate<Global>(CellType::global, ractors_exist ? Global::fired : Global::valid);
  global->name = name;
  global->value.set(global, Value::undefined());
  globals->store_identical(name, global);
  return global;
}

void invalidate_all_globals() {
  for (Hash::Pair pair : *globals) stop_being_plain(pair.value.as<Global>());
}

Value read_global(Global* global) {
  global = resolve(global);
  if (global->getter) return global->getter(global);
  if (!global->setter) claim(global, Access::read);
  if (!global->value->is_undefined()) return global->value;
  if (!global->has(hooked_flag)) {
    TRY(warn(WarningLevel::verbose, {"global variable '", global->name, "' not initialized"}));
  }
  return Value::nil();
}

Status write_global(Global* global, Value value) {
  Symbol name = global->name;
  global = resolve(global);
  if (global->setter) {
    written_name = name;
    TRY(global->setter(global, value));
  } else if (global->has(hooked_flag)) {
    return raise_name_error(classes.name_error, Value::undefined(), name, {name, " is a read-only variable"});
  } else {
    claim(global, Access::write);
    global->value.set(global, value);
  }
  return traces ? run_traces(global, value) : success;
}

Symbol written_global_name() { return written_name; }

bool is_global_defined(Global* global) {
  global = resolve(global);
  claim(global, Access::read);
  return global->has(hooked_flag) || !global->value->is_undefined();
}

void alias_global(Symbol new_name, Symbol old_name) {
  run_alone();
  Global* target = resolve(global_named(old_name));
  Global* global = global_named(new_name);
  if (global == target) return;
  // Other aliases keep the variable that this name stood for, so that none ever leads to another alias.
  Global* orphan = nullptr;
  for (auto [name, entry] : *globals) {
    auto* other = entry.as<Global>();
    if (other->alias != global) continue;
    if (!orphan) orphan = new (heap::allocate<Global>(CellType::global)) Global(*global);
    orphan->set_mark(Cell::barrier_marks, false);
    other->alias.set(other, orphan);
  }
  global->alias.set(global, target);
  stop_being_plain(global);
}

Global* define_global(std::string_view name, Global::Getter getter, Global::Setter setter) {
  Global* global = global_named(intern(name));
  global->getter = getter;
  global->setter = setter;
  global->set_flag(hooked_flag);
  stop_being_plain(global);
  return global;
}

BUILTINS {
  define_module_function(classes.kernel, "global_variables", global_variables);
  define_primitive("variable_traces", variable_traces);
}

}  // namespace shinku
