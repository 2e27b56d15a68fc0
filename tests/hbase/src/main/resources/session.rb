# frozen_string_literal: true

# HBase's shell without its prompt: a statement in, and what it printed out.
require 'stringio'
require 'irb'
require 'hbase_constants'

# `trace` needs a Java class that HBase 2.6 no longer has, so it is not loaded.
$LOADED_FEATURES << 'shell/commands/trace.rb'
module Shell
  module Commands
    Trace = nil # rubocop:disable Naming/ConstantName
  end
end

require 'hbase_shell'
require 'shell/formatter'

def open_session(configuration)
  receiver = HBaseReceiver.new
  # Not interactive, so that a refusal is raised and not only printed.
  Shell::Shell.new(Hbase::Hbase.new(configuration), false).export_all(receiver)
  @binding = receiver.get_binding
  nil
end

# Returns the output, and the reason if the statement was refused.
def answer(statement)
  $stdout = StringIO.new(''.b)
  refusal = nil
  begin
    @binding.eval(statement)
  rescue StandardError, SyntaxError, java.lang.Throwable => e
    refusal = e.to_s.lines.first.to_s.chomp
  end
  [$stdout.string.force_encoding('UTF-8').scrub, refusal].to_java(:string)
ensure
  $stdout = STDOUT
end
