// What an IO is: a descriptor with a buffer each way.
//
// Reads and writes are made under a Hold, once the descriptor is ready. Only the wait for that lets other
// threads run, so after anything that may wait, the buffers may have changed.
#pragma once

#include <optional>

#include "runtime/threads/thread.h"
#include "runtime/values/string.h"
#include "text/transcode.h"

namespace shinku {

// Bytes that come in at the back and leave at the front.
class ByteQueue {
 public:
  ByteQueue() = default;
  ByteQueue(const ByteQueue&) = delete;
  ~ByteQueue();

  [[nodiscard]] std::string_view bytes() const { return {data_ + start_, end_ - start_}; }
  [[nodiscard]] size_t size() const { return end_ - start_; }
  void drop(size_t count) { start_ += count; }
  void clear() { start_ = end_ = 0; }
  // As clear, and gives the memory back.
  void release();
  // Room for this many at the back, which commit then adds.
  char* reserve(size_t count);
  void commit(size_t count) { end_ += count; }
  void append(std::string_view bytes);
  void prepend(std::string_view bytes);

 private:
  char* data_ = nullptr;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t capacity_ = 0;
};

struct Stream : PublicNative<Stream, CellType::file, FileObject> {
  enum : uint16_t {
    initialized = 1 << 0,
    readable = 1 << 1,
    writable = 1 << 2,
    sync = 1 << 3,
    binary = 1 << 4,
    borrowed = 1 << 5,  // Closing or collecting it leaves the descriptor open.
    probed = 1 << 6,    // The next three are known.
    always_ready = 1 << 7,
    terminal = 1 << 8,
    socket = 1 << 9,  // Each call can be told not to block, so it is tried before any wait.
  };
  static constexpr size_t buffer_bytes = 8192;

  int descriptor = -1;
  uint16_t mode = 0;
  std::optional<EncodingId> external;  // Empty while it follows the default.
  std::optional<EncodingId> internal;
  uint32_t conversion_flags = 0;  // Transcoder's.
  int64_t line_number = 0;
  double timeout_seconds = -1;
  ByteQueue input;
  ByteQueue output;
  ByteQueue decoded;         // Converted from the input, and not yet read.
  size_t pushback_room = 0;  // The most that was pushed back into an empty buffer.
  // These two are opened at first use.
  std::unique_ptr<Transcoder> decoder;
  std::unique_ptr<Transcoder> encoder;
  Field<Stream*> writer;  // The other half of a two-way pipe.
  WaitList waiters;
  uint32_t waiting_count = 0;
  WaitList closers;  // They keep the descriptor until no fiber's scheduler is watching it.
  // A write that has to wait halfway keeps other writes out, so that their bytes do not mix.
  Field<Fiber*> writing_fiber;
  WaitList next_writers;

  ~Stream();
  void trace(Tracer& tracer);
  [[nodiscard]] bool is(uint16_t flag) const { return (mode & flag) != 0; }
  [[nodiscard]] EncodingId read_encoding() const;
  [[nodiscard]] bool decodes() const { return internal || (conversion_flags & Transcoder::newline_decorators); }
  [[nodiscard]] bool has_buffered_input() const { return input.size() > 0 || decoded.size() > 0; }
  Stream* write_half() {
    if (writer) claim(writer, Access::write);
    return writer ? writer.get() : this;
  }

  // Finds out what the descriptor is. Returns the size of a regular file, and otherwise zero.
  int64_t examine();
  Status check_open();
  // These two also settle the buffer of the other direction.
  Status prepare_to_read();
  Status prepare_to_write();
  // Also raises if there are converted characters, which would be passed over.
  Status prepare_to_read_bytes();
  // The location is what CRuby's message has after its "@".
  [[gnu::cold]] Unwind raise_error(int number, const char* location);

  // Between these two, closing it interrupts the caller.
  Value start_waiting();
  void stop_waiting(Value sleeper);
  // Returns the events that are ready, or zero at the timeout.
  Result<int> wait(int events, double seconds);
  // One read(2), past the buffer. Zero is the end. make_room gives the place, as late as possible.
  Result<size_t> read_some(size_t count, char* (*make_room)(size_t count, void* data), void* data,
                           const char* location);
  // Reads more into the buffer. False at the end.
  Result<bool> fill(size_t most_bytes = buffer_bytes, const char* location = "io_fillbuf");
  // Gives back what was read ahead, if the descriptor can seek.
  void unread();
  void forget_decoding();

  // One write(2), past the buffer.
  Result<size_t> write_some(std::string_view bytes, const char* location = "rb_sys_fail_on_write");
  Status write(std::string_view bytes);
  // After the last of a group of writes: flushes unless the stream may hold them back.
  Status finish_writing();
  Status flush(const char* location = "rb_sys_fail_on_write");
  // Buffers what ends converted text, such as the return to ASCII.
  void finish_encoding();
  Status close();

 private:
  void probe();
  void add_output_buffer();
  Status wait_until_ready(int events, bool has_tried);
  Result<size_t> try_to_write(std::string_view bytes, const char* location);
  Result<size_t> write_through_scheduler(std::string_view bytes);
  Status flush_through_scheduler();
  Status interrupt_waiters();
};

Value closed_meanwhile_error();

// Before a fork or an exec, and at exit. It ignores errors, but not interrupts.
Status flush_all_streams(bool is_exiting = false);

// $stdin, $stdout and $stderr.
Value standard_stream(int descriptor);

}  // namespace shinku
