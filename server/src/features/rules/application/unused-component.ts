import { locateValue } from "../../../yaml/navigate";
import { withSteps } from "./examples";
import type { ApplicationRule } from "./rule";

export const unusedComponent: ApplicationRule = {
  code: "unused-component",
  severity: "warning",
  summary: "No step of the workflow deploys a component.",
  details:
    "Written steps replace those that KubeVela would make up, and the Application becomes `running` without the " +
    "component. A `deploy` step leaves out what an `override` does not select, and Terraform components unless " +
    "`ignoreTerraformComponent` is `false`. A workflow with a step of your own is not judged.\n\n" +
    "KubeVela still needs the component's definitions, and its webhook refuses a property of the wrong type. A " +
    "missing property, or an object that Kubernetes would refuse, is only a warning until a step deploys it, " +
    "though the webhook refuses a missing one if the component has a trait.",
  example: withSteps("{name: wait, type: suspend}"),

  *check({ plan }) {
    for (const { name, nodes } of plan?.unsent ?? [])
      yield { location: locateValue(nodes[0], ["name"]), message: `No step deploys ${name}.` };
  },
};
