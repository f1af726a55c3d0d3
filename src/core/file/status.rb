# frozen_string_literal: true

# A file's times and status. The fields and the questions are in status.cpp.
class File
  class Stat
    include Comparable

    def initialize(path) = Primitive.copy_file_status(self, Primitive.path_status(path, true, "rb_stat_init"))
    def initialize_copy(other) = Primitive.copy_file_status(self, Primitive.check_copy(self, other))

    def atime = Primitive.new_time(Time, Primitive.status_accessed(self), nil)
    def mtime = Primitive.new_time(Time, Primitive.status_modified(self), nil)
    def ctime = Primitive.new_time(Time, Primitive.status_changed(self), nil)

    def birthtime
      instant = Primitive.status_born(self)
      Primitive.raise(NotImplementedError, "birthtime is unimplemented on this filesystem") unless instant
      Primitive.new_time(Time, instant, nil)
    end

    def <=>(other)
      Primitive.status_modified(self) <=> Primitive.status_modified(other) if Primitive.kind_of?(other, Stat)
    end

    def inspect
      fields = ["dev=0x#{dev.to_s(16)}", "ino=#{ino}", "mode=0#{mode.to_s(8)}", "nlink=#{nlink}", "uid=#{uid}",
                "gid=#{gid}", "rdev=0x#{rdev.to_s(16)}", "size=#{size}", "blksize=#{blksize}", "blocks=#{blocks}",
                "atime=#{atime.inspect}", "mtime=#{mtime.inspect}", "ctime=#{ctime.inspect}"]
      Primitive.binary_if_ascii("#<#{Primitive.class_of(self)} #{fields.join(", ")}>")
    rescue TypeError
      "#<#{Primitive.class_of(self)}: uninitialized>"
    end
  end

  class << self
    def stat(path) = Primitive.path_status(path, true, "rb_file_s_stat")
    def lstat(path) = Primitive.path_status(path, false, "rb_file_s_lstat")
    def ftype(path) = Primitive.path_status(path, false, "rb_file_s_ftype").ftype
    def atime(file) = Primitive.checked_status(file, "rb_file_s_atime").atime
    def mtime(file) = Primitive.checked_status(file, "rb_file_s_mtime").mtime
    def ctime(file) = Primitive.checked_status(file, "rb_file_s_ctime").ctime
    def birthtime(file) = Primitive.checked_status(file, "rb_file_s_birthtime").birthtime
    def utime(accessed, modified, *paths) = Primitive.change_file_times(accessed, modified, paths, true)
    def lutime(accessed, modified, *paths) = Primitive.change_file_times(accessed, modified, paths, false)
  end

  def lstat
    Primitive.io_descriptor(self)
    Primitive.path_status(@path, false, "rb_file_lstat") if @path
  end

  def atime = Primitive.checked_status(self, nil).atime
  def mtime = Primitive.checked_status(self, nil).mtime
  def ctime = Primitive.checked_status(self, nil).ctime
  def birthtime = Primitive.checked_status(self, nil).birthtime
  def size = Primitive.checked_status(Primitive.io_flush(self), nil).size
end

class IO
  def stat = Primitive.checked_status(self, nil)
end

module Kernel
  module_function

  def test(command, path, other = Primitive.undefined)
    is_text = Primitive.kind_of?(command, String) && !command.empty?
    letter = is_text ? command.b[0] : (Primitive.to_long(command) & 0xff).chr
    compares = "-=<>".include?(letter)
    Primitive.check_argument_count([command, path, other].first(Primitive.undefined?(other) ? 2 : 3),
                                   *[compares ? 3 : 2] * 2)
    compares ? Primitive.compare_files(letter, path, other) : File.__send__(Primitive.file_question(letter), path)
  end
end

def Primitive.checked_status(file, location) = Primitive.check_call(Primitive.file_status(file, true), file, location)

def Primitive.path_status(path, follows_links, location)
  path = Primitive.path(path)
  Primitive.check_call(Primitive.file_status(path, follows_links), path, location)
end

def Primitive.file_question(letter)
  { b: :blockdev?, c: :chardev?, d: :directory?, e: :exist?, f: :file?, g: :setgid?, G: :grpowned?, k: :sticky?,
    l: :symlink?, o: :owned?, O: :owned?, p: :pipe?, r: :readable?, R: :readable_real?, s: :size?, S: :socket?,
    u: :setuid?, w: :writable?, W: :writable_real?, x: :executable?, X: :executable_real?, z: :zero?, A: :atime,
    M: :mtime, C: :ctime }[letter.to_sym] || Primitive.raise(ArgumentError, "unknown command '#{letter}'")
end

def Primitive.compare_files(letter, path, other)
  return File.identical?(path, other) if letter == "-"

  File.exist?(path) && File.exist?(other) && (File.mtime(path) <=> File.mtime(other)) == "<=>".index(letter) - 1
end

def Primitive.change_file_times(accessed, modified, paths, follows_links)
  accessed, modified = [accessed, modified].map do |time|
    next if time.nil?

    unless Primitive.kind_of?(time, Time) || Primitive.responds_to?(time, :divmod)
      Primitive.raise(TypeError, "can't convert #{Primitive.class_of(time)} into time")
    end
    instant = Primitive.kind_of?(time, Time) ? Primitive.time_instant(time) : Primitive.exact_nanoseconds(time)
    instant.floor.divmod(1_000_000_000)
  end
  Primitive.change_files(paths) { |path| Primitive.set_file_times(path, accessed, modified, follows_links) }
end
