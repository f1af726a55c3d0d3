# frozen_string_literal: true

require "rbconfig"
require "shinku"
require "shinku/compiler"
require_relative "packer/archive"
require_relative "packer/bundle"
require_relative "packer/elf"
require_relative "packer/libraries"
require_relative "packer/progress"
require_relative "packer/report"
require_relative "packer/selection"
require_relative "packer/writable"

module Shinku
  # Makes one executable of the VM, a program, the standard library and the program's gems.
  class Packer
    # The packed program sees its files here, where they lie as in an installation.
    ROOT = "/.packed"
    APP = "#{ROOT}/app".freeze
    # Of our own library and the default gems, what serves only to build or install gems.
    TOOLING = %r{/lib/(?:shinku/mkmf|stdlib/bundler/(?:man|templates))}

    def initialize(script, output, includes: [], excludes: [], writable: [])
      @globs = { includes:, excludes: }
      @selections = {}
      @script = File.realpath(script)
      @output = File.expand_path(output)
      @folder = File.dirname(@script)
      @folder = File.dirname(@folder) if %w[bin exe].include?(File.basename(@folder)) && gemfile_above?
      @is_rails = Selection.rails?(@folder)
      @writable = Writable.new(@folder, writable, @is_rails)
      @archive = Archive.new
      @progress = Progress.new
    end

    # The training itself is left out, as it has paths of this machine.
    def pack(native_code = "", training = nil)
      @training = training
      @progress.start("Finding the files")
      bundle = add_program
      add_library
      # Rails and Rake look for their files in the current folder.
      @archive.add_text("#{ROOT}/start", [main, (APP if @is_rails), *bundle.load_path].join("\0"))
      @archive.add_text("#{ROOT}/native", native_code) unless native_code.empty?
      precompile
      libraries = Libraries.new(@archive)
      libraries.link { @progress.say _1 }
      @writable.mark(@archive)
      write
      $stdout.write(Report.new(@output, @archive, bundle, libraries, left_out).to_s)
    ensure
      @progress.finish
    end

    # Prints the paths of the user's own files, one to a line, and says the rest on standard error.
    def list
      bundle = add_program
      folders = @selections.keys.map { "#{_1.chomp("/")}/" }
      own = @archive.files.select { _1.source&.start_with?(*folders) && !bundle.installed?(_1.source) }
      $stdout.puts(own.map { shown(_1.source) }.sort) unless own.empty?
      $stdout.flush
      $stderr.write("With the standard library and #{bundle.gems.size} gems\n", Report.left_out(left_out, nil))
    end

    private

    def gemfile_above? = !File.exist?("#{@folder}/Gemfile") && File.exist?("#{File.dirname(@folder)}/Gemfile")

    def add_library
      prefix = RbConfig::TOPDIR
      ["lib/shinku", "lib/stdlib", Gem.default_specifications_dir.delete_prefix("#{prefix}/")].each do |folder|
        @archive.add_folder("#{ROOT}/#{folder}", "#{prefix}/#{folder}") { TOOLING.match?(_1.b.delete_prefix(prefix.b)) }
      end
      @archive.add_file("#{ROOT}/include/ruby/config.h", "#{prefix}/include/ruby/config.h") # RubyGems reads it.
      @archive.add_text("#{ROOT}/bin/ruby", "", Archive::FILE | 0o111) # Starting it starts the executable.
    end

    def main = "#{APP}#{@script.delete_prefix(@folder.chomp("/"))}"
    def shown(source) = source.delete_prefix("#{@folder.chomp("/")}/")
    def selection_of(folder) = @selections[folder] ||= Selection.new(folder, **@globs)

    def add_program
      bundle = Bundle.new(@folder)
      bundle.add_to(@archive) { |folder, source| selection_of(folder).leave_out?(source) }
      selection = selection_of(@folder)
      @archive.add_folder(APP, @folder) do |source|
        next false if source == @script
        next true if [@output, *@training].any? { File.identical?(source, _1) }

        bundle.installed_in?(source) || selection.leave_out?(source)
      end
      @archive.add_file(main, @script)
      bundle
    ensure
      @selections.each_value(&:close)
    end

    # Pairs of a reason and a path.
    def left_out
      @selections.flat_map do |folder, selection|
        selection.left_out.flat_map { |reason, paths| paths.map { [reason, shown(File.join(folder, _1))] } }
      end
    end

    # A file that does not compile may be a template, and raises if it is ever loaded. The program's own must compile.
    def precompile
      entries = @archive.files.select { _1.path.end_with?(".rb", ".rake", "/Rakefile") || _1.path == main }
      @progress.each("Compiling", entries) do |entry|
        entry.code = Compiler.stored_code(entry.read.force_encoding(Encoding::UTF_8), entry.path, entry.path == main)
      rescue SyntaxError, ArgumentError, LoadError => e
        raise Error, e.message.gsub(APP) { @folder } if entry.path == main

        @progress.say "#{entry.source} has a syntax error, and is packed as data" if entry.path.start_with?("#{APP}/")
      end
    end

    def write
      machine = Elf.new(File.binread(Elf::RUNNING)).without_symbols
      Shinku.replace_file(@output, 0o777) { |file| @archive.write(file, machine, @progress) }
      @progress.finish
    end
  end
end
