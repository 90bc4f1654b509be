/** The page of the diagnostic that only a search gives. */
import type { Explanation } from "./rule";

export const exploreExplanations: readonly Explanation[] = [
  {
    code: "unreached-branch",
    severity: "info",
    summary: "None of the inputs that Explore generated enters this `if` or `for`.",
    details:
      "The branch may be dead, as when its condition misspells a field or tests for a value that the type rules out. " +
      "It may also need what only a cluster gives, or properties that the search did not think of; a case can supply those. " +
      "See [Explore](../explore.md).",
  },
];
