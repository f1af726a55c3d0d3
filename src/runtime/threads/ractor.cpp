#include "runtime/threads/ractor.h"

#include <algorithm>

#include "runtime/calls/block.h"
#include "runtime/errors/errors.h"
#include "runtime/errors/warnings.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/symbol.h"

namespace shinku {

RactorClasses ractor_classes;
bool ractors_exist = false;

namespace {

// Each Ractor, thread or frame has its own, or they cannot be changed to anything unshareable.
constexpr std::string_view unrestricted_globals[] = {
    "$!",  "$$", "$&", "$'", "$+", "$-0", "$-W", "$-a",    "$-i",      "$-l",     "$-p",    "$-v",
    "$-w", "$/", "$?", "$@", "$_", "$`",  "$~",  "$DEBUG", "$VERBOSE", "$stderr", "$stdin", "$stdout"};

template <class... Parts>
Unwind refuse(const Parts&... parts) {
  return raise(ractor_classes.isolation_error, parts...);
}

// As ENV is.
bool is_shared_unfrozen(Value object) {
  return object.is_cell() && object.as_cell()->has_mark(Cell::shareable_mark) && !object.is_frozen();
}

bool is_guarded(Value object, Symbol name) {
  return (object.is<Module>() || object.is<Ractor>() || is_shared_unfrozen(object)) && text_of(name).starts_with('@') &&
         other_ractor();
}

Unwind refuse_ivar_of_shareable() {
  return refuse("can not access instance variables of shareable objects from non-main Ractors");
}

}  // namespace

void Ractor::trace(Tracer& tracer) {
  tracer.visit(thread);
  tracer.visit(monitors);
  tracer.visit(successor);
  tracer.visit_words(streams, std::size(streams));
  tracer.visit(receivers);
}

Ractor* ractor_of(Cell* thread) { return get_ivar(thread, "ractor"_sym).try_as<Ractor>(); }

Value& verbosity() {
  Ractor* ractor = other_ractor();
  return ractor ? ractor->verbose : warning_settings.verbose;
}

Status check_global_access(const Global* global) {
  if (!other_ractor()) return success;
  std::string_view name = text_of(global->alias ? global->alias->name : global->name);
  if (std::ranges::count(unrestricted_globals, name) != 0) return success;
  return refuse("can not access global variable ", global->name, " from non-main Ractor");
}

Status check_global_table_access() {
  return other_ractor() ? Status(refuse("can not access global variables from non-main Ractors")) : success;
}

Status check_class_variable_access(Module* module, Symbol name) {
  if (!other_ractor()) return success;
  return refuse("can not access class variables from non-main Ractors (", name, " from ", module, ")");
}

Status check_constant_read(Module* owner, Symbol name, Value value, bool is_lexical) {
  if (!other_ractor() || is_shareable(value)) return success;
  return refuse("can not access non-shareable objects in constant ", owner, "::", name, " by non-main ",
                is_lexical ? "ractor." : "Ractor.");
}

Status check_constant_write(Value value) {
  if (!other_ractor() || is_shareable(value)) return success;
  return refuse("can not set constants with non-shareable objects by non-main Ractors");
}

Status check_ivar_write(Value object, Symbol name) {
  if (!is_guarded(object, name)) return success;
  if (!object.is<Module>()) return refuse_ivar_of_shareable();
  return refuse("can not set instance variables of classes/modules by non-main Ractors");
}

Value get_ivar_checked(Value object, Symbol name) {
  Value value = get_ivar_or_nil(object, name);
  if (!ractors_exist || (object.is<Module>() && is_known_shareable(value)) || !is_guarded(object, name)) return value;
  if (!object.is<Module>()) return refuse_ivar_of_shareable();
  if (is_shareable(value)) return value;
  return refuse("can not get unshareable values from instance variables of classes/modules from non-main Ractors (",
                name, " from ", object, ")");
}

bool has_guarded_ivars(Module* klass) {
  return ractors_exist && (has_ancestor(klass, classes.module) || has_ancestor(klass, ractor_classes.ractor) ||
                           (klass->is_singleton() && is_shared_unfrozen(klass->attached)));
}

void note_block_method(const Block* original, Block* body) {
  if (original->proc && original->proc->has_mark(Cell::shareable_mark)) {
    mark_shareable(body->proc);
  } else if (Ractor* ractor = other_ractor()) {
    set_ivar(body->proc, "ractor"_sym, ractor);
  }
}

bool is_callable_anywhere(const Block* body) {
  return body->proc->has_mark(Cell::shareable_mark) ||
         (body->function() ? body->function()->is_core() : !!symbol_of_block(body));
}

Status check_block_method_call(const Block* body) {
  if (is_callable_anywhere(body) || get_ivar(body->proc, "ractor"_sym).try_as<Ractor>() == other_ractor()) {
    return success;
  }
  return raise(classes.runtime_error, "defined with an un-shareable Proc in a different Ractor");
}

}  // namespace shinku
