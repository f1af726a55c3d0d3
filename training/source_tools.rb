# frozen_string_literal: true

# What a developer's tools do: load many files, then parse, walk, colour and compare source code and versions.
require "bundler"
require "irb"
require "irb/color"
require "net/http"
require "optparse"
require "prism"
require "rake"
require "rbs"

# Finds long methods and counts calls, as a linter would.
class Survey < Prism::Visitor
  attr_reader :calls, :complaints

  def initialize
    super
    @calls = Hash.new(0)
    @complaints = []
  end

  def visit_call_node(node)
    @calls[node.name] += 1
    super
  end

  def visit_def_node(node)
    lines = node.location.end_line - node.location.start_line
    @complaints << format("%d: %s has %d lines", node.location.start_line, node.name, lines) if lines > 10
    super
  end
end

sources = $LOADED_FEATURES.grep(%r{/(rubygems|bundler|rake|net)/.*\.rb\z}).map { File.read(_1) }
survey = Survey.new
sources.each { Prism.parse(_1).value.accept(survey) }
sources.first(25).each { IRB::Color.colorize_code(_1, colorable: true) }

signatures = RBS::Environment.from_loader(RBS::EnvironmentLoader.new).resolve_type_names
builder = RBS::DefinitionBuilder.new(env: signatures)
signatures.class_decls.keys.first(60).each { builder.build_instance(_1).methods.each_value(&:method_types) }

versions = Array.new(3000) { Gem::Version.new(_1.digits(7).reverse.join(".")) }.sort
["~> 1.2", ">= 3.0.1", "!= 2"].map { Gem::Requirement.new(_1) }.each { |wanted| versions.count { wanted === _1 } }
