# frozen_string_literal: true

require "tmpdir"

module Shinku
  class Packer
    # Asks git what the .gitignore files of a folder name. What is committed, and whose checkout it is, play no part.
    class GitIgnore
      def initialize(folder)
        @folder = folder
        @top = checkout_around(folder) || folder
        @is_needed = Dir.glob("{,**/}.gitignore", base: folder).any? || @top != folder
      end

      # The path is relative to the folder, and leads through no link.
      def names?(path)
        return false unless @is_needed

        @git ||= start
        @git.write("./#{File.join(@folder, path).delete_prefix("#{@top.chomp("/")}/")}\0")
        _source, _line, pattern, answered = Array.new(4) { @git.gets("\0", chomp: true) }
        raise Error, "git could not read the .gitignore files of #{@top}" unless answered

        !pattern.empty? && !pattern.start_with?("!")
      end

      def close
        @git&.close
        FileUtils.rm_rf(@repository) if @repository
        @git = @repository = nil
      end

      private

      def checkout_around(folder)
        parent = File.dirname(folder)
        File.exist?("#{folder}/.git") ? folder : (checkout_around(parent) unless parent == folder)
      end

      # A checkout that ignores the whole folder says nothing about its parts.
      def start
        @git = ask_in(@top)
        return @git if @top == @folder || !names?(".")

        close
        ask_in(@top = @folder)
      end

      def ask_in(top)
        @repository = Dir.mktmpdir
        settings = ENV.keys.grep(/\AGIT_/).to_h { [_1, nil] }.merge("GIT_DIR" => @repository, "GIT_FLUSH" => "1")
        IO.popen(settings, %w[git init --quiet --bare], &:read)
        command = %w[git --work-tree=. check-ignore --no-index --stdin -z --verbose --non-matching]
        IO.popen(settings, command, "r+b", chdir: top)
      rescue Errno::ENOENT
        raise Error, "git must be installed, to tell which files of #{@folder} are ignored"
      end
    end
  end
end
