// What NilClass, TrueClass and FalseClass need from C++.
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/string.h"

namespace shinku {

static String* name_of(Value self) {
  return new_string(self.is_nil() ? "nil" : self.is_true() ? "true" : "false", EncodingId::us_ascii);
}

// Always the same frozen String.
static Value to_s(Value self) {
  static String* texts[3];
  return made_once(texts[self.is_nil()    ? 0
                         : self.is_true() ? 1
                                          : 2],
                   [self] {
                     String* text = self.is_nil() ? new_string("", EncodingId::us_ascii) : name_of(self);
                     text->freeze();
                     return text;
                   });
}

static Value conjoin(Value self, Value other) { return Value::boolean(self.is_truthy() && other.is_truthy()); }
static Value disjoin(Value self, Value other) { return Value::boolean(self.is_truthy() || other.is_truthy()); }
static Value differ(Value self, Value other) { return Value::boolean(self.is_truthy() != other.is_truthy()); }

BUILTINS {
  for (Module* klass : {classes.nil_class, classes.true_class, classes.false_class}) {
    set_allocator(klass, nullptr);
    install_method(singleton_class_of_cell(klass), new_marker_method("new"_sym, MethodKind::undefined));
    define_method(klass, "to_s", to_s);
    define_method(
        klass, "===", +[](Value self, Value other) -> Value { return Value::boolean(TRY(values_equal(self, other))); });
    define_method(klass, "&", conjoin);
    define_method(klass, "|", disjoin);
    define_method(klass, "^", klass == classes.true_class ? differ : disjoin);
  }
  define_method(
      classes.nil_class, "inspect", +[](Value self) -> Value { return name_of(self); });
  define_method(classes.true_class, "inspect", to_s);
  define_method(classes.false_class, "inspect", to_s);
}

}  // namespace shinku
