# frozen_string_literal: true

# Ripper is Prism's translation of it, with what that leaves out.
require "ripper/core"
require "ripper/lexer"
require "ripper/filter"
require "ripper/sexp"
