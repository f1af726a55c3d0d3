require "cgi/escape"; require "erb"; require "shellwords"; require "base64"
N = 600000
[1, 5000].each { |size| text = "Tom & \"Jerry\" <é> a/b?c=d e\n" * size
  p (N / size / 10).times.sum { CGI.unescapeHTML(CGI.escapeHTML(text)).size + CGI.unescape(CGI.escape(text)).size + ERB::Util.url_encode(text).size + text.dump.undump.size + text.inspect.size + Base64.decode64(Base64.encode64(text)).size + text.shellescape.size + [text].pack("M").size + text.unpack1("H*").size } }
