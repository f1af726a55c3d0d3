// The functions that CRuby exports without a header, and that debuggers and profilers import. An `rb_iseq_t` is our
// Function.
#include <vector>

#include "capi/api.h"
#include "core/gc/visible.h"
#include "core/ruby_vm/instruction_sequence.h"
#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/parallel/turns.h"
#include "stdlib/objspace/references.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// All that a program can see, and each Unit of its code.
Array* all_objects_and_units() {
  std::vector<Value> found;
  run_alone();
  heap::StoppedWorld stopped;
  heap::for_each_cell(
      [](Cell* cell, void* data) {
        if (Unit::matches(cell) || is_visible_object(cell)) static_cast<std::vector<Value>*>(data)->emplace_back(cell);
      },
      &found);
  return array_of_unrooted(found);
}

}  // namespace

SHINKU_API_BEGIN

Function* rb_iseqw_to_iseq(VALUE sequence) { return checked<InstructionSequence>(sequence, T_DATA)->function; }
VALUE rb_iseqw_new(Function* function) { return instruction_sequence_of(function); }
VALUE rb_iseq_realpath(Function* function) { return Value::cell_or_nil(function->unit->real_path); }
VALUE rb_iseq_type(Function* function) { return primitive("sequence_kind", {rb_iseqw_new(function)}); }
VALUE rb_iseq_parameters(Function* function, int /*is_proc*/) {
  return primitive("sequence_parameters", {rb_iseqw_new(function)});
}

void rb_iseq_code_location(Function* function, int* first_line, int* first_column, int* last_line, int* last_column) {
  if (first_line) *first_line = function->image->start.line;
  if (first_column) *first_column = static_cast<int>(function->image->start.column);
  if (last_line) *last_line = function->image->end.line;
  if (last_column) *last_column = static_cast<int>(function->image->end.column);
}

size_t rb_obj_memsize_of(VALUE object) { return rb_num2ulong(memsize_of(nil, object)); }

// Each object is a page of its own here.
void rb_objspace_each_objects(int (*visit)(void* start, void* end, size_t stride, void* data), void* data) {
  auto stops_at = [&](Cell* cell) { return visit(cell, cell + 1, sizeof(Cell), data) != 0; };
  for (Value object : all_objects_and_units()->elements()) {
    auto* unit = object.try_as<Unit>();
    if (!unit && stops_at(object.as_cell())) return;
    for (uint32_t index = 0; unit && index < unit->image->functions.size(); index++) {
      if (!unit->image->functions[index].has(FunctionImage::core) && stops_at(unit->function(index))) return;
    }
  }
}

SHINKU_API_END
