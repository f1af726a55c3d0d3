// Libraries that CRuby has as C extensions and that are built in here. They define nothing until they are required.
// One may have a C++ half, which runs first, and a Ruby half in stdlib/NAME.rb.
#pragma once

#include "runtime/value.h"

namespace shinku {

// `EXTENSION("etc") { ...; return success; }` runs at the first `require "etc"` or `require "etc.so"`.
struct ExtensionRegistration {
  std::string_view name;
  Status (*define)();
  ExtensionRegistration* next;
  ExtensionRegistration(std::string_view name, Status (*define)());
};
#define EXTENSION(name)                                                                  \
  static ::shinku::Status define_extension();                                            \
  static ::shinku::ExtensionRegistration extension_registration(name, define_extension); \
  static ::shinku::Status define_extension()

// As `class Name` and `module Name` do it, since the program may have used the name first.
Result<Module*> open_extension_class(Module* outer, std::string_view name);
Result<Module*> open_extension_module(Module* outer, std::string_view name);

}  // namespace shinku
