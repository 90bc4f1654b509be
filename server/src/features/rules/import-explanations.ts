/** The pages of what an import says about its manifests. */
import type { Explanation } from "./rule";

export const importExplanations: readonly Explanation[] = [
  {
    code: "embedded-secret",
    severity: "warning",
    summary: "An imported definition holds a Secret's values.",
    details:
      "A definition is checked in, and most users of a cluster can read it. Make the values parameters without defaults, or create the Secret apart from the component. See [Importing manifests](../import.md).",
  },
  {
    code: "fixed-name",
    severity: "info",
    summary: "An imported name does not follow the component's.",
    details:
      "An import uses `context.name` only where the workload's name is certain to be meant. With one component of the type, named as the workload was, nothing needs to change. See [Importing manifests](../import.md).",
  },
  {
    code: "not-imported",
    severity: "info",
    summary: "An import left this out.",
    details:
      "Fields and objects that a cluster or KubeVela made do not belong in a template. For a document that is no manifest, this is a warning. See [Importing manifests](../import.md).",
  },
];
