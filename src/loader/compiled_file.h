// The .rbc files of --compile: stored code, and the compressed source for builds that cannot use it.
// docs/packing.md gives the format.
#pragma once

#include "loader/stored_code.h"
#include "runtime/values/string.h"

namespace shinku {

// The result is from compiling the source under this path, which no literal of the source can equal.
std::string stand_in_path(std::string_view source);
Result<String*> write_compiled_file(std::string_view source, const CompileResult& result, std::string_view native_code);

class CompiledFile {
 public:
  // Whether it is one, or what damage has left of one.
  static bool is_meant(std::string_view bytes, std::string_view path);
  // Raises LoadError unless it is whole.
  static Result<CompiledFile> read(String* bytes, String* path);

  // As restore_code, with the file's own path for __FILE__. Null if another compiler has made it.
  Unit* restore(CompileResult& result) const;
  [[nodiscard]] Result<String*> source() const;
  // Of what followed __END__.
  [[nodiscard]] size_t data_offset() const { return data_offset_; }

 private:
  String* path_ = nullptr;
  std::string_view native_code_;
  std::string_view code_;
  std::string_view compressed_source_;
  size_t source_size_ = 0;
  size_t data_offset_ = 0;
};

}  // namespace shinku
