import { maxFindings } from "../../base/problem";

/** Stops the rule once it has found enough, and has the last finding say so. */
export function firstFindings<Finding extends { readonly message: string }>(
  findings: Iterable<Finding>,
): Finding[] {
  const first: Finding[] = [];
  for (const finding of findings) {
    if (first.length + 1 < maxFindings) first.push(finding);
    else
      return [
        ...first,
        { ...finding, message: `${finding.message} This rule stops after ${maxFindings} findings.` },
      ];
  }
  return first;
}
