// What compiled code needs to leave, or to show its frames: for each exit, where the values of the interpreter's
// frames are. It is a list of records in 32-bit words, and equal records are stored once.
#pragma once

#include <map>

#include "jit/ir/graph.h"
#include "jit/ir/reference.h"

namespace shinku::jit {

struct Source {
  enum class Kind : uint8_t {
    constant,  // index: into the table's constants.
    saved,     // index: a register.
    frame,     // index: in words below the frame pointer.
    object,    // index: the id of an ObjectRecord of the same exit.
  };
  Kind kind : 2;
  bool is_double : 1;
  uint32_t index : 18;
  uint32_t register_index : 11 = 0;  // That of the interpreter, in a FrameRecord.
};

// What all the exits of one activation have in common.
struct ActivationRecord {
  uint32_t caller;  // Its FrameRecord, or zero if it is the outermost.
  uint32_t function : 31;
  uint32_t is_lambda : 1;
  Source fixed[FrameState::first_register];
};

struct FrameRecord {
  uint64_t activation : 27;
  uint64_t pc : 26;
  uint64_t count : 11;

  // Self is the first.
  [[nodiscard]] std::span<const Source> registers() const { return {reinterpret_cast<const Source*>(this + 1), count}; }
} __attribute__((packed, aligned(4)));

// An allocation that was removed.
struct ObjectRecord {
  struct Entry {
    Place place;
    Source source;
  };
  uint32_t id;
  uint32_t op;
  uint32_t size;
  uint32_t header;
  uint32_t count;

  [[nodiscard]] bool is(Op kind) const { return static_cast<Op>(op) == kind; }
  [[nodiscard]] std::span<const Entry> fields() const { return {reinterpret_cast<const Entry*>(this + 1), count}; }
};

struct ExitRecord {
  uint32_t reason : 2;
  uint32_t count : 30;
  uint32_t frame;  // The innermost.

  [[nodiscard]] bool is(ExitReason kind) const { return static_cast<ExitReason>(reason) == kind; }
  [[nodiscard]] std::span<const uint32_t> objects() const {
    return {reinterpret_cast<const uint32_t*>(this + 1), count};
  }
};

struct ExitTable {
  static constexpr size_t most_nodes = 100'000;  // So that every index fits a Source.

  std::vector<uint32_t> words{0};
  std::vector<uint64_t> constants;
  // Of a frame that is to be wiped once it has been left, in words below the frame pointer.
  uint32_t first_stale_word = 0;
  uint32_t stale_word_count = 0;

  template <class Record>
  [[nodiscard]] const Record& at(uint32_t offset) const {
    return *reinterpret_cast<const Record*>(&words[offset]);
  }
  [[nodiscard]] const ActivationRecord& activation_of(const FrameRecord& frame) const {
    return at<ActivationRecord>(frame.activation);
  }
  [[nodiscard]] const FrameRecord* caller_of(const FrameRecord& frame) const {
    uint32_t offset = activation_of(frame).caller;
    return offset != 0 ? &at<FrameRecord>(offset) : nullptr;
  }
  [[nodiscard]] Function* function_of(const FrameRecord& frame) const {
    return std::bit_cast<Function*>(constants[activation_of(frame).function]);
  }
};

class ExitTableWriter {
 public:
  // The references are those among the table's constants.
  ExitTableWriter(ExitTable& table, std::vector<Reference>& references) : table_(table), references_(references) {}
  virtual ~ExitTableWriter() = default;

  // The offset of its ExitRecord.
  uint32_t add_exit(const Node* node);

 private:
  // Where a value that is neither constant nor removed is now.
  virtual Source locate(const Node* value) = 0;

  Source source_of(const Node* value);
  uint32_t add_constant(uint64_t bits, std::optional<Reference::Form> form);
  uint32_t add_frame(const FrameState* state);
  uint32_t add_object(const Snapshot* snapshot);
  template <class Record, class Entry>
  uint32_t add_record(const Record& record, const std::vector<Entry>& entries);

  ExitTable& table_;
  std::vector<Reference>& references_;
  std::map<std::pair<uint64_t, std::optional<Reference::Form>>, uint32_t> constants_;
  std::unordered_map<std::string, uint32_t> records_;
};

}  // namespace shinku::jit
