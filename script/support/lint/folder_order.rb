# frozen_string_literal: true

module Lint
  # Checks that each folder of src/ includes only the folders beneath it, so that the layers stay free of cycles.
  module FolderOrder
    # From the lowest to the highest. A lower folder lies beneath the higher ones, which are above it.
    ORDER = %w[text regexp heap bytecode compiler runtime interpreter jit system loader core syntax program stdlib tools
               capi].freeze
    # These make no Ruby objects, which lets the image compiler and the regexp engine link without a runtime.
    RESTRICTED = { "regexp" => %w[text], "compiler" => %w[text bytecode] }.freeze
    BACK_ENDS = { "xbyak" => "x64", "Zydis" => "x64", "asmjit" => "arm64", "capstone" => "arm64" }.freeze
    INCLUDE = /^\s*#\s*include\s*["<]([^">]+)[">]/

    def self.folder_of(path) = path[%r{\Asrc/([^/]+)/}, 1]

    # Returns one message for each violation in a file, whose path is relative to the project.
    def self.violations(path, source)
      folder = folder_of(path) or return []
      return ["#{path}: src/#{folder}/ has no place in the order of folders"] unless ORDER.include?(folder)

      allowed = [folder, *RESTRICTED.fetch(folder) { ORDER.take_while { _1 != folder } }]
      source.each_line.with_index(1).filter_map do |line, number|
        header = line[INCLUDE, 1] or next
        problem = problem_with(header, path, allowed)
        "#{path}:#{number}: #{problem}" if problem
      end
    end

    def self.problem_with(header, path, allowed)
      parts = header.split("/")
      if parts.include?("..") || parts.include?(".")
        "name #{header} by its path from src/"
      elsif ORDER.include?(parts.first) && !allowed.include?(parts.first)
        is_above = ORDER.index(parts.first) > ORDER.index(allowed.first)
        "#{allowed.first}/ may not include #{header}#{", which is above it" if is_above}"
      elsif (back_end = BACK_ENDS[parts.first]) && !path.start_with?("src/jit/#{back_end}/")
        "only jit/#{back_end}/ may include #{header}"
      end
    end
    private_class_method :problem_with
  end
end
