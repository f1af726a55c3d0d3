// Records by their keys. A training file is one of these, and so is the native code in an .rbc or a packed program.
// docs/packing.md has the format.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "jit/native/record.h"

namespace shinku::jit::native {

// A record of the first three kinds starts with the digest of the unit that it is about.
enum class RecordKind : uint8_t { code, profile, source, name };

class Archive {
 public:
  struct Row {
    uint64_t key;
    uint32_t first_word;
    uint32_t word_count : 28;
    RecordKind kind : 4;
  };
  enum class Problem : uint8_t { none, foreign, truncated, corrupted, other_build };

  // Its checksum finds accidents only: whoever can write an archive runs code.
  static Problem check(std::string_view bytes);
  static bool is_whole(std::string_view bytes) {
    Problem problem = check(bytes);
    return problem == Problem::none || problem == Problem::other_build;
  }
  // Of the one that the bytes start with, or zero.
  static size_t size_at(std::string_view bytes);

  // The bytes have passed the check, or are from another build. They are aligned, and outlive it.
  explicit Archive(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool is_for_this_build() const;
  [[nodiscard]] uint64_t checksum() const;
  [[nodiscard]] std::span<const Row> rows() const;
  [[nodiscard]] Words record(const Row& row) const;
  // Empty if there is none.
  [[nodiscard]] Words find(uint64_t key) const;

 private:
  std::string_view bytes_;
};

class ArchiveWriter {
 public:
  // It takes the place of any with that key.
  void add(uint64_t key, RecordKind kind, Words record);
  [[nodiscard]] bool has(uint64_t key) const { return records_.contains(key); }
  [[nodiscard]] std::string finish() const;

 private:
  std::map<uint64_t, std::pair<RecordKind, std::vector<uint64_t>>> records_;
};

}  // namespace shinku::jit::native
