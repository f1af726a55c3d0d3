# frozen_string_literal: true

# The programs of Are We Fast Yet.
module Classic
  SIZES = {
    Bounce: 1500, CD: 250, DeltaBlue: 12_000, Json: 100, List: 1500, Mandelbrot: 500, NBody: 250_000, Permute: 1000,
    Queens: 1000, Richards: 100, Sieve: 3000, Storage: 1000, Towers: 600
  }.freeze

  # Each name's script and arguments.
  def self.programs(checkouts)
    harness = "#{checkouts}/are-we-fast-yet/benchmarks/Ruby/harness.rb"
    SIZES.to_h { |name, size| [name, [harness, name.to_s, "6", size.to_s]] }
  end
end
