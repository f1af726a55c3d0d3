# The test suites that script/gem-suites runs. `folder` is within the checkouts, `paths` are gems that come from there
# too, and `gems` come from the gem source. A suite with `rspec` runs on RSpec, and any other by requiring its files.
rack:
  tag: v3.2.7
  paths: [.]
  gems: [minitest 5.27.0, minitest-global_expectations, logger, webrick]
  files: test/**/spec_*.rb
sinatra:
  tag: v4.2.1
  paths: [., rack-protection, sinatra-contrib]
  gems: [minitest 5.27.0, rack-test, rackup, puma, webrick, zeitwerk, asciidoctor, builder, childprocess, erubi,
         haml ~>6.0, kramdown, liquid, markaby, nokogiri, ostruct, rabl, rdoc ~>6.14, slim]
  files: test/*_test.rb
  except: test/integration_async_test.rb # It needs Thin.
zeitwerk:
  tag: v2.8.3
  paths: [.]
  gems: [minitest, minitest-focus, minitest-mock, minitest-proveit, minitest-reporters, warning]
  files: test/**/test_*.rb
activesupport:
  tag: v8.1.3.1
  folder: rails/activesupport
  paths: &rails [., ../activesupport, ../activemodel, ../activerecord, ../activejob, ../actionpack, ../actionview, ../railties]
  gems: [minitest, minitest-mock, json 2.19.1, msgpack 1.8.0, rexml, listen, dalli ~>4.3, redis ~>5.4, builder, benchmark]
  files: test/**/*_test.rb
  except: test/cache/stores/{mem_cache,redis_cache}_store_test.rb # They need servers.
activerecord:
  tag: v8.1.3.1
  folder: rails/activerecord
  paths: *rails
  gems: [minitest, minitest-mock, json 2.19.1, msgpack 1.8.0, sqlite3, bcrypt, benchmark]
  environment: {ARCONN: sqlite3_mem}
  options: [--exclude, /test_checkout_fairness/] # On a busy machine these never end, on CRuby too.
  files: test/cases/**/*_test.rb
  except: test/cases/{adapters/{abstract_mysql_adapter,mysql2,postgresql,trilogy},encryption/performance}/**/*
minitest:
  tag: v6.0.4
  gems: [prism, drb, rake, hoe]
  files: test/**/test_*.rb
rspec-core:
  tag: rspec-core-v3.13.6
  folder: rspec/rspec-core
  paths: [., ../rspec, ../rspec-expectations, ../rspec-mocks, ../rspec-support]
  gems: [aruba ~>2.3, coderay, drb, rake, thread_order, minitest ~>5.12.0, mutex_m, flexmock ~>0.9.0, mocha ~>0.13.0, rr ~>1.0.4, test-unit, logger, ostruct]
  rspec: spec
concurrent-ruby:
  tag: v1.3.7
  gems: [rspec, timecop, logger]
  environment: {RUBYLIB: lib/concurrent-ruby:lib/concurrent-ruby-edge}
  rspec: spec
json:
  tag: v2.21.1
  gems: [json 2.21.1, test-unit, test-unit-ruby-core, bigdecimal, ostruct]
  files: test/json/*_test.rb
nokogiri:
  tag: v1.19.4
  gems: [nokogiri 1.19.4, minitest, minitest-mock, rubyzip ~>2.3]
  files: test/**/test_*.rb
