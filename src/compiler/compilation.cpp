#include "compiler/compilation.h"

namespace shinku::compiler {

void Compilation::fail(Node node, std::string_view message) {
  if (error) return;
  std::string place = std::string(options.path) + ":" + std::to_string(source.line(node)) + ": ";
  error = CompileError{CompileError::Kind::syntax, place.append(message)};
}

}  // namespace shinku::compiler
