# frozen_string_literal: true

require "shellwords"

# Where the scripts find the source tree, and where they keep what outlives a build folder.
module Project
  ROOT = File.expand_path("../..", __dir__)

  def self.build_folder(preset = "release") = File.join(ROOT, preset == "release" ? "build" : "build-#{preset}")

  # Only a cross build has compilers of its own.
  def self.use_compilers_of(build_folder)
    compilers = File.expand_path("compilers", build_folder)
    ENV["PATH"] = "#{compilers}:#{ENV.fetch("PATH")}" if File.directory?(compilers)
  end

  def self.cache(*names)
    home = ENV.fetch("XDG_CACHE_HOME", "")
    home = File.join(Dir.home, ".cache") unless File.absolute_path?(home)
    File.join(home, "shinku", *names)
  end

  # The words of an option that names a program and its flags. A bare path needs no quoting, even with spaces in it.
  def self.command(text)
    program, *flags = File.file?(text) ? [text] : text.shellsplit
    [program.include?("/") ? File.expand_path(program) : program, *flags]
  end
end
