#include "jit/deoptimize/inspection.h"

#include "heap/collector.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku::jit {

namespace {

std::vector<Inspection>* inspections;

const Inspection* find_inspection(const uint64_t* frame_pointer) {
  auto found = std::ranges::find_if(*inspections, [&](const Inspection& each) {
    return each.frame_pointer == frame_pointer && each.code == CompiledCode::of_frame(frame_pointer);
  });
  return found == inspections->end() ? nullptr : &*found;
}

void trace_inspections(Tracer& tracer) {
  for (const Inspection& each : *inspections) {
    tracer.visit(each.code);
    tracer.visit(each.objects);
    tracer.visit(each.variables);
  }
}

}  // namespace

Inspection inspect_frames(Materializer& exit, const uint64_t* frame_pointer, Value* objects, Block* blocks) {
  if (!inspections) {
    inspections = new std::vector<Inspection>;
    heap::add_roots(trace_inspections);
  }
  const Inspection* known = find_inspection(frame_pointer);
  exit.make_objects(objects, blocks, known ? known->objects : nullptr);
  if (known) return *known;
  Inspection made{frame_pointer, CompiledCode::of_frame(frame_pointer), new_array(), new_array()};
  for (size_t index = 0; index < exit.record.count; index++) {
    if (auto* env = objects[index].try_as<Env>()) promote_env(env);
    made.objects->push(exit.object_at(index).is(Op::stack_block) ? Value::nil() : objects[index]);
  }
  for (const auto* frame = exit.innermost(); frame; frame = exit.table.caller_of(*frame)) {
    made.variables->push(
        Value::cell_or_nil(exit.table.function_of(*frame)->is_core() ? nullptr : exit.capture_variables(*frame)));
  }
  return inspections->emplace_back(made);
}

Inspection take_inspection(const uint64_t* frame_pointer) {
  if (!inspections) return {};
  RuntimeLock lock;
  const Inspection* found = find_inspection(frame_pointer);
  Inspection taken = found ? *found : Inspection{};
  if (found) inspections->erase(inspections->begin() + (found - inspections->data()));
  return taken;
}

}  // namespace shinku::jit
