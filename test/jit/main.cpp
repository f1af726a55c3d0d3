// Tests each pass alone: PASS/NAME.ir holds a comment, the graph `before` and the graph `after`.
//
//   shinku-jit-test [--update] FOLDER      --update rewrites every `after`
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"
#include "parse.h"

namespace {

using namespace shinku::jit;
namespace fs = std::filesystem;

constexpr std::string_view before_mark = "before:\n";
constexpr std::string_view after_mark = "after:\n";

// What is wrong, or nothing.
std::string run_test(const Pass& pass, const fs::path& path, bool updates) {
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  std::string text = contents.str();
  size_t start = text.find(before_mark);
  size_t end = text.find(after_mark);
  if (start >= end || end == std::string::npos) return "it needs `before:` and then `after:`";
  start += before_mark.size();

  Graph graph;
  if (!parse_graph(text.substr(start, end - start), graph)) return "`before` uses a name that it does not define";
  graph.analyze();
  if (std::string problem = verify_graph(graph); !problem.empty()) return "before the pass, " + problem;
  pass.run(graph);
  if (std::string problem = verify_graph(graph); !problem.empty()) return "after the pass, " + problem;

  std::string wanted = text.substr(0, end + after_mark.size()) + print_graph(graph);
  if (updates) std::ofstream(path) << wanted;
  return updates || wanted == text ? "" : "the pass gave\n" + print_graph(graph);
}

}  // namespace

int main(int count, char** arguments) {
  bool updates = count == 3 && std::string_view(arguments[1]) == "--update";
  if (count != 2 && !updates) {
    std::cerr << "usage: shinku-jit-test [--update] FOLDER\n";
    return 2;
  }
  int passed = 0;
  int failed = 0;
  auto record = [&](const fs::path& path, const std::string& problem) {
    (problem.empty() ? passed : failed)++;
    if (!problem.empty()) std::cout << "FAILED: " << path.string() << ": " << problem << "\n";
  };
  for (const Pass& pass : all_passes()) {
    fs::path folder = fs::path(arguments[count - 1]) / pass.name;
    std::error_code error;
    for (const auto& file : fs::directory_iterator(folder, error)) record(file, run_test(pass, file, updates));
    if (error) record(folder, "this pass has no tests");
  }
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}
