// The shapes for which a name means one thing: the same method, or a variable in the same place. A site that meets
// many shapes can then make one quick test, and go on as if it had met a single one.
//
// A set is a bitmap. A shape gets its bit, which is the same in all sets, when it first joins one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "runtime/value.h"

namespace shinku {

struct CallRecord;
struct Method;
class IvarAccess;

class ShapeSet {
 public:
  // Bit zero is never set, and stands for the shapes that have none.
  static constexpr size_t bit_count = 8192;

  struct Meaning {
    Symbol name;
    uint32_t place = 0;  // Of the variable, or of the one that the method reads.
    const Method* method = nullptr;
    const Method* after = nullptr;
    bool is_public = false;

    static Meaning of(const CallRecord* record);
    static Meaning of(IvarAccess access, Symbol name);
    bool operator==(const Meaning&) const = default;
  };

  // All who ask for one meaning share a set. They must keep its methods alive.
  static std::shared_ptr<ShapeSet> of(const Meaning& meaning);
  // After the name may have come to mean another method for this shape.
  static void remove_from_all(Symbol name, uint32_t shape_id);

  explicit ShapeSet(const Meaning& meaning) : meaning_(meaning) {}

  // These add the shape if it belongs here, and there are bits left.
  void offer(const CallRecord* record);
  void offer(IvarAccess access);

  [[nodiscard]] const Meaning& meaning() const { return meaning_; }
  [[nodiscard]] const uint32_t* words() const { return words_.data(); }

 private:
  static void start_afresh();
  void add(uint32_t shape_id);

  Meaning meaning_;
  std::array<uint32_t, bit_count / 32> words_{};
};

// Those that one site tests. The unused ones are null, and come last.
using ShapeSets = std::array<std::shared_ptr<ShapeSet>, 2>;

}  // namespace shinku
