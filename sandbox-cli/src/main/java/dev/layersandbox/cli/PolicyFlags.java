package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.RunRequest;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** An {@code --allow-} and a {@code --deny-} flag for each key of a policy. */
final class PolicyFlags {
  private static final List<String> PREFIXES = List.of("--allow-", "--deny-");

  private PolicyFlags() {}

  static void addTo(CommandSpec command) {
    for (Map.Entry<String, Boolean> key : RunRequest.policyKeys().entrySet()) {
      for (String prefix : PREFIXES) {
        OptionSpec.Builder option = OptionSpec.builder(prefix + key.getKey()).hidden(true);
        // Arity 0 also refuses --allow-unsafe=false, which would otherwise be a way to mistype a
        // grant.
        command.addOption(
            (key.getValue()
                    ? option.type(String[].class).arity("1").paramLabel("VALUE")
                    : option.type(boolean[].class).arity("0"))
                .build());
      }
    }
  }

  static void apply(ParseResult parsed, RunRequest request) {
    for (Map.Entry<String, Boolean> key : RunRequest.policyKeys().entrySet()) {
      for (String prefix : PREFIXES) {
        OptionSpec option = parsed.matchedOption(prefix + key.getKey());
        if (option != null) {
          for (String value : key.getValue() ? option.<String[]>getValue() : new String[] {""}) {
            request.grant(prefix.equals("--deny-"), key.getKey(), value);
          }
        }
      }
    }
  }
}
