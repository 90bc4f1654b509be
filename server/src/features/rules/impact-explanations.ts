/** The pages of the diagnostics that only a comparison of two versions gives. */
import type { Explanation } from "./rule";

const see = "See [Impact](../impact.md).";

export const impactExplanations: readonly Explanation[] = [
  {
    code: "ignored-property",
    severity: "warning",
    summary: "After an edit of the definition, a property that an Application sets has no effect.",
    details: `The parameter is gone, or nothing reads it any more. KubeVela takes the property without a word. ${see}`,
  },
  {
    code: "immutable-change",
    severity: "error",
    summary: "An edit of the definition changes a field that Kubernetes does not let an update change.",
    details: `A new deployment works, but one that exists is stuck until the object is deleted. ${see}`,
  },
  {
    code: "nothing-to-compare",
    severity: "warning",
    summary: "The revision, the file or the cluster does not have the definition.",
    details: `That is as it should be for a new definition. It is an error if the other version is there, and broken. ${see}`,
  },
];
