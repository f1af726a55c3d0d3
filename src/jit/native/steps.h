// All that native code assumes of a process, as a list of steps. Each finds one thing, from a name or from what earlier
// steps have found. The code is right wherever every step finds what has the same fingerprint as in training, and the
// same steps find the same cells.
#pragma once

#include <array>
#include <optional>

#include "jit/compiled_code.h"
#include "jit/native/record.h"
#include "jit/occasion.h"

namespace shinku::jit::native {

enum class StepKind : uint8_t {
#define STEP(name, failure) name,
#include "jit/native/steps.def"
};

constexpr bool gives_value(StepKind kind) { return kind < StepKind::word; }
const char* explain_failure(StepKind kind);

// Steps count from one. Zero stands for nothing: false, or a null pointer.
using StepIndex = uint16_t;
constexpr size_t step_index_bits = 14;

enum LookupFlags : uint8_t { from_core = 1, is_watched = 2 };

struct Step {
  StepKind kind;
  std::array<StepIndex, 3> operands{};
  uint64_t number = 0;
  uint64_t fingerprint = 0;
  StepIndex twin = 0;  // The first step that gave the same cell, if that is an earlier one.

  auto operator<=>(const Step&) const = default;
  void write(RecordWriter& record) const;
  static Step read(RecordReader& record);
};

// All that the builder can tell of a value without another step.
uint64_t fingerprint_of(Value value);
// Null past the last one.
Watchpoint* standing_assumption(size_t index);

// Takes steps for some code, which gets the references and the dependencies.
class StepTaker {
 public:
  StepTaker(CompiledCode* code, const Occasion& occasion, bool enlarges_instances)
      : code_(code), occasion_(occasion), enlarges_instances_(enlarges_instances) {}

  std::vector<uint64_t> results{0};

  // None if there is no such thing yet. It adds nothing to the results, and runs no Ruby.
  std::optional<uint64_t> take(const Step& step);

 private:
  [[nodiscard]] Value operand(const Step& step, size_t index) const {
    return Value::from_bits(results[step.operands[index]]);
  }
  Value find_value(const Step& step);
  const void* find_address(const Step& step);
  [[nodiscard]] CallRecord* record_for(const Step& step) const;
  template <class Example>
  const void* add_set(const ShapeSet::Meaning& meaning, Example example);

  CompiledCode* code_;
  const Occasion& occasion_;
  bool enlarges_instances_;
  std::map<StepIndex, std::shared_ptr<ShapeSet>> sets_;
};

}  // namespace shinku::jit::native
