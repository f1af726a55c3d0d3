// Spreading splats, and matching arguments to parameters.
#include <algorithm>

#include "interpreter/lone_array.h"
#include "jit/builder/builder.h"

namespace shinku::jit {

namespace {

constexpr int most_lengths = 2;

}  // namespace

std::vector<Node*> Builder::require_elements(Node* array, size_t count) {
  claim(array, Access::read);
  require(is_equal(load(array, places::array_length), fixnum(static_cast<int64_t>(count))));
  std::vector<Node*> elements;
  while (elements.size() < count) elements.push_back(element_at(array, fixnum(std::ssize(elements))));
  return elements;
}

std::optional<std::vector<Node*>> Builder::likely_elements(Node* array) {
  auto length = likely_lengths_.find(array);
  if (length == likely_lengths_.end() || length->second > spread_profile::longest || failures() > 0) return {};
  require(has_type(array, types::array));
  return require_elements(array, length->second);
}

Node* Builder::forward_keywords(Node* keywords) {
  auto known = forwarded_keywords_.find(keywords);
  if (known == forwarded_keywords_.end()) return nullptr;
  std::vector<Node*> pairs = known->second;
  Node* copy = make_hash(pairs);
  forwarded_keywords_[copy] = std::move(pairs);
  return copy;
}

// A Hash that ruby2_keywords has marked would be passed as keywords.
void Builder::require_no_keywords(Node* last_element) {
  auto meeting = [&](const std::function<Condition()>& condition) {
    return Case([=, this] { return require(condition()), last_element; });
  };
  choose({meeting([&] { return !has_type(last_element, types::object); }), meeting([&] {
            return !is_equal(load(last_element, places::cell_type), fixnum(static_cast<int64_t>(CellType::hash)));
          }),
          meeting([&] { return is_less(load(last_element, places::flags), fixnum(Hash::ruby2_keywords_flag)); })});
}

Node* Builder::dispatch_spread(const CallPoint& point, const Call& call) {
  Value profile = (*this)[*find_operand<ValueSite>(instruction())];
  if (profile.is_false() && skip_as_unreached()) return nil();
  Case generally = [&] { return call_generally(point, call); };
  int64_t seen = profile.is_false() ? spread_profile::longer : profile.as_fixnum();
  bool has_splat = point.flags.has(CallFlags::splat);
  Node* keywords = point.flags.has(CallFlags::keyword_hash) ? call.arguments.back() : nullptr;
  auto forwarded = forwarded_keywords_.find(keywords);
  std::vector<Node*> pairs = forwarded == forwarded_keywords_.end() ? std::vector<Node*>() : forwarded->second;
  if (keywords == nil() || !pairs.empty()) seen &= ~spread_profile::keywords;
  if (auto length = likely_lengths_.find(call.arguments[0]); has_splat && length != likely_lengths_.end()) {
    if (failures() == 0 && length->second <= spread_profile::longest)
      seen = (seen & spread_profile::keywords) | int64_t{1} << length->second;
  }
  auto lengths = static_cast<uint64_t>(has_splat ? seen & (spread_profile::longer - 1) : 1);
  bool is_covered = (seen & (spread_profile::longer | spread_profile::keywords)) == 0;
  if (std::popcount(lengths) > most_lengths || failures() > 1) return generally();
  std::vector<Case> cases;
  for (; lengths != 0; lengths &= lengths - 1) {
    cases.emplace_back([&, length = std::countr_zero(lengths)] {
      Call spread = call;
      spread.is_spread = true;
      if (keywords) spread.arguments.pop_back();
      if (keywords && pairs.empty()) require(has_type(keywords, types::nil));
      if (has_splat) spread.arguments = require_elements(call.arguments[0], length);
      if (point.flags.has(CallFlags::ends_in_splat) && !keywords && length > 0)
        require_no_keywords(spread.arguments.back());
      if (pairs.empty() && spread.arguments.size() == 1 && may_keep_lone_array(point))
        require(!has_type(spread.arguments[0], types::array));
      if (!pairs.empty()) spread.keywords = new_array();
      for (size_t index = 0; index < pairs.size(); index += 2) {
        spread.keywords->push(value_of(pairs[index]));
        spread.arguments.push_back(pairs[index + 1]);
      }
      if (spread.keywords) constant(spread.keywords);
      return dispatch(point, spread);
    });
  }
  return choose(cases, is_covered && failures() == 0 && !cases.empty() ? Case() : generally);
}

// As bind_arguments does, for the calls that cannot fail. The result is the callee's first registers.
std::optional<std::vector<Node*>> Builder::bind(Function* callee, const Call& call, bool is_proc) {
  const ParametersImage& parameters = callee->image->parameters;
  Values names = call.keywords ? call.keywords->elements() : Values();
  bool has_rest = parameters.has(ParametersImage::has_rest);
  bool has_keyword_rest = parameters.has(ParametersImage::has_keyword_rest);
  std::vector<Node*> others;  // The keywords that have no parameter. Names and values alternate.
  for (size_t index = 0; index < names.size(); index++)
    others.insert(others.end(), {constant(names[index]), std::span(call.arguments).last(names.size())[index]});
  std::vector<Node*> keywords;
  for (const KeywordImage& keyword : parameters.keywords) {
    Node* name = constant(callee->unit->symbol(keyword.name));
    auto pair = others.begin();
    while (pair != others.end() && *pair != name) pair += 2;
    if (pair == others.end() && keyword.required) return {};
    keywords.push_back(pair == others.end() ? constant(Value::undefined()) : pair[1]);
    if (pair != others.end()) others.erase(pair, pair + 2);
  }
  // With a rest parameter, ruby2_keywords could yet change what becomes of them.
  bool takes_as_hash = !others.empty() && !has_keyword_rest;
  if (takes_as_hash && (!keywords.empty() || has_rest || is_proc || parameters.has(ParametersImage::refuses_keywords)))
    return {};
  std::vector<Node*> given(call.arguments.begin(), call.arguments.end() - std::ssize(names));
  size_t count = given.size() + (takes_as_hash ? 1 : 0);
  size_t least = parameters.required + parameters.post;
  if (!is_proc && (count < least || (count > least + parameters.optional && !has_rest))) return {};
  if (takes_as_hash) given.push_back(make_hash(others));
  if (is_proc && given.size() == 1 && names.empty() && spreads_lone_array(parameters)) {
    if (failures() > 0 || parameters.positional_registers() != parameters.required) return {};
    Node* array = given[0];
    require(has_type(array, types::array));
    claim(array, Access::read);
    require(!is_less(load(array, places::array_length), fixnum(parameters.required)));
    given.clear();
    for (uint16_t index = 0; index < parameters.required; index++) given.push_back(element_at(array, fixnum(index)));
  }
  std::vector<Node*> registers{call.receiver};
  std::span<Node*> left = given;
  auto take = [&](size_t count, size_t available, Value filler) {
    size_t taken = std::min(count, available);
    for (size_t index = 0; index < count; index++) registers.push_back(index < taken ? left[index] : constant(filler));
    left = left.subspan(taken);
  };
  auto spare = [&] { return left.size() - std::min<size_t>(left.size(), parameters.post); };
  take(parameters.required, left.size(), Value::nil());
  take(parameters.optional, spare(), Value::undefined());
  if (has_rest) {
    registers.push_back(make_array({left.begin(), left.begin() + static_cast<ptrdiff_t>(spare())}));
    left = left.subspan(spare());
  }
  take(parameters.post, left.size(), Value::nil());
  registers.insert(registers.end(), keywords.begin(), keywords.end());
  if (!has_keyword_rest) return registers;
  bool forwards = parameters.has(ParametersImage::forwards_all);
  registers.push_back(forwards && others.empty() ? nil() : make_hash(others));
  if (forwards && !others.empty()) forwarded_keywords_[registers.back()] = std::move(others);
  return registers;
}

// A function gets its parameter registers, if it can, which lets it skip binding them.
std::vector<Node*> Builder::slots_for(const Call& call, Function* callee, uint32_t& info) {
  if (auto registers = callee ? bind(callee, call, false) : std::nullopt) {
    info = bound_call_of(callee);
    return std::move(*registers);
  }
  std::vector<Node*> slots{call.receiver};
  slots.insert(slots.end(), call.arguments.begin(), call.arguments.end());
  info = call.arguments.size();
  if (call.keywords) {
    slots.push_back(constant(call.keywords));
    info |= CallInfo::keyword_names;
  }
  return slots;
}

}  // namespace shinku::jit
