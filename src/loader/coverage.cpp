// The counters behind Coverage. compiler/coverage.cpp places the probes, and stdlib/coverage.rb makes the results.
#include "loader/coverage.h"

#include <algorithm>
#include <utility>

#include "loader/pipeline.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

CoverageOptions measured;
bool measures_evals;
bool is_counting;
struct ProbeState {
  uint32_t counter;  // The probes of a line share one.
  bool has_fired;
};
// These never shrink, since code outlives the measurement that it was compiled for.
std::vector<ProbeState> probe_states;
std::vector<int64_t> counts;
// The counters of the probes that have fired for the first time since the counts were cleared, in that order.
std::vector<uint32_t> first_firings;

// What the current measurement covers.
Hash* files;  // Each path to [last line, counters' descriptions, each line's counter].
Hash* calls;  // Each Method to its count.

Array* describe_span(SourceSpan span) {
  return array_of(Value::fixnum(span.start.line), Value::fixnum(span.start.column), Value::fixnum(span.end.line),
                  Value::fixnum(span.end.column));
}

// [counter, label, span], and for a branch also the kind, span and rank of its construct.
Array* describe_probe(const Probe& probe, Value counter) {
  Array* description = array_of(counter, intern(probe.label), describe_span(probe.span));
  if (probe.construct.empty()) return description;
  description->push(intern(probe.construct));
  description->push(describe_span(probe.construct_span));
  description->push(Value::fixnum(probe.rank));
  return description;
}

Value count(ToInt number) {
  if (!is_counting) return Value::nil();
  RuntimeLock lock;
  ProbeState& probe = probe_states[number];
  counts[probe.counter]++;
  if (!std::exchange(probe.has_fired, true)) first_firings.push_back(probe.counter);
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
  files = new_hash();
  first_firings.clear();
  calls = new_runtime_table();
  return Value::nil();
}

Value set_counting(Value on) {
  is_counting = on.is_truthy();
  return on;
}

Value clear_counts(Value) {
  std::ranges::fill(counts, 0);
  first_firings.clear();
  for (auto [method, known] : *calls) calls->store_identical(method, Value::fixnum(0));
  return Value::nil();
}

Value fired_probes(Value) {
  Array* all = new_array();
  RuntimeLock lock;
  for (uint32_t counter : first_firings) all->push(Value::fixnum(counter));
  return all;
}

// Each as [path, owner, name, span, count]: those that were called, and the rest of what these modules define.
Value covered_methods(Array* modules) {
  Array* all = new_array();
  auto add = [&](const Method* method, Value call_count) {
    Function* body = method->function();
    if (!body || body->is_core() || files->find(body->unit->path.get()).is_undefined()) return;
    // An alias counts by itself only if it is of a superclass's method.
    Module* owner = method->defined_in->is_class() ? method->owner : method->defined_in;
    all->push(array_of(body->unit->path.get(), owner, method->original_name,
                       describe_span({body->image->start, body->image->end}), call_count));
  };
  for (auto [method, call_count] : *calls) add(method.as<Method>(), call_count);
  for (Value each : modules->elements()) {
    for (Module* module : {each.as<Module>(), dispatch_class_of(each)}) {
      if (!module->methods || (module != each.as_cell() && !module->is_singleton())) continue;
      for (auto [name, method] : *module->methods.get()) add(method.as<Method>(), Value::fixnum(0));
    }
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
  // A method counts for the file that it claims to be in, however it came about.
  CoverageOptions options = is_eval && !measures_evals ? CoverageOptions{.methods = measured.methods} : measured;
  options.first_probe = probe_states.size();
  return options;
}

void add_covered_unit(Unit* unit, const std::vector<Probe>& probes, int64_t last_line) {
  bool is_eval = unit->image->functions[0].kind == FunctionKind::eval;
  if (is_eval && !measures_evals) return;
  // A file that is loaded again starts afresh. An eval adds to the file that it names, and restarts its own lines.
  auto* file = is_eval ? files->find(unit->path.get()).try_as<Array>() : nullptr;
  Array* descriptions = file ? file->at(1).as<Array>() : new_array();
  Hash* lines = file ? file->at(2).as<Hash>() : new_runtime_table();
  if (file) last_line = std::max(last_line, file->at(0).as_fixnum());
  Array* added = new_array();
  {
    RuntimeLock lock;
    for (const Probe& probe : probes) {
      Value line = Value::fixnum(probe.span.start.line);
      Value counter = probe.construct.empty() ? lines->find_identical(line) : Value::undefined();
      if (counter.is_undefined()) {
        counter = Value::fixnum(static_cast<int64_t>(counts.size()));
        counts.push_back(0);
        added->push(describe_probe(probe, counter));
        if (probe.construct.empty()) lines->store_identical(line, counter);
      }
      counts[counter.as_fixnum()] = 0;
      probe_states.push_back({static_cast<uint32_t>(counter.as_fixnum()), false});
    }
  }
  descriptions->append(added->elements());
  static_cast<void>(files->store(unit->path.get(), array_of(Value::fixnum(last_line), descriptions, lines)));
}

BUILTINS {
  add_root(&files);
  add_root(&calls);
  define_primitive("syntax_count", count);
  define_primitive("syntax_count_call", count_call);
  define_primitive("coverage_measure", measure);
  define_primitive("coverage_set_counting", set_counting);
  define_primitive("coverage_clear", clear_counts);
  define_primitive(
      "coverage_files", +[](Value) -> Value { return copy_hash(files); });
  define_primitive("coverage_fired", fired_probes);
  define_primitive("coverage_methods", covered_methods);
  define_primitive(
      "coverage_count", +[](ToInt probe) { return Value::fixnum(counts[probe]); });
  define_primitive("coverage_lines_with_code", lines_with_code);
}

}  // namespace shinku
