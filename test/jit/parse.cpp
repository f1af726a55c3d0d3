#include "parse.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "jit/ir/graph.h"
#include "runtime/value.h"

namespace shinku::jit {

namespace {

// The size if it is not among them.
size_t index_among(std::span<const char* const> names, const std::string& name) {
  return std::ranges::find(names, name) - names.begin();
}

Type parse_type(const std::string& text) {
  Type type = types::none;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, '|');) {
    for (auto [name, members] : type_names) type |= part == name ? members : Type{};
  }
  return type;
}

Place parse_place(const std::string& text) {
  size_t plus = text.find('+');
  size_t hash = text.find('#');
  return {.kind = static_cast<Place::Kind>(index_among(place_names, text.substr(0, plus))),
          .offset = static_cast<uint16_t>(std::stoul(text.substr(plus + 1))),
          .name = hash == std::string::npos ? 0 : static_cast<uint32_t>(std::stoul(text.substr(hash + 1)))};
}

bool is_numbered(const std::string& word, char letter) {
  return word.size() > 1 && word[0] == letter && std::isdigit(word[1]) != 0;
}

class Parser {
 public:
  explicit Parser(Graph& graph) : graph_(graph) {}

  void parse_line(std::string line) {
    bool is_node = line.starts_with(' ');
    std::ranges::replace_if(
        line, [](char each) { return each == ':' || each == ']'; }, ' ');
    std::istringstream words(line);
    is_node ? parse_node(words) : parse_block(words);
  }

  [[nodiscard]] bool is_complete() const {
    auto is_defined = [](const auto& named) { return named.second->block != nullptr; };
    return !blocks_.empty() && blocks_.size() == graph_.blocks.size() && std::ranges::all_of(values_, is_defined);
  }

 private:
  BasicBlock* block_named(const std::string& name) {
    BasicBlock*& block = blocks_[name];
    return block ? block : block = graph_.new_block();
  }

  Node* value_named(const std::string& word) {
    if (word == "nil") return graph_.constant(Value::nil().bits());
    if (word == "undefined") return graph_.constant(Value::undefined().bits());
    if (word == "true" || word == "false") return graph_.boolean(word == "true");
    if (word.starts_with("0x")) return graph_.constant(std::stoull(word, nullptr, 16));
    if (word.ends_with('d')) return graph_.raw_double(std::stod(word));
    if (!is_numbered(word, 'v')) return graph_.fixnum(std::stoll(word));
    Node*& value = values_[word];
    return value ? value : value = graph_.new_node(Op::constant, types::none);
  }

  void parse_block(std::istream& words) {
    std::string word;
    words >> word;
    graph_.append_block(block_named(word));
    while (words >> word) {
      if (word != "from") graph_.blocks.back()->predecessors.push_back(block_named(word));
    }
  }

  void parse_node(std::istream& words) {
    std::string word;
    words >> word;
    Node* node = is_numbered(word, 'v') ? value_named(word) : graph_.new_node(Op::constant, types::none);
    if (is_numbered(word, 'v')) {
      words >> word;
      node->type = parse_type(word);
      words >> word >> word;
    }
    node->op = static_cast<Op>(index_among(op_names, word));
    node->block = graph_.blocks.back();
    (node->op == Op::phi ? node->block->phis : node->block->nodes).push_back(node);
    FrameState* frame = nullptr;
    while (words >> word) {
      if (word.starts_with('[')) {
        FrameState*& link = frame ? frame->caller : node->state;
        frame = link = graph_.new_state({.pc = static_cast<uint32_t>(std::stoul(word.substr(1)))});
      } else if (frame) {
        frame->values.push_back(value_named(word));
      } else if (!parse_attribute(node, word)) {
        node->inputs.push_back(value_named(word));
      }
    }
  }

  bool parse_attribute(Node* node, const std::string& word) {
    if (word == "not") {
      node->is_negated = true;
    } else if (word == "pinned") {
      node->is_pinned = true;
    } else if (word == "no_barrier") {
      node->needs_barrier = false;
    } else if (size_t test = index_among(test_names, word); test < test_names.size()) {
      node->test = static_cast<Test>(test);
    } else if (std::isupper(word[0]) != 0) {
      node->immediate = parse_type(word);
    } else if (word[0] == '@') {
      node->immediate = static_cast<int64_t>(std::stoull(word.substr(1), nullptr, 16));
    } else if (word.starts_with("size=")) {
      node->size = std::stoul(word.substr(word.find('=') + 1));
    } else if (word.find('+') != std::string::npos) {
      node->immediate = std::bit_cast<int64_t>(parse_place(word));
    } else if (is_numbered(word, 'b')) {
      node->block->successors.push_back(block_named(word));
    } else {
      return false;
    }
    return true;
  }

  Graph& graph_;
  std::map<std::string, BasicBlock*> blocks_;
  std::map<std::string, Node*> values_;
};

}  // namespace

bool parse_graph(const std::string& text, Graph& graph) {
  Parser parser(graph);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) parser.parse_line(line);
  return parser.is_complete();
}

}  // namespace shinku::jit
