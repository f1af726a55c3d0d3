// The bytecode of recent evals. Templates and class macros evaluate the same text again and again.
#pragma once

#include "loader/stored_code.h"

namespace shinku {

class RecentEval {
 public:
  // Nothing if such code is not kept.
  static std::optional<RecentEval> find(std::string_view source, const CompileOptions& options);

  // False if the result is not at hand.
  bool read(CompileResult& result) const;
  // Most text is evaluated only once, so it keeps a result only when it is given that for the second time.
  void write(const CompileResult& result) const;

 private:
  CodeKey key_{};
};

}  // namespace shinku
