// Shinku::Compiler, under --compile and --pack.
#include "loader/compiled_file.h"
#include "loader/extension.h"
#include "loader/pipeline.h"
#include "runtime/calls/builtin.h"

namespace shinku {

using Mode = CompileOptions::Mode;

// The bytes of its .rbc file. A mistake is reported under the source's own path.
static Value compiled_file(Value /*self*/, String* source, String* path, String* native_code) {
  CompileResult result;
  CompileOptions options{.mode = Mode::main_script};
  TRY(compile_for_later(source, path, options, result));
  std::string stand_in = stand_in_path(source->bytes());
  options.path = stand_in;
  TRY(run_compiler(source, options, result));
  return TRY(write_compiled_file(source->bytes(), result, native_code->bytes()));
}

// What a packed program runs in place of this source.
static Value stored_code(Value /*self*/, String* source, String* path, Value is_main) {
  CompileResult result;
  CompileOptions options{.mode = is_main.is_truthy() ? Mode::main_script : Mode::file};
  TRY(compile_for_later(source, path, options, result));
  return new_string(store_code(result, key_of_options(options)), EncodingId::binary);
}

EXTENSION("shinku/compiler") {
  Module* compiler = TRY(open_extension_module(TRY(open_extension_module(classes.object, "Shinku")), "Compiler"));
  define_singleton_method(compiler, "compiled_file", compiled_file);
  define_singleton_method(compiler, "stored_code", stored_code);
  return success;
}

}  // namespace shinku
