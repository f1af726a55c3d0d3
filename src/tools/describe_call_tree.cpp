// From a call tree's raw words to labels and lines. Each word is checked before it is believed.
#include <unordered_map>

#include "core/exception/backtrace.h"
#include "heap/collector.h"
#include "jit/sampling.h"
#include "runtime/calls/function.h"
#include "runtime/errors/method_label.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "tools/call_tree.h"

namespace shinku {

namespace {

using Kind = StackEntry::Kind;

template <class T>
T* believe(uintptr_t word) {
  auto* cell = reinterpret_cast<Cell*>(word);
  bool is_cell = heap::contains(cell) && heap::is_live(cell) && heap::cell_containing(cell) == cell;
  return is_cell ? Value(cell).try_as<T>() : nullptr;
}

class Describer {
 public:
  // A sample does not say whose method a function is. This also collects, which decides what is live.
  explicit Describer(CallTree& tree) : tree_(tree) {
    auto note_method = [](Cell* cell, void* data) {
      auto* self = static_cast<Describer*>(data);
      auto* method = Value(cell).try_as<Method>();
      if (!method || method->kind != MethodKind::ruby || !method->defined_in) return;
      if (self->methods_.try_emplace(method->function(), method).second) self->tree_.keep(Value(cell).bits());
    };
    heap::for_each_cell(note_method, this);
  }

  Value describe(StackEntry entry) {
    Array* frames = new_array();
    switch (entry.kind) {
      case Kind::root: break;
      case Kind::thread: return Value::cell_or_nil(believe<Thread>(entry.code));
      case Kind::interpreted:
        if (auto* function = believe<Function>(entry.code)) {
          add_function(frames, function, (entry.detail - reinterpret_cast<uintptr_t>(function->code)) / sizeof(Code));
        }
        break;
      case Kind::builtin:
        if (auto* method = believe<Method>(entry.code); method && !method->has(Method::frameless_flag)) {
          frames->push(array_of(label_of(method, nullptr, method)));
        }
        break;
      case Kind::compiled:
        for (auto [function, pc] : jit::frames_at(entry.code, entry.detail)) add_function(frames, function, pc);
        break;
      case Kind::activity: frames->push(array_of(new_string(reinterpret_cast<const char*>(entry.code)))); break;
      case Kind::object:
        if (auto* klass = believe<Module>(entry.code)) frames->push(array_of(format_message({"(", klass, ")"})));
        break;
    }
    return frames;
  }

 private:
  Value label_of(Cell* key, Function* function, Method* method) {
    Value label = labels_->find_identical(key);
    if (label.is_undefined()) labels_->store_identical(key, label = deduplicate(frame_label(function, method)));
    return label;
  }

  Method* method_around(Function* function) {
    while (function->image->kind == FunctionKind::block) function = function->unit->function(function->image->parent);
    auto found = methods_.find(function);
    return found == methods_.end() ? nullptr : found->second;
  }

  // Core methods look like C, as in backtraces.
  void add_function(Array* frames, Function* function, size_t pc) {
    const FunctionImage* image = function->image;
    if (function->is_core() && (image->kind != FunctionKind::method || function->has(Function::primitive_flag))) return;
    Value label = label_of(function, function, method_around(function));
    if (function->is_core()) return frames->push(array_of(label));
    int32_t line = pc < image->code.size() ? image->line_at(pc) : image->start.line;
    frames->push(array_of(label, function->unit->path.get(), Value::fixnum(line)));
  }

  CallTree& tree_;
  Hash* labels_ = new_identity_hash();
  std::unordered_map<Function*, Method*> methods_;
};

}  // namespace

Array* describe_call_tree(CallTree& tree) {
  Describer describer(tree);
  Array* described = new_array();
  for (const CallTree::Node& node : tree.nodes()) {
    described->push(node.parent == CallTree::no_parent
                        ? Value::nil()
                        : array_of(Value::fixnum(node.parent), Value::fixnum(static_cast<int64_t>(node.weight)),
                                   describer.describe(node.entry)));
  }
  return described;
}

}  // namespace shinku
