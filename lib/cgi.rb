# frozen_string_literal: true

require "cgi/escape"

warn "Ruby 4.0 keeps only the escaping methods of CGI: require \"cgi/escape\", or install the cgi gem." if $VERBOSE
