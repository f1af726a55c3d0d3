# frozen_string_literal: true

# Its methods, IO#wait and the like, are in the core library.
