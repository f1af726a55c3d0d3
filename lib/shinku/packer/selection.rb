# frozen_string_literal: true

require_relative "docker_ignore"
require_relative "git_ignore"

module Shinku
  class Packer
    # Which files of a user's folder are to be shipped. docs/packing.md has the rules.
    class Selection
      KEY_NAME = /\.(?:key|p12|pfx|jks|keystore|ppk)\z|\Aid_(?:rsa|dsa|ecdsa|ed25519)\z|\A\.env(?:\.|\z)/i
      PRIVATE_KEY = /^-----BEGIN [A-Z0-9 ]*PRIVATE KEY/n
      RAILS_STATE = %r{\A(?:log|tmp|storage)/|\.(?:log|sqlite3(?:-wal|-shm|-journal)?)\z}
      RAILS_PUBLIC = %r{\Apublic/(?:.*/)?\.(?:well-known|vite|[\w-]*manifest[\w-]*\.json)\z}
      READ_BY_OTHERS = 0o044

      # By reason, the paths that have been left out so far.
      attr_reader :left_out

      def self.rails?(folder) = File.file?("#{folder}/config/application.rb")

      # The globs are relative to the folder. One without a slash matches at any depth.
      def initialize(folder, includes: [], excludes: [])
        @folder = folder
        @included = expand(includes)
        @excluded = expand(excludes)
        @leading_to_included = @included.flat_map { folders_above(_1) }.to_set
        @git = GitIgnore.new(folder)
        @docker = DockerIgnore.new(folder)
        @is_rails = Selection.rails?(folder)
        @reasons = {}
        @left_out = Hash.new { |all, reason| all[reason] = [] }
      end

      def leave_out?(source)
        path = relative(source)
        return false unless (reason = reason_for(path))
        return false if File.directory?(source) && may_hold_wanted?(path, reason)

        @left_out[reason] << (File.directory?(source) ? "#{path}/" : path)
        true
      end

      def close = @git.close

      private

      def relative(source) = source.delete_prefix("#{@folder.chomp("/")}/")
      def absolute(path) = File.join(@folder, path)
      def folders_above(path) = path.include?("/") ? [File.dirname(path), *folders_above(File.dirname(path))] : []

      def expand(globs)
        globs.flat_map do |glob|
          pattern = glob.chomp("/").include?("/") ? relative(File.absolute_path(glob, @folder)) : "**/#{glob}"
          paths = Dir.glob(pattern, File::FNM_DOTMATCH, base: @folder).map { _1.delete_suffix("/.").chomp("/") }
          paths.map { _1.dup.force_encoding(Encoding::UTF_8) }
        end.to_set
      end

      def may_hold_wanted?(path, reason)
        return false if reason == "--pack-exclude"

        @leading_to_included.include?(path) || (reason == ".dockerignore" && @docker.exception_below?(path))
      end

      def reason_for(path) = @reasons.fetch(path) { @reasons[path] = find_reason(path) }

      # Including a folder lets in what is ignored there, but no secret.
      def find_reason(path)
        folders = folders_above(path)
        return "--pack-exclude" if [path, *folders].any?(@excluded)
        return if @included.include?(path) || !File.exist?(absolute(path))

        inherited = reason_for(folders.first) if folders.any?
        return inherited if inherited && inherited != ".dockerignore"

        secrecy(path) || (convention(path) unless folders.any?(@included)) || reason_of_target(path)
      end

      def secrecy(path)
        source = absolute(path)
        return "a link out of the folder" if File.symlink?(source) && !inside?(File.realpath(source))
        return "a key" if File.file?(source) && key?(source)

        "readable only by its owner" if private?(source)
      end

      def convention(path)
        return "hidden" if File.basename(path).start_with?(".") && !(@is_rails && RAILS_PUBLIC.match?(path.b))
        return ".gitignore" if real_path_of(File.dirname(path)) == File.dirname(path) && @git.names?(path)
        return ".dockerignore" if @docker.names?(path)

        "written by the app" if @is_rails && RAILS_STATE.match?(path.b)
      end

      # Another name must not let in what is left out.
      def reason_of_target(path)
        target = real_path_of(path)
        reason_for(target) unless target == path || target == "." || target.start_with?("/")
      end

      def real_path_of(path) = File.realpath(absolute(path)).then { _1 == @folder ? "." : relative(_1) }
      def inside?(real) = "#{real}/".start_with?("#{@folder.chomp("/")}/")

      def key?(source)
        return true if KEY_NAME.match?(File.basename(source).scrub)

        !source.end_with?(".rb") && File.readable?(source) && PRIVATE_KEY.match?(File.binread(source, 16_384) || "")
      end

      # Under such a mask all files are, and so is the executable.
      def private?(source) = File.stat(source).mode.nobits?(READ_BY_OTHERS) && !File.umask.allbits?(READ_BY_OTHERS)
    end
  end
end
