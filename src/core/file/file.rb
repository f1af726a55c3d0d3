# frozen_string_literal: true

# Opening files, and changing them by name.
class File
  SEPARATOR = Separator = "/"
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":"
  Constants::NULL = "/dev/null"

  class << self
    def path(path) = Primitive.path(path)
    def absolute_path?(path) = Primitive.path(path).start_with?("/")

    def split(path)
      path = Primitive.path(path)
      [File.dirname(path), File.basename(path)]
    end

    def realpath(path, base = nil)
      whole = Primitive.path_from(path = Primitive.path(path), base)
      real = Primitive.resolve_path(whole)
      real = Primitive.resolve_by_steps(whole) if Primitive.failed_with?(real, Errno::ENOTDIR)
      real = Primitive.resolve_nameless(whole) if Primitive.failed_with?(real, Errno::ENOENT) && File.exist?(whole)
      real = Primitive.check_call(real, whole, "rb_check_realpath_internal")
      (Primitive.try_transcode(real, path.encoding) || real).force_encoding(path.encoding)
    end

    def realdirpath(path, base = nil)
      path = Primitive.path_from(path, base)
      path = File.join(Primitive.current_folder, path).force_encoding(path.encoding) unless path.start_with?("/")
      Primitive.resolve_all_but_last(path)
    end

    def readlink(path)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.read_link(path), path, "rb_readlink")
    end

    def delete(*paths) = Primitive.change_files(paths) { |path| Primitive.posix_unlink(path) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = Primitive.c_unsigned(mode)
      Primitive.change_files(paths) { |path| Primitive.posix_chmod(path, mode) }
    end

    def lchmod(mode, *paths)
      mode = Primitive.c_unsigned(mode)
      Primitive.change_files(paths) { |path| Primitive.posix_lchmod(path, mode) }
    end

    def chown(owner, group, *paths)
      owner = Primitive.owner_id(owner)
      group = Primitive.owner_id(group)
      Primitive.change_files(paths) { |path| Primitive.posix_chown(path, owner, group) }
    end

    def lchown(owner, group, *paths)
      owner = Primitive.owner_id(owner)
      group = Primitive.owner_id(group)
      Primitive.change_files(paths) { |path| Primitive.posix_lchown(path, owner, group) }
    end

    def link(old, new) = Primitive.relate_files(old, new, "link") { |from, to| Primitive.posix_link(from, to) }
    def symlink(old, new) = Primitive.relate_files(old, new, "symlink") { |from, to| Primitive.posix_symlink(from, to) }
    def rename(old, new) = Primitive.relate_files(old, new, "rename") { |from, to| Primitive.posix_rename(from, to) }

    def truncate(path, size)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.posix_truncate(path, size), path, "rb_file_s_truncate")
    end

    def mkfifo(path, mode = 0o666)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.posix_mkfifo(path, Primitive.c_unsigned(mode)), path, "rb_file_s_mkfifo")
    end

    def umask(mask = Primitive.undefined)
      return Primitive.posix_umask(Primitive.c_unsigned(mask)) unless Primitive.undefined?(mask)

      Primitive.posix_umask(mask = Primitive.posix_umask(0))
      mask
    end
  end

  def initialize(target = Primitive.undefined, mode = nil, permissions = nil, *surplus, **options)
    Primitive.raise(RuntimeError, "reinitializing File") if Primitive.io_is?(self, :initialized)
    Primitive.check_argument_count([], 1, 3) if Primitive.undefined?(target)
    Primitive.check_argument_count([target, mode, permissions, *surplus], 1, 3) unless surplus.empty?
    may_be_descriptor = permissions.nil? && !Primitive.kind_of?(target, String)
    descriptor = Primitive.try_convert(target, Integer, :to_int) if may_be_descriptor
    return Primitive.io_adopt(self, descriptor, mode, options) if descriptor

    Primitive.file_open(self, Primitive.path(target), mode, permissions, options)
  end

  def chmod(mode)
    Primitive.check_call(Primitive.posix_fchmod(Primitive.io_descriptor(self), Primitive.c_unsigned(mode)), @path)
  end

  def chown(owner, group)
    descriptor = Primitive.io_descriptor(self)
    result = Primitive.posix_fchown(descriptor, Primitive.owner_id(owner), Primitive.owner_id(group))
    Primitive.check_call(result, @path)
  end

  def truncate(size)
    size = Primitive.to_long(size)
    descriptor = Primitive.io_flushed_descriptor(Primitive.io_check_writable(self))
    Primitive.check_call(Primitive.posix_ftruncate(descriptor, size), @path)
  end

  def flock(operation)
    result = Primitive.lock_file(Primitive.io_flushed_descriptor(self), Primitive.c_int(operation))
    !Primitive.failed_with?(result, Errno::EAGAIN) && Primitive.check_call(result, @path)
  end
end

def Primitive.file_open(file, path, mode, permissions, options)
  mode = Primitive.parse_mode(mode, options, permissions)
  is_nameless = mode[:flags].allbits?(File::TMPFILE)
  Primitive.io_set_up(file, Primitive.open_path(path, mode), mode, is_nameless ? nil : path)
  file
end

def Primitive.owner_id(id) = id.nil? ? -1 : Primitive.c_unsigned(id)

def Primitive.change_files(paths)
  paths.map { |path| Primitive.path(path) }.each { |path| Primitive.check_call(yield(path), path, "apply2files") }.size
end

def Primitive.relate_files(old, new, verb)
  old = Primitive.path(old)
  new = Primitive.path(new)
  result = yield old, new
  return result if result == 0
  return Primitive.check_call(result, new, "syserr_fail2_in") if Primitive.failed_with?(result, Errno::EEXIST)

  Primitive.check_call(result, "(#{old}, #{new})", "rb_file_s_#{verb}")
end

def Primitive.path_from(path, base)
  path = Primitive.path(path)
  base.nil? || path.start_with?("/") ? path : File.join(Primitive.path(base), path)
end

# Unlike the system, this lets a slash or ".." follow a plain file.
def Primitive.resolve_by_steps(path)
  (path.split("/") - ["", "."]).inject(path.start_with?("/") ? "/" : Primitive.current_folder) do |folder, name|
    next File.dirname(folder) if name == ".."

    step = File.join(folder, name)
    Primitive.check_call(Primitive.resolve_path(step), step, "realpath_rec")
  end
end

# A link to something that has no name, such as the pipe behind /dev/stdin, resolves to the last link.
def Primitive.resolve_nameless(path)
  folder = Primitive.check_call(Primitive.resolve_path(File.dirname(path)), path, "realpath_rec")
  link = File.join(folder, File.basename(path))
  target = Primitive.read_link(link)
  target = Primitive.path_from(target, folder) unless Primitive.fixnum?(target)
  Primitive.fixnum?(target) || !File.exist?(target) ? link : Primitive.resolve_nameless(target)
end

def Primitive.resolve_all_but_last(path)
  real = Primitive.resolve_path(path)
  return Primitive.check_call(real, path, "realpath_rec") unless Primitive.failed_with?(real, Errno::ENOENT)

  folder = Primitive.check_call(Primitive.resolve_path(File.dirname(path)), File.dirname(path), "realpath_rec")
  target = Primitive.read_link(path)
  return path.empty? ? folder : File.join(folder, File.basename(path)) if Primitive.fixnum?(target)

  Primitive.resolve_all_but_last(Primitive.path_from(target, folder))
end
