# frozen_string_literal: true

module Shinku
  class Packer
    # What whoever ships a packed program must know: the system libraries that it needs, and its licences.
    class Report
      # What is linked into the VM.
      LINKED = {
        "GMP" => "LGPL-3.0-or-later", "libstdc++" => "GPL-3.0-or-later WITH GCC-exception-3.1", "Prism" => "MIT",
        "JCodings" => "MIT", "robin-map" => "MIT", "Unicode data" => "Unicode-3.0", "xxHash" => "BSD-2-Clause",
        **(RUBY_PLATFORM.start_with?("aarch64") ? { "AsmJit" => "Zlib" } : { "Xbyak" => "BSD-3-Clause" })
      }.freeze
      C_LIBRARY = /\A(?:lib(?:c|m|dl|pthread|resolv|rt|util|ruby)\.so|ld-linux)/
      WIDTH = 100

      MOST_PATHS = 12

      # Takes pairs of a reason and a path.
      def self.left_out(pairs, most = MOST_PATHS)
        return "" if pairs.empty?

        rows = pairs.group_by(&:first).flat_map do |reason, all|
          most && all.size > most ? [*all.first(most), [reason, "and #{all.size - most} more"]] : all
        end
        "Left out, unless --pack-include names it:\n#{table(rows)}"
      end

      def self.table(pairs)
        pairs.group_by(&:first).map do |heading, rows|
          lines = rows.map { _1.last.scrub }.join(", ").scan(/\S.{0,#{WIDTH}}(?: |\z)|\S+/o).map(&:rstrip)
          "  #{heading}: #{lines.join("\n      ")}\n"
        end.join
      end

      def initialize(output, archive, bundle, libraries, left_out)
        @libraries = libraries
        @left_out = left_out
        @output = output
        @files = archive.files
        @gems = bundle.gems
      end

      def to_s
        <<~TEXT
          Packed #{@output}: #{format("%.1f MB", File.size(@output) / 1e6)}, #{@files.size} files, #{@gems.size} gems

          #{Report.left_out(@left_out)}#{"\n" if @left_out.any?}System libraries that it needs, each only once it loads the part that is named:
          #{Report.table(libraries)}
          Licences that it carries:
          #{Report.table(licences)}
        TEXT
      end

      private

      def libraries
        machine = Elf.read(Elf::RUNNING)
        needs = (@libraries.system_needs + machine.needed_libraries.map { [_1, "the VM"] }).uniq
        glibc = [machine.glibc_version, *@libraries.glibc_versions].max
        [["glibc #{glibc.join(".")} or later", "the VM"], *needs.reject { C_LIBRARY.match?(_1.first) }.sort]
      end

      def licences
        defaults = Gem::Specification.default_stubs.map(&:to_spec)
        gems = (defaults + @gems).map { [_1.licenses.empty? ? "not stated" : _1.licenses.sort.join(" or "), _1.name] }
        (LINKED.map(&:reverse) + gems).uniq.sort
      end
    end
  end
end
