# frozen_string_literal: true

# Programs require this to load it early. The tables are built in.
