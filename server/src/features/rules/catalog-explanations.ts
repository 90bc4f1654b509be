/** The pages of the diagnostics about the definitions at hand. */
import { applicationExample, cueExample } from "./example";
import type { Explanation } from "./rule";

const note =
  cueExample("component", 'output: {apiVersion: "example.com/v1", kind: "Note"}')["example.cue"] ?? "";

export const catalogExplanations: readonly Explanation[] = [
  {
    code: "ambiguous-type",
    severity: "warning",
    summary: "Several definitions of that name are equally near.",
    details:
      "The first is used, and the cluster may get another. Remove one, or exclude or pin it in `.vela-ls.yaml`. See [Definitions at hand](../definitions-at-hand.md).",
    example: applicationExample("components: [{name: a, type: example}]", {
      "example.cue": note,
      "copy.cue": note,
    }),
  },
  {
    code: "invalid-configuration",
    severity: "error",
    summary: "A part of `.vela-ls.yaml` is wrong, and is left out.",
    details:
      "It is a warning for a path that waits for workspace trust, and for a `version` or `chart` that another file overrules. [Definitions at hand](../definitions-at-hand.md#vela-lsyaml) lists the keys.",
  },
];
