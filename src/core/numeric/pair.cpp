// Making a Rational or a Complex, which is a frozen object with two hidden variables.
#include "runtime/calls/builtin.h"
#include "runtime/objects/layout.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

static Object* new_pair_slowly(Module* klass, Symbol first_name, Value first, Symbol second_name, Value second) {
  auto* pair = allocate_object(klass).as<Object>();
  set_ivar(pair, first_name, first);
  set_ivar(pair, second_name, second);
  pair->freeze();
  return pair;
}

// All of one class have the same shape, and room for both variables.
static Value new_pair_like(const Object* model, Value first, Value second) {
  const Module* klass = model->klass;
  auto* pair = allocate_shaped<Object>(klass->instance_type, model->shape_id,
                                       sizeof(Object) + klass->instance_slots * sizeof(Value));
  pair->set_mark(Cell::frozen_mark);
  auto* words = reinterpret_cast<Value*>(pair);
  const Layout* layout = shape_at(model->shape_id).layout;
  words[layout->inline_word_of(0)] = first;
  words[layout->inline_word_of(1)] = second;
  return pair;
}

static Value reduced_rational(Value numerator, Value denominator) {
  static Object* model;
  auto make = [] {
    return new_pair_slowly(classes.rational, "numerator"_sym, Value::fixnum(0), "denominator"_sym, Value::fixnum(1));
  };
  return new_pair_like(made_once(model, make), numerator, denominator);
}

static Value complex_of_class(Module* klass, Value real, Value imaginary) {
  if (klass != classes.complex) return new_pair_slowly(klass, "real"_sym, real, "imaginary"_sym, imaginary);
  static Object* model;
  auto make = [] {
    return new_pair_slowly(classes.complex, "real"_sym, Value::fixnum(0), "imaginary"_sym, Value::fixnum(0));
  };
  return new_pair_like(made_once(model, make), real, imaginary);
}

static Value complex(Value real, Value imaginary) { return complex_of_class(classes.complex, real, imaginary); }
static Value complex_like(Value model, Value real, Value imaginary) {
  return complex_of_class(class_of(model), real, imaginary);
}

BUILTINS {
  classes.rational->reserved_slots = classes.complex->reserved_slots = 2;
  define_primitive("reduced_rational", reduced_rational);
  define_primitive("complex", complex);
  define_primitive("complex_like", complex_like);
  define_primitive("complex_of_class", complex_of_class);
}

}  // namespace shinku
