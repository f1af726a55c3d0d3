# frozen_string_literal: true

module Shinku
  class Packer
    # A folder's .dockerignore. Each pattern starts at the folder and covers all below what it names. The last one wins.
    class DockerIgnore
      Rule = Data.define(:pattern, :is_exception)

      def initialize(folder)
        file = "#{folder}/.dockerignore"
        lines = File.file?(file) ? File.readlines(file, encoding: "BOM|UTF-8").map { _1.scrub.strip } : []
        @rules = lines.grep_v(/\A(?:#|\z)/).map { Rule.new(glob_of(_1.delete_prefix("!").strip), _1.start_with?("!")) }
      end

      def names?(path)
        rule = @rules.reverse_each.find { matches?("{#{_1.pattern},#{_1.pattern}/**/*}", path) }
        rule ? !rule.is_exception : false
      end

      def exception_below?(folder)
        @rules.any? { _1.is_exception && matches?("#{_1.pattern.split("/").first}{,/**/*}", folder) }
      end

      private

      # Braces are plain characters there, and two stars cross folders wherever they stand.
      def glob_of(line)
        File.expand_path("./#{line}", "/")[1..].gsub(/[{},]/) { "\\#{_1}" }.gsub(%r{(?<![^/])\*\*(?!/)}, "**/*")
      end

      def matches?(glob, path) = File.fnmatch?(glob, path, File::FNM_PATHNAME | File::FNM_DOTMATCH | File::FNM_EXTGLOB)
    end
  end
end
