# frozen_string_literal: true

require "digest"
require "fileutils"
require_relative "../project"

module Lint
  # Runs the RuboCop that rubocop.gemfile pins, after installing it in the cache. Its lock file stays there too.
  module PinnedRubocop
    GEMFILE = File.join(__dir__, "rubocop.gemfile")
    FOLDER = Project.cache("rubocop", "#{RUBY_VERSION}-#{Digest::SHA256.file(GEMFILE).hexdigest[0, 8]}")
    ENVIRONMENT = { "BUNDLE_GEMFILE" => "#{FOLDER}/Gemfile", "BUNDLE_PATH" => FOLDER,
                    "BUNDLE_SILENCE_ROOT_WARNING" => "1" }.freeze

    class << self
      def run(*arguments)
        install
        system(ENVIRONMENT, RbConfig.ruby, "-rbundler/setup", "-e", "load Gem.bin_path('rubocop', 'rubocop')", "--",
               *arguments)
      end

      private

      def install
        FileUtils.mkdir_p(FOLDER)
        File.open("#{FOLDER}/state", "a+") do |state|
          state.flock(File::LOCK_EX)
          next if state.read == "installed"

          warn "Installing RuboCop in #{FOLDER}"
          FileUtils.cp(GEMFILE, ENVIRONMENT.fetch("BUNDLE_GEMFILE"))
          system(ENVIRONMENT, RbConfig.ruby, Gem.bin_path("bundler", "bundle"), "install", "--quiet") or
            abort "script/lint: could not install RuboCop"
          state.write("installed")
        end
      end
    end
  end
end
