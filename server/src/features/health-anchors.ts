/** The lines of a file that live health is shown on. */
import { stringAt, valueAt } from "../base/json";
import type { Anchor, ApplicationAnchors } from "../protocol/health-anchors";
import { componentsOf } from "../vela/application/spec";
import { specDigest, stepName } from "../vela/application/stored-spec";
import type { VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { isHelmExpression } from "../yaml/helm";
import { itemsAt, locateValue } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";

export function healthAnchors(file: VelaFile): ApplicationAnchors[] {
  const anchor = (name: string, node: YamlNode, key: string): Anchor => ({
    name,
    range: rangeOf(file, locateValue(node, [key])),
  });
  const stepAnchors = (steps: readonly YamlNode[], prefix: string): Anchor[] =>
    steps.flatMap((step, index) => [
      anchor(stepName(step.value, index, prefix), step, "name"),
      ...stepAnchors(itemsAt(step, "subSteps"), `${prefix}-${index}`),
    ]);
  const isBroken = file.problems.some(({ code }) => code === "syntax-error");

  return file.applications.flatMap((application) => {
    const { node, templated } = application.form;
    const [name, namespace] = ["name", "namespace"].map((key) => stringAt(node.value, "metadata", key));
    if (!name || isHelmExpression(name)) return [];
    return {
      name,
      range: rangeOf(file, application.location),
      namespace: namespace && !isHelmExpression(namespace) ? namespace : undefined,
      specDigest: isBroken || templated ? undefined : specDigest(valueAt(node.value, "spec")),
      components: componentsOf(application).map(({ name, nodes, traits }) => ({
        ...anchor(name, nodes[0], "name"),
        traits: traits.map(({ type, nodes }) => anchor(type, nodes[0], "type")),
      })),
      steps: stepAnchors(itemsAt(node, "spec", "workflow", "steps"), "step"),
    };
  });
}
