# frozen_string_literal: true

require_relative "clang_tidy"
require_relative "folder_order"
require_relative "hidden_cycles"
require_relative "pinned_rubocop"

module Lint
  # The checks of script/lint, quickest first. Each prints its findings and returns whether it passed.
  class Checks
    NAMES = %w[folder-order shellcheck clang-format rubocop hidden-cycles clang-tidy].freeze

    def initialize(files, fix:)
      @files = files
      @fix = fix
    end

    def run(name) = send(name.tr("-", "_"))

    private

    def folder_order
      violations = @files.grep(/\.(cpp|h|def|inc)\z/).flat_map { FolderOrder.violations(_1, File.binread(_1)) }
      violations.each { puts _1 }.empty?
    end

    def hidden_cycles
      @files.grep(%r{\Asrc/.*\.(cpp|h)\z}).empty? || HiddenCycles.check.each { puts _1 }.empty?
    end

    def shellcheck
      files = scripts_for(/\b(ba)?sh$/)
      files.empty? || system("shellcheck", *files)
    end

    def clang_format
      files = @files.grep(/\.(cpp|c|h)\z/)
      files.empty? || system("clang-format-14", *(@fix ? %w[-i] : %w[--dry-run --Werror]), *files)
    end

    def rubocop
      files = @files.grep(/\.(rb|gemfile)\z/) + scripts_for(/\bruby$/)
      files.empty? || PinnedRubocop.run(*("--autocorrect" if @fix), "--force-exclusion", "--format=emacs", *files)
    end

    def clang_tidy
      files = @files.grep(/\.cpp\z/)
      files.empty? || ClangTidy.new.check(files)
    end

    def scripts_for(interpreter)
      @files.select { File.extname(_1).empty? && File.binread(_1)[/\A#!.*/]&.match?(interpreter) }
    end
  end
end
