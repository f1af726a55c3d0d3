# frozen_string_literal: true

require "json"
require "open3"
require "shellwords"
require_relative "../project"
require_relative "folder_order"

module Lint
  # Finds the cycles that no include shows: a folder uses a function or variable that a folder above it defines. That is
  # allowed only for a hook, which a hooks.h lists under the line "// Defined in FOLDER/:".
  module HiddenCycles
    SECTION = %r{^// Defined in (\w+)/:$}
    DECLARED_NAME = /^\S[^(;\n]*?(\w+)(?:\(|;)/
    # A line of `nm --print-file-name`. Inline functions, which every user defines for itself, have other letters.
    SYMBOL = /^(.+?\.o):\h* +([TBDRU]) (.+)$/

    # Checks the whole build, as a change to either end can make a cycle.
    def self.check
      system(File.join(Project::ROOT, "script/build")) or abort "script/lint: the build failed"
      headers = Dir["src/*/hooks.h", base: Project::ROOT].to_h { [_1, File.read(File.join(Project::ROOT, _1))] }
      violations(sources_by_object, headers)
    end

    # Takes the source of each object file and the text of each hooks.h, and returns one message for each cycle.
    def self.violations(sources, headers)
      uses, definitions = symbols_in(sources).partition { |_, letter, _| letter == "U" }
      definers = definitions.to_h { |source, _, symbol| [symbol, source] }
      hooks = headers.flat_map { hooks_in(_1, _2) }
      uses.filter_map do |user, _, symbol|
        definer = definers[symbol]
        next if !definer || height(definer) <= height(user) || hook?(hooks, symbol, user, definer)

        "#{user}: #{symbol} is defined above it, in #{definer}. Move it down, or list it in " \
          "src/#{folder_of(user)}/hooks.h under \"// Defined in #{folder_of(definer)}/:\""
      end
    end

    def self.hook?(hooks, symbol, user, definer)
      name = symbol[/\w+(?=[(\[]|\z)/]
      hooks.any? do |header, folder, names|
        height(header) <= height(user) && folder == folder_of(definer) && names.include?(name)
      end
    end

    def self.hooks_in(header, text)
      text.split(SECTION).drop(1).each_slice(2).map do |folder, declarations|
        [header, folder, declarations.to_s.gsub(%r{//.*}, "").scan(DECLARED_NAME).flatten]
      end
    end

    def self.symbols_in(sources)
      listing, status = Open3.capture2("nm", "--demangle", "--extern-only", "--print-file-name", *sources.keys)
      abort "script/lint: nm failed" unless status.success?
      listing.scan(SYMBOL).map { |object, letter, symbol| [sources.fetch(object), letter, symbol] }
    end

    # The build's own list leaves out what remains of deleted files. Some of its targets are built only on request.
    def self.sources_by_object
      JSON.parse(File.read(File.join(Project.build_folder, "compile_commands.json"))).filter_map do |entry|
        source = File.realdirpath(entry["file"]).delete_prefix("#{Project::ROOT}/")
        object = File.expand_path(entry["command"].shellsplit.each_cons(2).to_h["-o"], entry["directory"])
        [object, source] if height(source) && File.exist?(object)
      end.to_h
    end

    def self.folder_of(path) = FolderOrder.folder_of(path)
    def self.height(path) = FolderOrder::ORDER.index(folder_of(path))
    private_class_method :hook?, :hooks_in, :symbols_in, :sources_by_object, :folder_of, :height
  end
end
