// The counters behind Coverage. compiler/coverage.cpp places the probes, and library/coverage.rb makes the results.
#include "core/tracing/coverage.h"

#include <algorithm>

#include "core/binding/compile_source.h"
#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/function.h"
#include "runtime/hash.h"
#include "runtime/string.h"

namespace shinku {
namespace {

CoverageOptions measured;
bool measures_evals;
bool is_counting;
// By probe. It never shrinks, since code outlives the measurement that it was compiled for.
std::vector<int64_t> counts;

// What the current measurement covers.
Hash* units;  // Each Unit to [path, last line, probes].
Hash* calls;  // Each Method to its count.

Array* describe_span(SourceSpan span) {
  return array_of(Value::fixnum(span.start.line), Value::fixnum(span.start.column), Value::fixnum(span.end.line),
                  Value::fixnum(span.end.column));
}

// [number, label, span], and for a branch also the kind and span of its construct.
Array* describe_probe(const Probe& probe, size_t number) {
  Array* description =
      array_of(Value::fixnum(static_cast<int64_t>(number)), intern(probe.label), describe_span(probe.span));
  if (probe.construct.empty()) return description;
  description->push(intern(probe.construct));
  description->push(describe_span(probe.construct_span));
  return description;
}

Value count(ToInt probe) {
  RuntimeLock lock(is_counting);
  if (is_counting) counts[probe]++;
  return Value::nil();
}

Value count_call(Value context, Function* body) {
  Method* method = context.as<Context>()->method;
  if (!is_counting || !method || method->function() != body) return Value::nil();
  RuntimeLock lock;
  Value known = calls->find_identical(method);
  calls->store_identical(method, Value::fixnum(known.is_undefined() ? 1 : known.as_fixnum() + 1));
  return Value::nil();
}

// Forgets what was covered so far.
Value measure(Value lines, Value branches, Value methods, Value evals) {
  measured = {lines.is_truthy(), branches.is_truthy(), methods.is_truthy()};
  measures_evals = evals.is_truthy();
  units = new_runtime_table();
  calls = new_runtime_table();
  return Value::nil();
}

Value set_counting(Value on) {
  is_counting = on.is_truthy();
  return on;
}

Value clear_counts(Value) {
  std::ranges::fill(counts, 0);
  for (auto [method, known] : *calls) calls->store_identical(method, Value::fixnum(0));
  return Value::nil();
}

Value covered_units(Value) {
  Array* all = new_array();
  for (auto [unit, description] : *units) all->push(description);
  return all;
}

// Each as [path, owner, name, span, count]: those that were called, and the rest of what these modules define.
Value covered_methods(Array* modules) {
  Array* all = new_array();
  auto add = [&](const Method* method, Value call_count) {
    Function* body = method->function();
    if (!body || units->find_identical(body->unit.get()).is_undefined()) return;
    all->push(array_of(body->unit->path.get(), method->defined_in.get(), method->original_name,
                       describe_span({body->image->start, body->image->end}), call_count));
  };
  for (auto [method, call_count] : *calls) add(method.as<Method>(), call_count);
  for (Value module : modules->elements()) {
    Hash* methods = module.as<Module>()->methods;
    if (!methods) continue;
    for (auto [name, method] : *methods) add(method.as<Method>(), Value::fixnum(0));
  }
  return all;
}

Value lines_with_code(String* source) {
  Array* lines = new_array();
  CompileOptions options{.coverage = {.lines = true}};
  CompileResult result;
  TRY(run_compiler(source, options, result));
  if (result.error) return raise(classes.syntax_error, result.error->message);
  for (const Probe& probe : result.probes) lines->push(Value::fixnum(probe.span.start.line));
  return lines;
}

}  // namespace

CoverageOptions coverage_options(bool is_eval) {
  CoverageOptions options = is_eval && !measures_evals ? CoverageOptions() : measured;
  options.first_probe = counts.size();
  return options;
}

void add_covered_unit(Unit* unit, const std::vector<Probe>& probes, int64_t last_line) {
  RuntimeLock lock;
  Array* described = new_array(probes.size());
  for (const Probe& probe : probes) {
    described->push(describe_probe(probe, counts.size()));
    counts.push_back(0);
  }
  units->store_identical(unit, array_of(unit->path.get(), Value::fixnum(last_line), described));
}

BUILTINS {
  add_root(&units);
  add_root(&calls);
  define_primitive("syntax_count", count);
  define_primitive("syntax_count_call", count_call);
  define_primitive("coverage_measure", measure);
  define_primitive("coverage_set_counting", set_counting);
  define_primitive("coverage_clear", clear_counts);
  define_primitive("coverage_units", covered_units);
  define_primitive("coverage_methods", covered_methods);
  define_primitive(
      "coverage_count", +[](ToInt probe) { return Value::fixnum(counts[probe]); });
  define_primitive("coverage_lines_with_code", lines_with_code);
}

}  // namespace shinku
