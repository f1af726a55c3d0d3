#include "jit/builder/arguments.h"

#include <algorithm>
#include <utility>

#include "interpreter/lone_array.h"
#include "interpreter/parameters.h"
#include "jit/builder/builder.h"
#include "jit/builder/calls.h"
#include "jit/builder/claims.h"
#include "jit/builder/operators.h"
#include "jit/builder/values.h"

namespace shinku::jit {

namespace {

constexpr int most_lengths = 2;

}  // namespace

static std::vector<Node*> require_elements(Builder& b, Node* array, size_t count) {
  claim(b, array, Access::read);
  b.require(is_equal(b.load(array, places::array_length), b.fixnum(static_cast<int64_t>(count))));
  std::vector<Node*> elements;
  while (elements.size() < count) elements.push_back(element_at(b, array, b.fixnum(std::ssize(elements))));
  return elements;
}

std::optional<std::vector<Node*>> likely_elements(Builder& b, Node* array) {
  std::optional<size_t> length = b.hints.likely_length(array);
  if (!length || *length > spread_profile::longest || b.failures() > 0) return {};
  b.require(has_type(array, types::array));
  return require_elements(b, array, *length);
}

Node* forward_keywords(Builder& b, Node* keywords) {
  std::vector<Node*> pairs = b.hints.forwarded_keywords(keywords);
  if (pairs.empty()) return nullptr;
  Node* copy = make_hash(b, pairs);
  b.hints.note_forwarded_keywords(copy, std::move(pairs));
  return copy;
}

// A Hash that ruby2_keywords has marked would be passed as keywords.
static void require_no_keywords(Builder& b, Node* last_element) {
  auto meeting = [&](const std::function<Condition()>& condition) {
    return Case([=, &b] { return b.require(condition()), last_element; });
  };
  b.choose(
      {meeting([&] { return !has_type(last_element, types::cell); }), meeting([&] {
         return !is_equal(b.load(last_element, places::cell_type), b.fixnum(static_cast<int64_t>(CellType::hash)));
       }),
       meeting([&] { return is_less(b.load(last_element, places::flags), b.fixnum(Hash::ruby2_keywords_flag)); })});
}

// The list may be null.
static Array* longer_list(Builder& b, Array* list, Value name) {
  Value recorded = b.recorder ? b.recorder->try_step(StepKind::longer_list, {list, name}) : Value::undefined();
  if (!recorded.is_undefined()) return recorded.as<Array>();
  Array* longer = new_array(list ? list->elements() : Values());
  longer->push(name);
  return value_of(b.constant(longer)).as<Array>();
}

Node* dispatch_spread(Builder& b, const CallPoint& point, const Call& call) {
  Value profile = b[*find_operand<ValueSite>(b.instruction())];
  if (profile.is_false() && b.skip_as_unreached()) return b.nil();
  Case generally = [&] { return call_generally(b, point, call); };
  int64_t seen = profile.is_false() ? spread_profile::longer : profile.as_fixnum();
  bool has_splat = point.flags.has(CallFlags::splat);
  Node* keywords = point.flags.has(CallFlags::keyword_hash) ? call.arguments.back() : nullptr;
  std::vector<Node*> pairs = b.hints.forwarded_keywords(keywords);
  if (keywords == b.nil() || !pairs.empty()) seen &= ~spread_profile::keywords;
  if (auto length = b.hints.likely_length(call.arguments[0]); has_splat && length) {
    if (b.failures() == 0 && *length <= spread_profile::longest)
      seen = (seen & spread_profile::keywords) | int64_t{1} << *length;
  }
  auto lengths = static_cast<uint64_t>(has_splat ? seen & (spread_profile::longer - 1) : 1);
  bool is_covered = (seen & (spread_profile::longer | spread_profile::keywords)) == 0;
  if (std::popcount(lengths) > most_lengths || b.failures() > 1) return generally();
  std::vector<Case> cases;
  for (; lengths != 0; lengths &= lengths - 1) {
    cases.emplace_back([&, length = std::countr_zero(lengths)] {
      Call spread = call;
      spread.is_spread = true;
      if (keywords) spread.arguments.pop_back();
      if (keywords && pairs.empty()) b.require(has_type(keywords, types::nil));
      if (has_splat) spread.arguments = require_elements(b, call.arguments[0], length);
      if (point.flags.has(CallFlags::ends_in_splat) && !keywords && length > 0)
        require_no_keywords(b, spread.arguments.back());
      if (pairs.empty() && spread.arguments.size() == 1 && may_keep_lone_array(point))
        b.require(!has_type(spread.arguments[0], types::array));
      for (size_t index = 0; index < pairs.size(); index += 2) {
        spread.keywords = longer_list(b, index == 0 ? nullptr : spread.keywords, value_of(pairs[index]));
        spread.arguments.push_back(pairs[index + 1]);
      }
      return dispatch(b, point, spread);
    });
  }
  return b.choose(cases, is_covered && b.failures() == 0 && !cases.empty() ? Case() : generally);
}

namespace {

// Binds nodes. Where the interpreter would raise or run Ruby, it gives up.
class NodeBinder {
 public:
  NodeBinder(Builder& b, Function* callee, const Call& call) : registers{call.receiver}, b_(b), callee_(callee) {
    Values names = call.keywords ? call.keywords->elements() : Values();
    positional_.assign(call.arguments.begin(), call.arguments.end() - std::ssize(names));
    for (size_t index = 0; index < names.size(); index++)
      keywords_.insert(keywords_.end(), {b.constant(names[index]), call.arguments[positional_.size() + index]});
  }

  std::vector<Node*> registers;

  [[nodiscard]] std::span<Node* const> positional() const { return positional_; }
  [[nodiscard]] bool has_keywords() const { return !keywords_.empty(); }

  // With a rest parameter, ruby2_keywords could yet change what becomes of them.
  bool pass_keywords_as_hash() {
    if (parameters().has(ParametersImage::has_rest)) return false;
    positional_.push_back(make_hash(b_, std::exchange(keywords_, {})));
    return true;
  }

  bool spread_lone_array() {
    uint16_t count = parameters().required;
    if (b_.failures() > 0 || parameters().positional_registers() != count) return false;
    Node* array = b_.require_type(positional_[0], types::array);
    claim(b_, array, Access::read);
    b_.require(!is_less(b_.load(array, places::array_length), b_.fixnum(count)));
    positional_.clear();
    for (uint16_t index = 0; index < count; index++) positional_.push_back(element_at(b_, array, b_.fixnum(index)));
    return true;
  }

  void put(Node* value) { registers.push_back(value); }
  void put(Value value) { put(b_.constant(value)); }
  void put_array(std::span<Node* const> elements) { put(make_array(b_, {elements.begin(), elements.end()})); }

  Result<bool> put_keyword(Symbol name) {
    for (auto pair = keywords_.begin(); pair != keywords_.end(); pair += 2) {
      if (value_of(*pair) != Value(name)) continue;
      put(pair[1]);
      keywords_.erase(pair, pair + 2);
      return true;
    }
    return false;
  }

  void put_other_keywords() {
    put(make_hash(b_, keywords_));
    if (parameters().has(ParametersImage::forwards_all)) b_.hints.note_forwarded_keywords(registers.back(), keywords_);
  }

  void fail(BindingError /*error*/) {}

 private:
  [[nodiscard]] const ParametersImage& parameters() const { return callee_->image->parameters; }

  Builder& b_;
  Function* callee_;
  std::vector<Node*> positional_;
  std::vector<Node*> keywords_;  // Those that no parameter has taken yet. Names and values alternate.
};

}  // namespace

std::optional<std::vector<Node*>> bind(Builder& b, Function* callee, const Call& call, bool is_proc) {
  NodeBinder binder(b, callee, call);
  if (!bind_parameters(callee, is_proc, binder)) return {};
  return std::move(binder.registers);
}

std::vector<Node*> slots_for(Builder& b, const Call& call, Function* callee, uint32_t& info) {
  if (auto registers = callee ? bind(b, callee, call, false) : std::nullopt) {
    info = bound_call_of(callee);
    return std::move(*registers);
  }
  std::vector<Node*> slots{call.receiver};
  slots.insert(slots.end(), call.arguments.begin(), call.arguments.end());
  info = call.arguments.size();
  if (call.keywords) {
    slots.push_back(b.constant(call.keywords));
    info |= CallInfo::keyword_names;
  }
  return slots;
}

}  // namespace shinku::jit
