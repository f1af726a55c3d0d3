// shinku-image: compiles the core library while Shinku is built, and lists or checks the code of any Ruby file.
#include <cstdio>
#include <fstream>
#include <span>
#include <sstream>

#include "bytecode/print.h"
#include "bytecode/verify.h"
#include "compiler/compile.h"

namespace shinku {
namespace {

constexpr const char* usage = R"(usage: shinku-image OUT SRC_DIR FILE...   write the image of these core files
       shinku-image --dump FILE...        print the code of ordinary files
       shinku-image --dump-core FILE...   print the code of core files
       shinku-image --verify FILE...      only compile and verify ordinary files
)";

bool report(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  return false;
}

// Compiles and verifies one file, and appends its image.
bool append_image(const std::string& file, std::string_view shown_path, CompileOptions::Mode mode,
                  std::vector<uint8_t>& images) {
  std::ifstream input(file, std::ios::binary);
  if (!input) return report(file + ": cannot read");
  std::ostringstream source;
  source << input.rdbuf();
  CompileOptions options;
  options.mode = mode;
  options.path = shown_path;
  CompileResult result = compile(source.str(), options);
  if (result.error) return report(result.error->message);
  if (auto fault = verify(*reinterpret_cast<const UnitImage*>(result.image.data())))
    return report(file + ": " + *fault);
  images.insert(images.end(), result.image.begin(), result.image.end());
  return true;
}

bool inspect_files(std::string_view option, std::span<char*> files) {
  bool succeeded = true;
  for (const char* file : files) {
    std::vector<uint8_t> image;
    auto mode = option == "--dump-core" ? CompileOptions::Mode::core : CompileOptions::Mode::file;
    succeeded &= append_image(file, file, mode, image);
    if (image.empty() || option == "--verify") continue;
    std::fputs(disassemble(*reinterpret_cast<const UnitImage*>(image.data())).c_str(), stdout);
  }
  return succeeded;
}

bool write_core_image(const std::string& output_path, const std::string& folder, std::span<char*> files) {
  std::vector<uint8_t> images;
  bool succeeded = true;
  for (const char* file : files) {
    std::string shown_path = std::string("<internal:") + file + ">";
    succeeded &= append_image(folder + "/" + file, shown_path, CompileOptions::Mode::core, images);
  }
  if (!succeeded) return false;
  std::ofstream output(output_path, std::ios::binary);
  output.write(reinterpret_cast<const char*>(images.data()), static_cast<std::streamsize>(images.size()));
  return output.flush() || report(output_path + ": cannot write");
}

bool run(std::span<char*> arguments) {
  if (arguments.size() < 2) return report(usage);
  std::string_view first = arguments[0];
  if (first == "--dump" || first == "--dump-core" || first == "--verify") {
    return inspect_files(first, arguments.subspan(1));
  }
  return first.starts_with("--") ? report(usage) : write_core_image(arguments[0], arguments[1], arguments.subspan(2));
}

}  // namespace
}  // namespace shinku

int main(int argc, char** argv) { return shinku::run(std::span(argv, argc).subspan(1)) ? 0 : 1; }
