// Ranges and arithmetic sequences.
#include <algorithm>

#include "capi/api.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

bool is_sequence(Value object) {
  return is_kind_of(object, as_module(rb_path2class("Enumerator::ArithmeticSequence")));
}

// With a strictness of 0 or 2 the part is clipped to the size. False if it starts outside.
bool locate(VALUE begin, VALUE end, bool excludes_end, long* start, long* count, long size, int strictness) {
  long first = begin.is_nil() ? 0 : rb_num2long(begin);
  long limit = end.is_nil() ? -1 : rb_num2long(end);
  if (first < 0 && (first += size) < 0) return false;
  if (limit < 0) limit += size;
  if (!excludes_end || end.is_nil()) limit++;
  if (strictness != 1) {
    if (first > size) return false;
    limit = std::min(limit, size);
  }
  *start = first;
  *count = std::max(limit - first, 0L);
  return true;
}

[[noreturn]] void raise_outside(VALUE range) { fail(classes.range_error, rb_inspect(range), " out of range"); }

}  // namespace

VALUE rb_range_new(VALUE begin, VALUE end, int excludes_end) { return new_range(begin, end, excludes_end); }

int rb_range_values(VALUE range, VALUE* begin, VALUE* end, int* excludes_end) {
  VALUE parts[3];
  if (auto* real = range.try_as<Range>()) {
    std::copy_n(real->inline_slots(), 3, parts);
  } else {
    if (!range.is_cell() || is_sequence(range)) return false;
    VALUE* part = parts;
    for (const char* name : {"begin", "end", "exclude_end?"}) {
      if ((*part++ = rb_check_funcall(range, intern(name), 0, nullptr)).is_undefined()) return false;
    }
  }
  *begin = parts[0];
  *end = parts[1];
  *excludes_end = parts[2].is_truthy();
  return true;
}

VALUE rb_range_beg_len(VALUE range, long* start, long* count, long size, int strictness) {
  VALUE begin;
  VALUE end;
  int excludes_end;
  if (!rb_range_values(range, &begin, &end, &excludes_end)) return boolean(false);
  if (locate(begin, end, excludes_end, start, count, size, strictness)) return boolean(true);
  if (strictness != 0) raise_outside(range);
  return nil;
}

VALUE rb_get_values_at(VALUE list, long size, int argc, const VALUE* argv, VALUE (*fetch)(VALUE, long)) {
  VALUE found = rb_ary_new();
  for (Value selector : values_of(argc, argv)) {
    long start;
    long count;
    if (selector.is_fixnum() || !rb_range_beg_len(selector, &start, &count, size, 1).is_truthy()) {
      rb_ary_push(found, fetch(list, rb_num2long(selector)));
      continue;
    }
    for (long index = start; index < start + count; index++)
      rb_ary_push(found, index < size ? fetch(list, index) : VALUE(nil));
  }
  return found;
}

int rb_arithmetic_sequence_extract(VALUE sequence, rb_arithmetic_sequence_components_t* parts) {
  if (is_sequence(sequence)) {
    *parts = {call_method(sequence, "begin"), call_method(sequence, "end"), call_method(sequence, "step"),
              call_method(sequence, "exclude_end?").is_truthy()};
    return true;
  }
  parts->step = Value::fixnum(1);
  return rb_range_values(sequence, &parts->begin, &parts->end, &parts->exclude_end);
}

VALUE rb_arithmetic_sequence_beg_len_step(VALUE sequence, long* start, long* count, long* step, long size,
                                          int strictness) {
  rb_arithmetic_sequence_components_t parts;
  if (!rb_arithmetic_sequence_extract(sequence, &parts)) return boolean(false);
  *step = rb_num2long(parts.step);
  if (*step < 0) {
    if (parts.exclude_end && !parts.end.is_nil()) parts.end = rb_int2inum(rb_num2long(parts.end) + 1);
    parts.exclude_end = false;
    std::swap(parts.begin, parts.end);
  }
  bool skips = strictness == 0 && std::abs(*step) > 1;
  bool is_inside = locate(parts.begin, parts.end, parts.exclude_end, start, count, size, skips ? 1 : strictness);
  if (skips && (!is_inside || *start > size || *count > size)) raise_outside(sequence);
  return is_inside ? boolean(true) : nil;
}
