import { formatPath } from "../../../base/json";
import { isUnknown } from "../../../cue/shapes/shape";
import { locateValue } from "../../../yaml/navigate";
import { suppliedByInputs } from "./input-keys";
import type { Check } from "./rule";

/** The controller never sees a null that an input replaces. Whether the webhook does depends on the client. */
export const nullPlaceholder: Check = {
  code: "invalid-property",
  severity: "warning",

  *check(subject) {
    for (const { node, entry, owner, path, expected } of subject.values) {
      if (node.value !== null || !entry || !owner || owner.site.kind === "workflow-step") continue;
      if (isUnknown(expected) || expected.some(({ kind }) => kind === "null")) continue;
      const name = formatPath(path);
      if (!suppliedByInputs(subject, owner.site).some((each) => formatPath(each) === name)) continue;
      yield {
        location: locateValue(owner.site.node, ["properties", ...path]),
        message:
          `KubeVela's webhook refuses this null before an input sets ${name}, unless a client-side ` +
          "kubectl apply drops it. Write any value of the right type.",
      };
    }
  },
};
