// Which Ruby a shared object was built for. Even loading it could run its code, so this only reads the file.
#pragma once

namespace shinku::capi {

struct BinaryFacts {
  const char* problem = nullptr;  // Why it must not be loaded.
  bool claims_objects = false;    // It was built with Shinku's headers.
};
BinaryFacts examine_binary(const char* path);

}  // namespace shinku::capi
