# frozen_string_literal: true

# Listing, making and entering folders.
class Dir
  include Enumerable

  class << self
    def open(path, encoding: nil)
      dir = Primitive.dir_initialize(Primitive.allocate(self), path, encoding)
      return dir unless defined?(yield)

      begin
        yield dir
      ensure
        Primitive.dir_close(dir)
      end
    end

    def for_fd(descriptor)
      dir = Primitive.allocate(self)
      Primitive.check_call(Primitive.dir_open(dir, Primitive.c_int(descriptor)), "fdopendir")
      dir
    end

    def entries(path, encoding: nil) = Dir.open(path, encoding:) { |dir| Primitive.dir_names(dir, true) }
    def children(path, encoding: nil) = Dir.open(path, encoding:) { |dir| Primitive.dir_names(dir, false) }

    def foreach(path, encoding: nil, &)
      return Primitive.enumerator(self, :foreach, path, **{ encoding: }.compact) unless defined?(yield)

      Dir.open(path, encoding:) { |dir| Primitive.dir_each(dir, true, &) }
      nil
    end

    def each_child(path, encoding: nil, &)
      return Primitive.enumerator(self, :each_child, path, **{ encoding: }.compact) unless defined?(yield)

      Dir.open(path, encoding:) { |dir| Primitive.dir_each(dir, false, &) }
      nil
    end

    def glob(patterns, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &)
      paths = Primitive.glob_all(Primitive.try_convert(patterns, Array, :to_ary) || [patterns], flags, base, sort)
      return paths unless defined?(yield)

      paths.each(&)
      nil
    end

    def [](*patterns, base: nil, sort: true)
      patterns = Primitive.try_convert(patterns[0], Array, :to_ary) || patterns if patterns.size == 1
      Primitive.glob_all(patterns, 0, base, sort)
    end

    def exist?(path) = File.directory?(path)

    def empty?(path)
      path = Primitive.path(path)
      return false unless Primitive.path_status(path, true, "rb_dir_s_empty_p").directory?

      Dir.open(path) { |dir| Primitive.dir_each(dir, false) { return false } }
      true
    end

    def mkdir(path, mode = 0o777)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.posix_mkdir(path, Primitive.c_unsigned(mode)), path, "dir_s_mkdir")
    end

    def rmdir(path)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.posix_rmdir(path), path, "dir_s_rmdir")
    end

    def chroot(path)
      path = Primitive.path(path)
      Primitive.check_call(Primitive.posix_chroot(path), path)
    end

    def pwd = Primitive.current_folder
    def home(user = nil) = Primitive.home_folder(user.nil? ? "" : user)

    def chdir(path = Primitive.undefined)
      if Primitive.undefined?(path)
        path = Primitive.getenv("HOME") || Primitive.getenv("LOGDIR")
        Primitive.raise(ArgumentError, "HOME/LOGDIR not set") unless path
      end
      path = Primitive.path(path)
      return Primitive.move_to_folder(path) unless defined?(yield)

      Primitive.visit_folder(path, Primitive.current_folder) { yield path }
    end

    def fchdir(descriptor, &)
      descriptor = Primitive.c_int(descriptor)
      return Primitive.move_to_folder(descriptor) unless defined?(yield)

      Dir.open(".") { |origin| Primitive.visit_folder(descriptor, Primitive.dir_descriptor(origin), &) }
    end

    alias getwd pwd
    alias delete rmdir
    alias unlink rmdir
  end

  def initialize(path, encoding: nil) = Primitive.dir_initialize(self, path, encoding)

  def path = @path&.dup
  def children = Primitive.dir_names(self, false)
  def each(&) = defined?(yield) ? Primitive.dir_each(self, true, &) : Primitive.enumerator(self, :each)
  def each_child(&) = defined?(yield) ? Primitive.dir_each(self, false, &) : Primitive.enumerator(self, :each_child)
  def chdir(&) = Dir.fchdir(Primitive.dir_descriptor(self), &)

  def inspect
    @path ? Primitive.binary_if_ascii("#<#{Primitive.class_of(self)}:#{@path}>") : Primitive.default_to_s(self)
  end

  def pos=(position)
    seek(position)
    position
  end

  alias to_path path
  alias pos tell
end

def Primitive.dir_initialize(dir, path, encoding)
  path = Primitive.path(path)
  Primitive.set_ivar(dir, :encoding, encoding && Encoding.find(encoding))
  Primitive.check_call(Primitive.dir_open(dir, path), path, "dir_initialize")
  Primitive.set_ivar(dir, :path, path)
  dir
end

def Primitive.dir_each(dir, with_dots)
  Primitive.dir_rewind(dir)
  while (name = Primitive.dir_read(dir))
    yield name if with_dots || name.bytesize > 2 || !"..".start_with?(name.b)
  end
  dir
end

def Primitive.dir_names(dir, with_dots)
  names = []
  Primitive.dir_each(dir, with_dots) { |name| names << name }
  names
end

def Primitive.glob_all(patterns, flags, base, sorts)
  Primitive.boolean_argument(sorts, :sort)
  base = Primitive.kind_of?(base, Dir) ? Primitive.dir_descriptor(base) : base && Primitive.path(base)
  patterns.flat_map do |pattern|
    if Primitive.kind_of?(pattern, String) && pattern.encoding.ascii_compatible? && pattern.include?("\0")
      Primitive.raise(ArgumentError, "nul-separated glob pattern is deprecated")
    end
    Primitive.glob(Primitive.path(pattern), flags, base == "" ? nil : base, sorts)
  end
end

# The target is a path or a descriptor.
def Primitive.enter_folder(target, location = "dir_chdir0")
  return Primitive.check_call(Primitive.posix_fchdir(target), "fchdir") if Primitive.fixnum?(target)

  Primitive.check_call(Primitive.posix_chdir(target), target, location)
end

def Primitive.check_folder_visitor
  visitor = Primitive.get_ivar(Dir, :visitor)
  return visitor if visitor.nil? || Primitive.same?(visitor, Primitive.current_thread)

  Primitive.raise(RuntimeError, "conflicting chdir during another chdir block")
end

def Primitive.move_to_folder(target)
  if Primitive.check_folder_visitor
    place = Primitive.get_ivar(Dir, :visit_place)
    note = place && "\n#{place.path}:#{place.lineno}: note: previous chdir was here"
    Primitive.warn(:always, "conflicting chdir during another chdir block#{note}")
  end
  Primitive.enter_folder(target, "chdir_path")
end

def Primitive.visit_folder(target, origin)
  visitor = Primitive.check_folder_visitor
  Primitive.enter_folder(target)
  begin
    Primitive.set_ivar(Dir, :visitor, Primitive.current_thread)
    Primitive.set_ivar(Dir, :visit_place, Primitive.caller_locations(0, 1)&.first) unless visitor
    yield
  ensure
    Primitive.set_ivar(Dir, :visitor, visitor)
    Primitive.enter_folder(origin)
  end
end
