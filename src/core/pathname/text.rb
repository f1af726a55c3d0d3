# frozen_string_literal: true

# dispatches_calls: true

# A Pathname as text: nothing here looks at the file system.
class Pathname
  VERSION = "0.4.0"

  def initialize(path)
    converted = Primitive.call_if_possible(path, :to_path) unless Primitive.kind_of?(path, String)
    path = converted unless converted.nil? || Primitive.undefined?(converted)
    path = Primitive.try_convert(path, String, :to_str)
    Primitive.raise(TypeError, "Pathname.new requires a String, #to_path or #to_str") unless path
    Primitive.raise(ArgumentError, "pathname contains null byte") if path.include?("\0")
    Primitive.set_ivar(self, :@path, path.dup)
  end

  def path = Primitive.get_ivar(self, :@path)
  protected :path

  def to_s = path.dup
  def inspect = "#<Pathname:#{path}>"
  def hash = path.hash
  def ==(other) = Primitive.kind_of?(other, Pathname) && other.path == path
  def <=>(other) = Primitive.kind_of?(other, Pathname) ? path.b.tr("/", "\0") <=> other.path.b.tr("/", "\0") : nil

  def freeze
    path.freeze
    super
  end

  def absolute? = path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && Primitive.path_names(path).empty?
  def parent = self + ".."

  def basename(...) = self.class.new(File.basename(path, ...))
  def dirname = self.class.new(File.dirname(path))
  def extname = File.extname(path)
  def split = File.split(path).map { |part| self.class.new(part) }
  def expand_path(...) = self.class.new(File.expand_path(path, ...))
  def fnmatch(pattern, ...) = File.fnmatch(pattern, path, ...)
  def fnmatch?(...) = fnmatch(...)

  def sub(...) = self.class.new(path.sub(...))

  def sub_ext(extension)
    old = File.extname(path)
    self.class.new((old.empty? ? path : path[0, path.rindex(old)]) + extension)
  end

  def each_filename(&)
    return Primitive.enumerator(self, :each_filename) unless defined?(yield)

    Primitive.path_names(path).each(&)
    nil
  end

  def ascend
    return Primitive.enumerator(self, :ascend) unless defined?(yield)

    yield self
    rest = path
    until (rest = Primitive.without_last_name(rest)).nil? || rest.empty?
      yield self.class.new(Primitive.without_last_slashes(rest))
    end
  end

  def descend(&)
    return Primitive.enumerator(self, :descend) unless defined?(yield)

    ascend.reverse_each(&)
    nil
  end

  # With links in mind, "name/.." cannot be taken out, and an ending that asks for a folder stays.
  def cleanpath(considers_links = false)
    names = Primitive.path_names(path)
    clean = (names - ["."]).each_with_object([]) do |name, kept|
      next kept << name unless name == ".."
      next if kept.empty? && absolute?

      considers_links || kept.empty? || kept.last == ".." ? kept << name : kept.pop
    end
    if considers_links && !clean.empty? && clean.last != ".."
      clean << (names.last == "." ? "." : "") if names.last == "." || path.end_with?("/")
    end
    self.class.new(absolute? ? "/#{clean.join("/")}" : clean.empty? ? "." : clean.join("/"))
  end

  def +(other)
    other = Pathname.new(other) unless Primitive.kind_of?(other, Pathname)
    Pathname.new(other.absolute? ? other.path : Primitive.add_paths(path, other.path))
  end

  def join(*parts)
    return self if parts.empty?

    [self, *parts].reverse.inject(nil) do |result, part|
      part = Pathname.new(part) unless Primitive.kind_of?(part, Pathname)
      result = result ? part + result : part
      result.absolute? ? (break result) : result
    end
  end

  def relative_path_from(base)
    base = (base.is_a?(Pathname) ? base : Pathname.new(base)).cleanpath
    target = cleanpath
    unless base.absolute? == target.absolute?
      Primitive.raise(ArgumentError, "different prefix: #{(absolute? ? "/" : "").inspect} and #{base.path.inspect}")
    end
    down, up = [target, base].map { |each| Primitive.path_names(each.path) - ["."] }
    [down, up].each(&:shift) while !down.empty? && down.first == up.first
    Primitive.raise(ArgumentError, "base_directory has ..: #{base.path.inspect}") if up.include?("..")
    names = up.fill("..") + down
    Pathname.new(names.empty? ? "." : names.join("/"))
  end

  alias to_path to_s
  alias === ==
  alias eql? ==
  alias / +
end

module Kernel
  module_function

  def Pathname(path) = Primitive.kind_of?(path, Pathname) ? path : Pathname.new(path)
end

# These work on bytes, since a name need not be valid in its encoding.
def Primitive.path_names(path) = (path.b.split("/") - [""]).each { |name| name.force_encoding(path.encoding) }
def Primitive.without_last_slashes(path) = path.byteslice(0, (path.b.rindex(%r{[^/]}) || 0) + 1)

# nil if the path has no name in it.
def Primitive.without_last_name(path)
  name_end = path.b.rindex(%r{[^/]})
  path.byteslice(0, (path.b.rindex("/", name_end) || -1) + 1) if name_end
end

# Each ".." at the start of the tail takes a name from the head.
def Primitive.add_paths(head, tail)
  first_name = -> { tail.b[%r{\A[^/]*}] }
  drop_name = -> { tail = tail.byteslice(tail.b[%r{\A[^/]*/*}].size..) }
  while true
    drop_name.call while first_name.call == "."
    break unless (shorter = Primitive.without_last_name(head))

    last_name = File.basename(head)
    break if last_name != "." && (last_name == ".." || first_name.call != "..")

    drop_name.call unless last_name == "."
    head = shorter
  end
  return tail.empty? ? "." : tail if head.empty?
  return "#{Primitive.without_last_slashes(head)}#{"/#{tail}" unless tail.empty?}" if shorter

  drop_name.call while first_name.call == ".." # The root is its own parent.
  head + tail
end
