// Leaving compiled code, and showing its frames. An exit makes the objects that were removed, finishes the frames in
// the interpreter from the innermost outwards, and returns through the compiled epilogue.
#include <algorithm>
#include <utility>

#include "heap/collector.h"
#include "heap/dead_stack.h"
#include "interpreter/tiering.h"
#include "jit/code_memory.h"
#include "jit/compiled_code.h"
#include "jit/ir/places.h"
#include "jit/passes/nil_as_double.h"
#include "jit/reports.h"
#include "runtime/hooks.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/array.h"

namespace shinku {

namespace jit {

int32_t forced_exit_countdown;

namespace {

// A frame of compiled code, stopped at an exit or a call.
class Stopped {
 public:
  Stopped(const uint64_t* frame_pointer, uint32_t exit, const uint64_t* registers)
      : table(CompiledCode::of_frame(frame_pointer)->exits),
        record(table.at<ExitRecord>(exit)),
        frame_pointer_(frame_pointer),
        registers_(registers) {}

  const ExitTable& table;
  const ExitRecord& record;

  [[nodiscard]] const FrameRecord* innermost() const { return &table.at<FrameRecord>(record.frame); }
  [[nodiscard]] const Source* fixed_of(const FrameRecord& frame) const { return table.activation_of(frame).fixed; }
  [[nodiscard]] const ObjectRecord& object_at(size_t index) const {
    return table.at<ObjectRecord>(record.objects()[index]);
  }
  [[nodiscard]] size_t index_of(Source object) const {
    size_t index = 0;
    while (object_at(index).id != object.index) index++;
    return index;
  }

  // nil for an object that was removed.
  Value read(Source source) const {
    if (source.kind == Source::Kind::object) return Value::nil();
    uint64_t bits = source.kind == Source::Kind::constant ? table.constants[source.index]
                    : source.kind == Source::Kind::saved  ? registers_[source.index]
                                                          : *(frame_pointer_ - source.index);
    if (source.is_double && bits == nil_as_double) return Value::nil();
    return source.is_double ? new_float(std::bit_cast<double>(bits)) : Value::from_bits(bits);
  }

  // Null if nothing was stored there.
  [[nodiscard]] const Source* field_of(Source object, Place place) const {
    auto fields = object_at(index_of(object)).fields();
    auto found = std::ranges::find(fields, place, &ObjectRecord::Entry::place);
    return found == fields.end() ? nullptr : &found->source;
  }

  // The innermost Env that has not been removed. `block` becomes that of the outermost one that has.
  [[nodiscard]] Env* env_of(const FrameRecord& frame, const Source** block = nullptr) const {
    const Source* env = &fixed_of(frame)[FrameState::env];
    for (; env && env->kind == Source::Kind::object; env = field_of(*env, places::env_parent)) {
      if (block) *block = field_of(*env, places::env_block);
    }
    return env ? read(*env).as<Env>() : nullptr;
  }

  [[nodiscard]] FrameView view_of(const FrameRecord& frame) const {
    const Source* block = &fixed_of(frame)[FrameState::passed_block];
    Env* real_env = env_of(frame, &block);
    bool has_block = real_env ? real_env->outermost()->block != nullptr : block && !read(*block).is_false();
    auto* context = read(fixed_of(frame)[FrameState::context]).as<Context>();
    return {table.function_of(frame),
            static_cast<uint32_t>(frame.pc),
            context,
            read(frame.registers()[0]),
            real_env,
            has_block,
            nullptr};
  }

 private:
  const uint64_t* frame_pointer_;
  const uint64_t* registers_;
};

// What a Binding has made of a compiled frame, and may have changed. The frame's exit takes it over.
struct Inspection {
  // Its code is invalid, so no later frame can be at the same place.
  const uint64_t* frame_pointer;
  CompiledCode* code;
  Array* objects;    // Those that were removed.
  Array* variables;  // For each of its frames, from the innermost: an Env, which is a copy if its function has none.
};
std::vector<Inspection>* inspections;

const Inspection* find_inspection(const uint64_t* frame_pointer) {
  auto found = std::ranges::find_if(*inspections, [&](const Inspection& each) {
    return each.frame_pointer == frame_pointer && each.code == CompiledCode::of_frame(frame_pointer);
  });
  return found == inspections->end() ? nullptr : &*found;
}

// It has no code if there is none.
Inspection take_inspection(const uint64_t* frame_pointer) {
  RuntimeLock lock;
  const Inspection* found = find_inspection(frame_pointer);
  Inspection taken = found ? *found : Inspection{};
  if (found) inspections->erase(inspections->begin() + (found - inspections->data()));
  return taken;
}

// Its arrays lie on the native stack, where the collector sees them.
class Exit : public Stopped {
 public:
  using Stopped::Stopped;

  // What the last objects are made of must be whole first: a Proc copies its Block.
  void make_objects(Value* objects, Block* blocks, const Array* inspected = nullptr) {
    objects_ = objects;
    if (inspected) [[unlikely]]
      return make_only_blocks(blocks, inspected);
    for (size_t index = 0; index < record.count; index++) objects[index] = allocate(object_at(index), blocks[index]);
    for (size_t index = 0; index < record.count; index++) fill(index);
    bool has_proc = false;
    for (size_t index = 0; index < record.count; index++) {
      if (!object_at(index).is(Op::block_to_proc)) continue;
      objects[index] = proc_or_nil(value_of(object_at(index).fields()[0].source).as<Block>());
      has_proc = true;
    }
    for (size_t index = 0; has_proc && index < record.count; index++) fill(index, true);
  }

  void describe(const FrameRecord& frame, Resumption& resumption, Value* registers) const {
    Function* function = table.function_of(frame);
    std::fill_n(registers, function->register_count, Value::nil());
    for (Source each : frame.registers()) registers[each.register_index] = value_of(each);
    resumption.state = {nullptr,
                        function,
                        value_of(fixed_of(frame)[FrameState::context]).as<Context>(),
                        function->code + frame.pc,
                        value_of(fixed_of(frame)[FrameState::env]).as<Env>(),
                        value_of(fixed_of(frame)[FrameState::passed_block]).as<Block>(),
                        table.activation_of(frame).is_lambda != 0 ? uint64_t{Frame::lambda_flag} : 0};
    resumption.registers = registers;
    resumption.replacement = value_of(fixed_of(frame)[FrameState::replacement]);
  }

  // An Env through which a Binding can see the frame's variables.
  [[nodiscard]] Env* capture_variables(const FrameRecord& frame) const {
    Function* function = table.function_of(frame);
    auto* registers = static_cast<Value*>(__builtin_alloca(function->register_count * sizeof(Value)));
    Resumption resumption{};
    describe(frame, resumption, registers);
    Env* env = function->has_env() ? resumption.state.env : new_captured_env(resumption.state, registers);
    promote_env(env);
    return env;
  }

  [[nodiscard]] Value self_of(const FrameRecord& frame) const { return value_of(frame.registers()[0]); }

 private:
  void make_only_blocks(Block* blocks, const Array* inspected) {
    auto is_block = [this](size_t index) { return object_at(index).is(Op::stack_block); };
    for (size_t index = 0; index < record.count; index++) {
      objects_[index] = is_block(index) ? allocate(object_at(index), blocks[index]) : inspected->at(index);
    }
    for (size_t index = 0; index < record.count; index++) {
      if (is_block(index)) fill(index);
    }
  }

  // A Float that needs the heap is one object, wherever it appears.
  Value value_of(Source source) const {
    if (source.kind == Source::Kind::object) return objects_[index_of(source)];
    Value value = read(source);
    if (!source.is_double || !value.is_cell()) return value;
    if (!floats_) floats_ = new_array();
    Value key = Value::fixnum(int64_t{source.index} << 8 | static_cast<int64_t>(source.kind));
    for (size_t index = 0; index < floats_->size(); index += 2) {
      if (floats_->at(index) == key) return floats_->at(index + 1);
    }
    floats_->push(key);
    floats_->push(value);
    return value;
  }

  Value allocate(const ObjectRecord& object, Block& room) const {
    auto header = std::bit_cast<Cell>(table.constants[object.header]);
    if (object.is(Op::block_to_proc)) return Value::nil();
    if (object.is(Op::new_array)) return new_array(object.count);
    if (object.is(Op::stack_block)) return &(room = {{header}});
    Cell* cell = heap::allocate<Cell>(header.type, header.shape_id, object.size);
    cell->flags = header.flags;
    if (is_ruby_type(header.type)) static_cast<Basic*>(cell)->klass = shape_at(header.shape_id).klass;
    return cell;
  }

  void fill(size_t index, bool only_procs = false) const {
    const ObjectRecord& object = object_at(index);
    if (object.is(Op::block_to_proc)) return;
    Cell* cell = objects_[index].as_cell();
    for (size_t position = 0; position < object.count; position++) {
      auto [place, source] = object.fields()[position];
      if (only_procs && (source.kind != Source::Kind::object || !object_at(index_of(source)).is(Op::block_to_proc)))
        continue;
      Value value = value_of(source);
      if (object.is(Op::new_array)) {
        static_cast<Array*>(cell)->store(position, value);
        continue;
      }
      uint64_t bits = place.holds_integer() ? value.as_fixnum() : value.bits();
      // A variable that this path has not set may have the offset of one that it has.
      if (!place.holds_integer() && bits == 0) continue;
      if (!place.holds_integer()) heap::write_barrier(cell, bits);
      std::memcpy(reinterpret_cast<char*>(cell) + place.offset, &bits, place.byte_count());
    }
  }

  Value* objects_ = nullptr;
  mutable Array* floats_ = nullptr;  // Sources and their Floats alternate.
};

void trace_inspections(Tracer& tracer) {
  for (const Inspection& each : *inspections) {
    tracer.visit(each.code);
    tracer.visit(each.objects);
    tracer.visit(each.variables);
  }
}

// The exit has its objects afterwards.
Inspection inspect_frames(Exit& exit, const uint64_t* frame_pointer, Value* objects, Block* blocks) {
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

// Periods of all lengths, so that exits are forced at once and also deep into loops.
void restart_countdown() {
  static uint32_t seed;
  seed = seed * 1664525 + 1013904223;
  forced_exit_countdown = static_cast<int32_t>((seed >> 8) % (4U << (seed >> 29) * 2));
}

void count_failure(CompiledCode* code, Site site, uint32_t& allowed) {
  RuntimeLock lock;
  if (allowed == 0) return;
  if (std::ranges::count(code->failed_sites, site) == 0) code->failed_sites.push_back(site);
  if (--allowed == 0) code->retire();
}

constexpr size_t dumped_word_registers = 16;

void count_exit(CompiledCode* code, Site site, bool is_failure, bool is_unwinding) {
  RuntimeLock lock(is_failure || options.prints_statistics);
  report_exit(site.first, site.second, is_failure);
  if (options.stress && forced_exit_countdown <= 0) restart_countdown();
  if (is_failure) count_failure(code, site, code->exits_left);
  if (is_unwinding) count_failure(code, unwinding_at(site), code->unwindings_left);
}

size_t bytes_to_resume(const Function* function) {
  return sizeof(Resumption) + function->register_count * sizeof(Value);
}

size_t bytes_to_resume(const Exit& exit) {
  size_t bytes = exit.record.count * sizeof(Block);
  for (const auto* frame = exit.innermost(); frame; frame = exit.table.caller_of(*frame))
    bytes += bytes_to_resume(exit.table.function_of(*frame));
  return bytes;
}

// Returns the outermost. It has a frame of its own, since the values that it handles would go stale in its caller's.
[[gnu::noinline]] Resumption* describe_frames(Exit& exit, char* room, const uint64_t* frame_pointer, Value result) {
  const FrameRecord* innermost = exit.innermost();
  bool has_result = exit.record.is(ExitReason::call) || exit.record.is(ExitReason::plain_call);
  Inspection inspection = inspections ? take_inspection(frame_pointer) : Inspection{};
  auto take = [&](size_t bytes) { return std::exchange(room, room + bytes); };
  exit.make_objects(static_cast<Value*>(__builtin_alloca(exit.record.count * sizeof(Value))),
                    reinterpret_cast<Block*>(take(exit.record.count * sizeof(Block))), inspection.objects);
  Resumption* outermost = nullptr;
  for (const FrameRecord* frame = innermost; frame; frame = exit.table.caller_of(*frame)) {
    Function* function = exit.table.function_of(*frame);
    auto* resumption = reinterpret_cast<Resumption*>(take(bytes_to_resume(function)));
    auto* registers = reinterpret_cast<Value*>(resumption + 1);
    exit.describe(*frame, *resumption, registers);
    auto* variables = inspection.code ? inspection.variables->shift().try_as<Env>() : nullptr;
    resumption->captured = function->has_env() ? nullptr : variables;
    resumption->mode = outermost    ? Resumption::Mode::in_inner
                       : has_result ? Resumption::Mode::after
                                    : Resumption::Mode::before;
    resumption->result = resumption->mode == Resumption::Mode::after ? result : Value::nil();
    resumption->inner = outermost;
    outermost = resumption;
  }
  count_exit(CompiledCode::of_frame(frame_pointer),
             {exit.table.function_of(*innermost), static_cast<uint32_t>(innermost->pc)},
             exit.record.is(ExitReason::speculation), has_result && result.is_unwind());
  return outermost;
}

}  // namespace

extern "C" Value shinku_take_exit(uint64_t* registers, uint32_t offset, uint64_t* frame_pointer, Value result) {
  Exit exit(frame_pointer, offset, registers);
  Resumption* outermost =
      describe_frames(exit, static_cast<char*>(__builtin_alloca(bytes_to_resume(exit))), frame_pointer, result);
  if (size_t count = exit.table.stale_word_count; count != 0) {
    std::fill_n(frame_pointer - exit.table.first_stale_word - count + 1, count, 0);
    std::fill_n(registers, dumped_word_registers, 0);
    heap::clear_dead_stack();
  }
  if (CompiledCode::of_frame(frame_pointer)->entry_pc == by_call) return resume(*outermost);
  current.frame = std::bit_cast<Frame*>(*(frame_pointer - loop_frame_word));
  return restore_frame(current.frame, *outermost) ? frame_goes_on : frame_unwinds;
}

}  // namespace jit

// Null unless compiled code is waiting there. At an exit, the interpreter has the frames already.
[[gnu::always_inline]] static inline const jit::MachineCode::Call* call_at(const void* return_address,
                                                                           const void* frame_pointer) {
  if (!jit::code_memory::contains(return_address)) return nullptr;
  const jit::CompiledCode* code = jit::CompiledCode::of_frame(static_cast<const uint64_t*>(frame_pointer));
  auto offset = static_cast<uint32_t>(static_cast<const uint8_t*>(return_address) - code->memory.data());
  auto call = std::ranges::lower_bound(code->calls, offset, {}, &jit::MachineCode::Call::return_offset);
  return call == code->calls.end() || call->return_offset != offset ? nullptr : &*call;
}

// False once the visitor has said to stop.
template <class Visit>
[[gnu::always_inline]] static inline bool visit_records(const void* return_address, const void* frame_pointer,
                                                        Visit visit) {
  const jit::MachineCode::Call* call = call_at(return_address, frame_pointer);
  if (!call) return true;
  jit::Stopped stopped(static_cast<const uint64_t*>(frame_pointer), call->exit, nullptr);
  for (const auto* frame = stopped.innermost(); frame; frame = stopped.table.caller_of(*frame)) {
    if (!visit(stopped, *frame)) return false;
  }
  return true;
}

bool visit_compiled_frames(const void* return_address, const void* frame_pointer,
                           bool (*visit)(const FrameView&, void*), void* data) {
  uint32_t depth = 0;
  return visit_records(return_address, frame_pointer, [&](const jit::Stopped& stopped, const jit::FrameRecord& frame) {
    FrameView view = stopped.view_of(frame);
    view.compiled = {frame_pointer, return_address, depth++};
    return visit(view, data);
  });
}

// Only the interpreter can heed what a Binding changes, so the code is given up.
FrameView capture_compiled_frame(const FrameView& view) {
  const auto* words = static_cast<const uint64_t*>(view.compiled.frame_pointer);
  RuntimeLock lock;
  invalidate_compiled_code(jit::CompiledCode::of_frame(words)->handle);
  finish_invalidations();
  jit::Exit exit(words, call_at(view.compiled.return_address, words)->exit, nullptr);
  auto* objects = static_cast<Value*>(__builtin_alloca(exit.record.count * sizeof(Value)));
  auto* blocks = static_cast<Block*>(__builtin_alloca(exit.record.count * sizeof(Block)));
  FrameView whole = view;
  whole.env = jit::inspect_frames(exit, words, objects, blocks).variables->at(view.compiled.depth).as<Env>();
  const auto* frame = exit.innermost();
  for (uint32_t depth = 0; depth < view.compiled.depth; depth++) frame = exit.table.caller_of(*frame);
  whole.self = exit.self_of(*frame);
  return whole;
}

bool find_compiled_user_env(const void* return_address, const void* frame_pointer, Env*& env) {
  return !visit_records(return_address, frame_pointer, [&](const jit::Stopped& stopped, const jit::FrameRecord& frame) {
    if (stopped.table.function_of(frame)->is_core()) return true;
    env = stopped.env_of(frame);
    return false;
  });
}

}  // namespace shinku
