import { formatPath } from "../../../base/json";
import { isUnknown } from "../../../cue/shapes/shape";
import { locateValue } from "../../../yaml/navigate";
import { suppliedByInputs } from "./input-keys";
import type { Check } from "./rule";

/** The webhook and a dry run refuse it. Only a client-side `kubectl apply` gets it through, by dropping it. */
export const nullPlaceholder: Check = {
  code: "invalid-property",
  severity: "error",

  *check(subject) {
    for (const { node, entry, owner, path, expected } of subject.values) {
      if (node.value !== null || !entry || !owner || owner.site.kind === "workflow-step") continue;
      if (isUnknown(expected) || expected.some(({ kind }) => kind === "null")) continue;
      const name = formatPath(path);
      if (!suppliedByInputs(subject, owner.site).some((each) => formatPath(each) === name)) continue;
      yield {
        location: locateValue(owner.site.node, ["properties", ...path]),
        message: `KubeVela refuses this null before an input sets ${name}. Write any value of the right type.`,
      };
    }
  },
};
