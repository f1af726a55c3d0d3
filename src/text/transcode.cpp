// The conversion loop: what is held between steps and calls, and what happens after an error.
#include "text/transcode.h"

#include <bit>
#include <cstdio>
#include <utility>

#include "text/conversion/route.h"
#include "text/utf8.h"

namespace shinku {

using conversion::Reading;

struct Transcoder::Stage {
  std::unique_ptr<conversion::Step> step;
  std::string queue;  // Its input, from `start` on.
  size_t start = 0;

  [[nodiscard]] std::string_view waiting() const { return std::string_view(queue).substr(start); }
  void drop(size_t count) {
    start += count;
    if (start >= queue.size() - start) queue.erase(0, std::exchange(start, 0));
  }
  [[nodiscard]] StepName name() const {
    return {step->source, step->destination, step->source_name, step->destination_name};
  }
};

struct Transcoder::Call {
  std::string_view& input;
  std::string& output;
  uint32_t flags;
  size_t first_size;  // Of the output.
  size_t size_limit;  // One character may pass it.
};

Transcoder::Transcoder(uint32_t flags) : flags_(flags) {}
Transcoder::~Transcoder() = default;

std::unique_ptr<Transcoder> Transcoder::open(std::optional<EncodingId> source, std::optional<EncodingId> destination,
                                             uint32_t flags) {
  if (std::popcount(flags & newline_decorators) > 1 || ((flags & xml_text) && (flags & xml_attribute_content))) {
    return nullptr;
  }
  auto transcoder = std::make_unique<Transcoder>(flags);
  if ((source || destination) && !(source && destination && transcoder->add_route(*source, *destination))) {
    return nullptr;
  }
  if (!(flags & decorators)) return transcoder;
  auto decorate = [&](Flag flag, std::string_view name) {
    if (flags & flag) static_cast<void>(transcoder->add_decorator(name, Place::beside_text));
  };
  decorate(xml_text, "xml_text_escape");
  decorate(xml_attribute_content, "xml_attr_content_escape");
  decorate(xml_attribute_quote, "xml_attr_quote");
  decorate(crlf_newline, "crlf_newline");
  decorate(cr_newline, "cr_newline");
  decorate(lf_newline, "lf_newline");
  decorate(universal_newline, "universal_newline");
  return transcoder;
}

bool Transcoder::add_route(EncodingId source, EncodingId destination) {
  conversion::Route route = conversion::open_route(source, destination);
  if (has_started_ || !route[0]) return false;
  for (auto& step : route) {
    if (step) stages_.push_back({std::move(step)});
  }
  insertion_encoding_ = ends_in_encoder() ? stages_.back().step->source : destination;
  source_ = source_.value_or(source);
  destination_ = destination;
  return true;
}

bool Transcoder::add_decorator(std::string_view name, Place place) {
  std::unique_ptr<conversion::Step> step = conversion::open_decorator(name);
  if (has_started_ || !step) return false;
  size_t index = stages_.size() - (place == Place::beside_text && ends_in_encoder());
  if (place == Place::first) {
    std::optional<EncodingId> first = stages_.empty() ? std::nullopt : stages_[0].step->source;
    index = first && ascii_compatible_form(*first);
  }
  stages_.insert(stages_.begin() + ptrdiff_t(index), {std::move(step)});
  return true;
}

void Transcoder::remove_newline_decorators() {
  std::erase_if(stages_, [](const Stage& stage) { return stage.step->destination_name.ends_with("_newline"); });
  finished_stages_ = std::min(finished_stages_, stages_.size());
  bytes_to_read_again_ = 0;
  flags_ &= ~newline_decorators;
}

std::vector<Transcoder::StepName> Transcoder::steps() const {
  std::vector<StepName> names;
  names.reserve(stages_.size());
  for (const Stage& stage : stages_) names.push_back(stage.name());
  return names;
}

bool Transcoder::ends_in_encoder() const {
  return !stages_.empty() && stages_.back().step->takes_insertions && stages_.back().step->source;
}

bool Transcoder::has_failed() const {
  return status_ == Status::invalid_byte_sequence || status_ == Status::incomplete_input ||
         status_ == Status::undefined_conversion;
}

Transcoder::Status Transcoder::convert(std::string_view& input, std::string& output, uint32_t flags, size_t room) {
  has_started_ = true;
  Call call{input, output, flags, output.size(), output.size() + std::min(room, SIZE_MAX - output.size())};
  do {
    bytes_to_read_again_ = 0;
    output += unwritten_;
    unwritten_.clear();
    status_ = stages_.empty() ? copy(call) : run(call);
  } while (has_failed() && recover());
  if (output.size() <= call.size_limit) return status_;
  unwritten_.assign(output, call.size_limit);
  output.resize(call.size_limit);
  return status_ = Status::destination_buffer_full;
}

Transcoder::Status Transcoder::copy(Call& call) {
  if (call.output.size() > call.size_limit) return Status::destination_buffer_full;
  bool stops = call.flags & stop_after_output;
  if (stops && call.output.size() > call.first_size) return Status::after_output;
  size_t count = std::min({call.input.size(), call.size_limit - call.output.size(), stops ? 1 : SIZE_MAX});
  call.output += call.input.substr(0, count);
  call.input.remove_prefix(count);
  if (stops && count > 0) return Status::after_output;
  if (!call.input.empty()) return Status::destination_buffer_full;
  return call.flags & partial_input ? Status::source_buffer_empty : Status::finished;
}

// Converts some of what waits for a stage. False if that is not yet a whole character.
bool Transcoder::advance(size_t index, Call& call, std::optional<Status>& failure) {
  Stage& stage = stages_[index];
  std::string_view text = stage.waiting();
  if (text.empty()) return false;
  std::string& out = index + 1 == stages_.size() ? call.output : stages_[index + 1].queue;
  if (call.flags & reads_ahead) {
    std::string_view rest = text;
    stage.step->convert_run(rest, out);
    if (rest.size() < text.size()) {
      stage.drop(text.size() - rest.size());
      return true;
    }
  }
  Reading reading = stage.step->convert_character(text, out);
  size_t unit = stage.step->unit_bytes;
  bool is_at_end = finished_stages_ == index && (index > 0 || (call.input.empty() && !(call.flags & partial_input)));
  switch (reading.verdict) {
    case Reading::converted: stage.drop(reading.bytes); break;
    case Reading::undefined: failure = fail(Status::undefined_conversion, index, reading.bytes, reading.bytes); break;
    case Reading::incomplete:
      if (!is_at_end) return false;
      failure = fail(Status::incomplete_input, index, text.size(), text.size());
      break;
    case Reading::invalid:
      if (text.size() < unit && !is_at_end) return false;
      size_t bytes = reading.bytes <= unit ? std::min(unit, text.size()) : (reading.bytes - 1) / unit * unit;
      failure = fail(Status::invalid_byte_sequence, index, bytes, std::max<size_t>(bytes, reading.bytes));
  }
  return true;
}

Transcoder::Status Transcoder::run(Call& call) {
  constexpr size_t most_growth = 8, piece_bytes = 1 << 14;
  Stage& first = stages_.front();
  bool is_single = stages_.size() == 1;
  bool stops = call.flags & stop_after_output;
  while (call.output.size() <= call.size_limit) {
    size_t index = stages_.size();
    std::optional<Status> failure;
    while (index > 0 && !advance(index - 1, call, failure)) index--;
    if (failure) return *failure;
    if (index > 0) continue;
    if (stops && finished_stages_ == 0 && call.output.size() > call.first_size) return Status::after_output;

    if (finished_stages_ == 0 && !call.input.empty()) {
      std::string& out = is_single ? call.output : stages_[1].queue;
      size_t count = 0;
      if (first.queue.empty() && !stops && (is_single || (call.flags & reads_ahead))) {
        size_t room = call.size_limit - call.output.size();
        std::string_view rest = call.input.substr(0, std::min(room / most_growth, is_single ? SIZE_MAX : piece_bytes));
        first.step->convert_run(rest, out);
        count = rest.data() - call.input.data();
      }
      if (count == 0 && first.queue.empty()) {
        Reading reading = first.step->convert_character(call.input, out);
        if (reading.verdict == Reading::converted || reading.verdict == Reading::undefined) count = reading.bytes;
        if (reading.verdict == Reading::undefined) {
          first.queue = call.input.substr(0, count);
          call.input.remove_prefix(count);
          return fail(Status::undefined_conversion, 0, count, count);
        }
      }
      // Anything else is fed a byte at a time, so that no more is taken than it needs.
      if (count == 0) first.queue += call.input[count++];
      call.input.remove_prefix(count);
    } else if (finished_stages_ == stages_.size()) {
      return Status::finished;
    } else if (finished_stages_ == 0 && (call.flags & partial_input)) {
      return Status::source_buffer_empty;
    } else {
      size_t next = ++finished_stages_;
      stages_[next - 1].step->finish(next == stages_.size() ? call.output : stages_[next].queue);
    }
  }
  return Status::destination_buffer_full;
}

Transcoder::Status Transcoder::fail(Status status, size_t index, size_t bytes, size_t bytes_examined) {
  Stage& stage = stages_[index];
  error_.step = stage.name();
  error_.bytes = stage.waiting().substr(0, bytes);
  error_.read_again = stage.waiting().substr(bytes, bytes_examined - bytes);
  stage.drop(bytes);
  if (index == 0) bytes_to_read_again_ = stage.waiting().size();
  return status;
}

static bool keeps_its_bytes(std::string_view text, EncodingId source, EncodingId destination) {
  return source == destination || (is_ascii_compatible(source) && is_ascii_compatible(destination) && is_ascii(text));
}

std::optional<std::string> convert_text(std::string_view text, EncodingId source, EncodingId destination) {
  if (keeps_its_bytes(text, source, destination)) return std::string(text);
  std::optional<std::string> result;
  for (const auto& step : conversion::open_route(source, destination)) {
    if (!step) break;
    std::string output;
    step->convert_run(text, output);
    if (!text.empty()) return std::nullopt;
    step->finish(output);
    text = result.emplace(std::move(output));
  }
  return result;
}

// Inserts what the flags ask for in place of an error.
bool Transcoder::recover() {
  bool is_undefined = status_ == Status::undefined_conversion;
  if (is_undefined ? (flags_ & undefined_mask) == undefined_replace : (flags_ & invalid_mask) == invalid_replace) {
    auto [text, encoding] = replacement();
    return insert_output(text, encoding);
  }
  if (!is_undefined || (flags_ & undefined_mask) != undefined_reference) return false;
  std::optional<std::string> characters = convert_text(error_.bytes, *error_.step.source, EncodingId::utf_8);
  if (!characters) return false;
  std::string references;
  for (size_t at = 0, length; at < characters->size(); at += length) {
    length = utf8::length_from_lead((*characters)[at]);
    char reference[16];
    std::snprintf(reference, sizeof reference, "&#x%X;", utf8::decode(&(*characters)[at], int(length)));
    references += reference;
  }
  return insert_output(references, EncodingId::us_ascii);
}

bool Transcoder::insert_output(std::string_view text, EncodingId id) {
  has_started_ = true;
  if (text.empty()) return true;
  std::optional<std::string> prepared;
  if (EncodingId wanted = insertion_encoding_.value_or(id); !keeps_its_bytes(text, id, wanted)) {
    if (!(prepared = convert_text(text, id, wanted))) return false;
    text = *prepared;
  }
  if (stages_.empty() || !stages_.back().step->takes_insertions) {
    unwritten_ += text;
    return true;
  }
  stages_.back().step->convert_run(text, unwritten_);
  return text.empty();
}

bool Transcoder::set_replacement(std::string_view text, EncodingId id) {
  std::optional<std::string> prepared = convert_text(text, id, insertion_encoding_.value_or(id));
  if (!prepared) return false;
  replacement_ = std::move(prepared);
  replacement_encoding_ = insertion_encoding_.value_or(id);
  return true;
}

std::pair<std::string_view, EncodingId> Transcoder::replacement() const {
  if (replacement_) return {*replacement_, replacement_encoding_};
  if (insertion_encoding_ == EncodingId::utf_8) return {"\uFFFD", EncodingId::utf_8};
  return {"?", EncodingId::us_ascii};
}

std::string Transcoder::put_back(size_t limit) {
  size_t count = std::min(limit, bytes_to_read_again_);
  if (count == 0) return {};
  std::string& queue = stages_.front().queue;
  std::string bytes = queue.substr(queue.size() - count);
  queue.resize(queue.size() - count);
  stages_.front().drop(0);
  bytes_to_read_again_ -= count;
  return bytes;
}

}  // namespace shinku
