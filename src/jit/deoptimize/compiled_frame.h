// Reads a frame of compiled code that is stopped at an exit or a call, through its exit table.
#pragma once

#include <algorithm>

#include "jit/compiled_code.h"
#include "jit/ir/places.h"
#include "jit/passes/nil_as_double.h"

namespace shinku::jit {

class CompiledFrame {
 public:
  CompiledFrame(const uint64_t* frame_pointer, uint32_t exit, const uint64_t* registers)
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
    const Source* env = source_of_env(frame, block);
    return env ? read(*env).as<Env>() : nullptr;
  }
  [[nodiscard]] const Source* source_of_env(const FrameRecord& frame, const Source** block = nullptr) const {
    const Source* env = &fixed_of(frame)[FrameState::env];
    for (; env && env->kind == Source::Kind::object; env = field_of(*env, places::env_parent)) {
      if (block) *block = field_of(*env, places::env_block);
    }
    return env;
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

}  // namespace shinku::jit
