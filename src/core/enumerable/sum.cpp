// Sums: exact while the terms are, compensated (Kahan and Babuska) once a Float comes, and by `+` for anything else.
#include <cmath>
#include <optional>
#include <utility>

#include "core/array/array.h"
#include "runtime/values/integer.h"

namespace shinku {
namespace {

bool is_exact(Value value) { return value.is_integer() || (value.is_cell() && class_of(value) == classes.rational); }

class Sum {
 public:
  void start(Value initial) {
    total_ = initial;
    stage_ = is_exact(initial) || initial.is_float() ? Stage::exact : Stage::general;
  }

  // An Array's first exact terms are added up apart from a Float that it starts with, which rounds differently.
  void start_for_array(Value initial) {
    start(initial.is_float() ? Value::fixnum(0) : initial);
    if (initial.is_float()) held_back_ = initial.as_float();
  }

  [[gnu::always_inline]] Status add(Value term) {
    if (stage_ != Stage::floating || !(term.is_flonum() || term.is_fixnum())) return add_any(term);
    add_float(term.is_flonum() ? term.as_flonum() : static_cast<double>(term.as_fixnum()));
    return success;
  }

  Value finish() {
    if (held_back_) TRY(start_floating());
    return stage_ == Stage::floating ? new_float(float_total_ + error_) : total_;
  }
  [[nodiscard]] Value reference() const { return total_; }

 private:
  Status start_floating() {
    float_total_ = TRY(coerce_to_float(total_));
    if (held_back_) add_float(*std::exchange(held_back_, std::nullopt));
    stage_ = Stage::floating;
    return success;
  }

  Status add_any(Value term) {
    if (stage_ == Stage::exact && term.is_integer() && total_.is_integer()) {
      total_ = TRY(term.is_fixnum() && total_.is_fixnum() ? new_integer(total_.as_fixnum() + term.as_fixnum())
                                                          : add_integers(total_, term));
      return success;
    }
    bool is_real = stage_ != Stage::general && (term.is_float() || is_exact(term));
    if (is_real && stage_ == Stage::exact && (term.is_float() || total_.is_float())) TRY(start_floating());
    if (is_real && stage_ == Stage::floating) {
      add_float(term.is_float() ? term.as_float() : TRY(coerce_to_float(term)));
      return success;
    }
    total_ = TRY(call(is_real ? total_ : TRY(finish()), "+"_sym, term));
    if (!is_real) stage_ = Stage::general;
    return success;
  }

  void add_float(double term) {
    double total = float_total_ + term;
    if (std::isfinite(total)) {
      error_ += std::fabs(float_total_) >= std::fabs(term) ? float_total_ - total + term : term - total + float_total_;
    }
    float_total_ = total;
  }

  enum class Stage : uint8_t { exact, floating, general };
  Stage stage_{};
  Value total_{};
  std::optional<double> held_back_;
  double float_total_ = 0;
  double error_ = 0;
};

// For Ruby code, which adds one term at a time.
struct RunningSum : Native<RunningSum> {
  Sum sum;

  void trace(Tracer& tracer) const { tracer.visit(sum.reference()); }
};

template <void (Sum::*Start)(Value)>
Value sum_start(Value initial) {
  RunningSum* running = RunningSum::create(classes.object);
  (running->sum.*Start)(initial);
  return running;
}

Value sum_add(RunningSum* running, Value term) {
  Sum sum = running->sum;
  TRY(sum.add(term));
  heap::write_barrier(running, sum.reference().bits());
  running->sum = sum;
  return running;
}

Value sum_result(RunningSum* running) { return running->sum.finish(); }

Value array_sum(Array* array, Value initial) {
  Values all = array->elements();
  size_t index = 0;
  Sum sum;
  sum.start_for_array(initial);
  if (initial.is_fixnum() || initial.is_float()) {
    __int128 total = 0;
    for (; index < all.size() && all[index].is_fixnum(); index++) total += all[index].as_fixnum();
    TRY(sum.add(total == static_cast<int64_t>(total) ? new_integer(total) : new_wide_integer(total)));
  }
  for (; index < array->size(); index++) TRY(sum.add(array->at(index)));
  return sum.finish();
}

}  // namespace

BUILTINS {
  define_primitive("sum_start", sum_start<&Sum::start>);
  define_primitive("array_sum_start", sum_start<&Sum::start_for_array>);
  define_primitive("sum_add", sum_add);
  define_primitive("sum_result", sum_result);
  define_primitive("array_sum", array_sum);
}

}  // namespace shinku
