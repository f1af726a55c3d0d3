# frozen_string_literal: true

# Shinku's tools. Nothing of them is loaded until it is named. docs/tools.md describes them.
module Shinku
  # RUBY_ENGINE_VERSION is CRuby's.
  VERSION = RUBY_REVISION

  # A tool was given something that it cannot use.
  class Error < StandardError; end

  autoload :CommandLine, "shinku/command_line"
  autoload :Debugger, "shinku/debugger"
  autoload :InstructionProfile, "shinku/instruction_profile"
  autoload :Packer, "shinku/packer"
  autoload :Profiler, "shinku/profiler"

  # Stops in gdb if one is attached. Returns whether that was so.
  def self.native_break
    return false unless File.read("/proc/self/status").match?(/^TracerPid:\s*[1-9]/)

    Process.kill(:TRAP, Process.pid)
    true
  end

  # Yields a new file, which takes the place of the path only if the block succeeds.
  def self.replace_file(path, permissions = 0o666)
    return File.open(path, "wb") { yield _1 } if File.exist?(path) && !File.file?(path)

    draft = "#{path}.#{Process.pid}.tmp"
    File.open(draft, File::WRONLY | File::CREAT | File::EXCL, permissions, binmode: true) do |file|
      yield file
      file.flush
      File.rename(draft, path)
    ensure
      File.delete(draft) if File.exist?(draft)
    end
  end

  # Says now what replace_file would say later.
  def self.check_writable(path)
    raise Error, "#{path} is a folder" if File.directory?(path)

    folder = File.dirname(path)
    return if File.exist?(path) && !File.file?(path)
    raise Error, "can't write #{path}: #{folder} is not a folder" unless File.directory?(folder)
    raise Error, "can't write #{path}: #{folder} is not writable" unless File.writable?(folder)
  end
end
