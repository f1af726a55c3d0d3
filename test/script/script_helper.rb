# frozen_string_literal: true

# The tests in this folder check the project's tools, on the Ruby that builds it.
require "open3"
require_relative "../test_helper"
require_relative "../../script/support/project"

# Returns what the tool printed on both streams, and whether it succeeded.
def run_tool(path, *arguments)
  output, status = Open3.capture2e(File.join(Project::ROOT, path), *arguments)
  [output, status.success?]
end

# Yields a folder that holds these files, and has a space in its name.
def with_files(files)
  with_temp_dir do |parent|
    folder = "#{parent}/some files"
    Dir.mkdir(folder)
    files.each { |name, text| File.write("#{folder}/#{name}", text) }
    yield folder
  end
end
