# frozen_string_literal: true

require "ripper/core"
require "prism/translation/ripper/sexp"
