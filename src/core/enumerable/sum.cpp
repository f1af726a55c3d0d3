// Sums: exact while the terms are, compensated (Kahan and Babuska) once a Float comes, and by `+` for anything else.
#include <cmath>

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

  Status add(Value term) {
    if (stage_ == Stage::exact && term.is_integer() && total_.is_integer()) {
      total_ = TRY(term.is_fixnum() && total_.is_fixnum() ? new_integer(total_.as_fixnum() + term.as_fixnum())
                                                          : add_integers(total_, term));
      return success;
    }
    bool is_real = stage_ != Stage::general && (term.is_float() || is_exact(term));
    if (is_real && stage_ == Stage::exact && (term.is_float() || total_.is_float())) {
      float_total_ = TRY(coerce_to_float(total_));
      stage_ = Stage::floating;
    }
    if (is_real && stage_ == Stage::floating) {
      add_float(term.is_float() ? term.as_float() : TRY(coerce_to_float(term)));
      return success;
    }
    total_ = TRY(call(result(), "+"_sym, term));
    if (!is_real) stage_ = Stage::general;
    return success;
  }

  [[nodiscard]] Value result() const { return stage_ == Stage::floating ? new_float(float_total_ + error_) : total_; }
  [[nodiscard]] Value reference() const { return total_; }

 private:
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
  double float_total_ = 0;
  double error_ = 0;
};

// For Ruby code, which adds one term at a time.
struct RunningSum : Native<RunningSum> {
  Sum sum;

  void trace(Tracer& tracer) const { tracer.visit(sum.reference()); }
};

Value sum_start(Value initial) {
  RunningSum* running = RunningSum::create(classes.object);
  running->sum.start(initial);
  return running;
}

Value sum_add(RunningSum* running, Value term) {
  Sum sum = running->sum;
  TRY(sum.add(term));
  heap::write_barrier(running, sum.reference().bits());
  running->sum = sum;
  return running;
}

Value sum_result(RunningSum* running) { return running->sum.result(); }

Value array_sum(Array* array, Value initial) {
  size_t index = 0;
  if (initial.is_fixnum()) {
    Values all = array->elements();
    __int128 total = initial.as_fixnum();
    for (; index < all.size() && all[index].is_fixnum(); index++) total += all[index].as_fixnum();
    initial = total == static_cast<int64_t>(total) ? new_integer(total) : new_wide_integer(total);
  }
  Sum sum;
  sum.start(initial);
  for (; index < array->size(); index++) TRY(sum.add(array->at(index)));
  return sum.result();
}

}  // namespace

BUILTINS {
  define_primitive("sum_start", sum_start);
  define_primitive("sum_add", sum_add);
  define_primitive("sum_result", sum_result);
  define_primitive("array_sum", array_sum);
}

}  // namespace shinku
