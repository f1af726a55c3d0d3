# frozen_string_literal: true

# dispatches_calls: true

# What a Pathname passes on to File and Dir.
class Pathname
  def self.getwd = new(Dir.getwd)
  singleton_class.alias_method :pwd, :getwd

  def self.glob(*, **, &)
    paths = Dir.glob(*, **).map { |path| new(path) }
    defined?(yield) ? paths.each(&) && nil : paths
  end

  def glob(pattern, flags = 0, &)
    paths = Dir.glob(pattern, flags, base: path).map { |name| self + name }
    defined?(yield) ? paths.each(&) && nil : paths
  end

  def read(...) = File.read(path, ...)
  def binread(...) = File.binread(path, ...)
  def readlines(...) = File.readlines(path, ...)
  def write(...) = File.write(path, ...)
  def binwrite(...) = File.binwrite(path, ...)
  def open(...) = File.open(path, ...)
  def sysopen(...) = File.sysopen(path, ...)
  def each_line(...) = File.foreach(path, ...)

  def stat = File.stat(path)
  def lstat = File.lstat(path)
  def ftype = File.ftype(path)
  def size = File.size(path)
  def atime = File.atime(path)
  def mtime = File.mtime(path)
  def ctime = File.ctime(path)
  def birthtime = File.birthtime(path)
  def exist? = File.exist?(path)
  def file? = File.file?(path)
  def directory? = File.directory?(path)
  def symlink? = File.symlink?(path)
  def blockdev? = File.blockdev?(path)
  def chardev? = File.chardev?(path)
  def pipe? = File.pipe?(path)
  def socket? = File.socket?(path)
  def zero? = File.zero?(path)
  def size? = File.size?(path)
  def owned? = File.owned?(path)
  def grpowned? = File.grpowned?(path)
  def setuid? = File.setuid?(path)
  def setgid? = File.setgid?(path)
  def sticky? = File.sticky?(path)
  def readable? = File.readable?(path)
  def readable_real? = File.readable_real?(path)
  def world_readable? = File.world_readable?(path)
  def writable? = File.writable?(path)
  def writable_real? = File.writable_real?(path)
  def world_writable? = File.world_writable?(path)
  def executable? = File.executable?(path)
  def executable_real? = File.executable_real?(path)
  def empty? = File.directory?(path) ? Dir.empty?(path) : File.empty?(path)

  def mountpoint?
    own, above = [self, parent].map(&:lstat)
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def readlink = self.class.new(File.readlink(path))
  def realpath(...) = self.class.new(File.realpath(path, ...))
  def realdirpath(...) = self.class.new(File.realdirpath(path, ...))

  def chmod(mode) = File.chmod(mode, path)
  def lchmod(mode) = File.lchmod(mode, path)
  def chown(owner, group) = File.chown(owner, group, path)
  def lchown(owner, group) = File.lchown(owner, group, path)
  def utime(accessed, modified) = File.utime(accessed, modified, path)
  def lutime(accessed, modified) = File.lutime(accessed, modified, path)
  def truncate(size) = File.truncate(path, size)
  def rename(target) = File.rename(path, target)
  def make_link(target) = File.link(target, path)
  def make_symlink(target) = File.symlink(target, path)

  def unlink
    Dir.unlink(path)
  rescue Errno::ENOTDIR
    File.unlink(path)
  end
  alias delete unlink

  def mkdir(...) = Dir.mkdir(path, ...)
  def rmdir = Dir.rmdir(path)
  def opendir(&) = Dir.open(path, &)
  def entries = Dir.entries(path).map { |name| self.class.new(name) }
  def each_child(with_folder = true, &) = children(with_folder).each(&)

  def children(with_folder = true)
    Dir.children(path).map { |name| self.class.new(with_folder && path != "." ? File.join(path, name) : name) }
  end

  def each_entry
    return Primitive.enumerator(self, :each_entry) unless defined?(yield)

    Dir.foreach(path) { |name| yield self.class.new(name) }
  end

  def mkpath(mode: nil)
    ascend.take_while { |folder| !folder.directory? }.reverse_each do |folder|
      Dir.mkdir(folder, mode || 0o777)
      File.chmod(mode, folder) if mode
    rescue SystemCallError
      Kernel.raise unless folder.directory?
    end
    self
  end
end
