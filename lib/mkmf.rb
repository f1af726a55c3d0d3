# frozen_string_literal: true

# What an extension's extconf.rb runs on: checks of the system, and a Makefile that follows from them.
require "fileutils"
require "rbconfig"
require "shellwords"

require_relative "mkmf/text"
require_relative "mkmf/logging"
require_relative "mkmf/settings"
require_relative "mkmf/options"
require_relative "mkmf/trials"
require_relative "mkmf/checks"
require_relative "mkmf/installing"
require_relative "mkmf/makefile"

# Each file of mkmf/ adds one topic to it.
module MakeMakefile
  # Every object gets these methods, but privately.
  names = instance_methods(false)
  module_function(*names)

  # The same checks, made with the C++ compiler. Including it makes the plain ones use that too.
  CXX = Module.new do
    extend MakeMakefile

    public_class_method(*names)

    def conftest_source = CONFTEST_CXX
    def compiler_and_flags = %w[$(CXX) $(CXXFLAGS)]
    def link_template = TRY_LINK_CXX
    module_function :conftest_source, :compiler_and_flags, :link_template
  end

  LANGUAGE = { "C" => self, "C++" => CXX } # rubocop:disable Style/MutableConstant

  def self.[](language) = LANGUAGE.fetch(language)

  def self.[]=(language, checks)
    LANGUAGE[language] = checks
  end

  init_mkmf

  at_exit { mkmf_failed }
end

Object.include(MakeMakefile)
