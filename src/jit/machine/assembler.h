// The instructions that lowering/ and regexp/ are written in. A back end, x64/ or arm64/, defines each one with its
// processor's own, and is all that knows the processor.
//
// An instruction changes no register but its result, unless it says so. Only those that say so set the flags, and the
// others may lose them, apart from moves, stores and jumps.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <utility>

#include "jit/back_end.h"
#include "jit/machine/operand.h"

namespace shinku::jit {

struct Label {
  enum class Kind : uint8_t {
    usual,
    close,  // Within a few instructions of all jumps to it.
    rare,   // A jump there may take a detour.
  };

  uint32_t id;
  Kind kind;
};

// Which of sixteen bytes are stops.
struct VectorTest {
  std::optional<uint8_t> only_stop;
  // Otherwise a byte's low half chooses a row, and its high half a bit in that. Beyond ASCII there is no bit.
  std::array<uint8_t, 16> rows{};
  bool has_bits_for_stops = false;
};

class Assembler {
 public:
  enum class Operation : uint8_t {
    add,
    subtract,
    multiply,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    shift_right_unsigned,
    rotate_right,  // By a number only.
  };
  static constexpr size_t vector_bytes = 16;

  // It fills in the code's bytes, links and references. Portable code runs on any processor of the kind.
  Assembler(MachineCode& code, bool is_portable);
  ~Assembler();
  // Adds the constants. The code has no bytes if it is too large.
  void finish();
  [[nodiscard]] uint32_t size() const;

  Label new_label(Label::Kind kind = Label::Kind::usual);
  void bind(Label label);
  void align_for_loop();
  void embed(std::span<const uint8_t> bytes);
  // A label for code that emit_deferred adds later.
  Label defer(std::function<void()> emit, Label::Kind kind = Label::Kind::usual) {
    Label label = new_label(kind);
    deferred_.emplace_back(label, std::move(emit));
    return label;
  }
  void emit_deferred() {
    for (; !deferred_.empty(); deferred_.pop_front()) {
      bind(deferred_.front().first);
      deferred_.front().second();
    }
  }

  // Bits go unchanged between words and doubles. Fewer than eight bytes are extended with zeros.
  void move(Register to, const Operand& from);
  // Whether `store` takes it without a register.
  [[nodiscard]] bool can_store(const Operand& from) const;
  void store(const Memory& to, const Operand& from);
  void load_address(Register to, const Memory& from);
  void load_address(Register to, Label label);
  // No later load comes before this one.
  void move_acquiring(Register to, const Memory& byte);
  // Into the second-level cache. Any address will do.
  void prefetch(const Memory& place);

  // Adding and subtracting set the flags. `to` is the same as `right` only if the order makes no difference. A shift's
  // count is below 64, and in a register of its own.
  void apply(Operation operation, Register to, Register left, const Operand& right);
  // It sets the flags.
  void add_to(const Memory& place, int32_t amount);
  // Gives the flags that mean an overflow.
  Flags multiply_checked(Register to, Register left, const Operand& right);
  // Both are unsigned, and replace the scratch register with their result.
  void multiply_high(uint64_t factor);
  void divide(Register divisor);

  // Those of the IR, from float_add on. The right operand is a register or a double's bits.
  void apply_to_doubles(Op op, Register to, Register left, const Operand& right);
  void apply_to_double(Op op, Register to, Register from);
  void convert_to_double(Register to, Register from);
  // Into the scratch register, and it may change the other one. NaN, and what is out of range, give a number that
  // overflows when it is doubled.
  void round(const Operand& from, Rounding rounding);

  // These set the flags. The left operand says how many bytes count.
  void compare(const Operand& left, const Operand& right);
  // `equal` if none of these bits is set.
  void test_bits(const Operand& value, int64_t mask);
  // `equal` if none of these bits is set once the tag is subtracted. It may change the scratch register.
  void test_tag(Register value, uint8_t mask, uint8_t tag);
  // These give the flags that mean yes. The second may change both kinds of scratch register.
  Flags test_bit(Register word, Register index);
  Flags compare_doubles(Test test, const Operand& left, const Operand& right);

  void jump(Label target);
  void jump(const Operand& target);
  void jump_if(Flags flags, Label target);
  void move_if(Flags flags, Register to, const Operand& from);
  // To one or zero.
  void set_if(Flags flags, Register to);

  // The registers go into the words below the frame pointer, in order. The count includes them, and is even.
  void open_frame(std::span<const Register> saved, uint32_t word_count);
  void close_frame_and_return();
  // These two take more than a word of the stack if the processor needs that.
  void push(const Operand& from);
  void pop(const Operand& to);
  void align_stack();
  // With a number, it may change the other scratch register.
  void call(const Operand& target);
  void call(Label target);
  // It keeps all the allocator's registers. The result is in the scratch register, which no argument may be.
  void call_preserving(const Operand& function, std::span<const Operand> arguments, bool has_doubles);
  // The same for shinku_consider_tier_up.
  void call_tier_up_stub();

  // Takes the exit to the code that all share, which gives it to call_exit_stub.
  void jump_with_exit(uint32_t exit, Label shared);
  // It calls shinku_deoptimize with the registers, and leaves its result where a function does.
  void call_exit_stub();
  // So that force_exit_at overwrites nothing that lies further on.
  void leave_room_for_exit(uint32_t return_offset);

  static bool has_vectors();
  // Moves past the bytes before the first stop, or else past all and jumps. It changes the scratch register.
  void skip_vector(Register at, const VectorTest& test, Label if_no_stop);

 private:
  struct Encoder;

  std::unique_ptr<Encoder> encoder_;
  std::deque<std::pair<Label, std::function<void()>>> deferred_;
};

}  // namespace shinku::jit
