// The cache of compiled files, in a folder of the user's. See docs/loading.md.
//
// Each path has one entry, which an edit of the file replaces. Entries appear by rename, so processes need no lock.
// Whatever goes wrong with the cache, the file is just compiled.
#pragma once

#include "loader/stored_code.h"

namespace shinku {

class CacheEntry {
 public:
  // Nothing if the cache is off, or such code is not kept.
  static std::optional<CacheEntry> find(std::string_view source, const CompileOptions& options);

  // As restore_code. The image is in the heap.
  const UnitImage* read(CompileResult& result) const;
  void write(const CompileResult& result) const;

 private:
  std::string path_;
  CodeKey key_{};
};

}  // namespace shinku
