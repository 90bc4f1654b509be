/** Finds the Kubernetes objects in YAML or JSON. */
import { stringAt } from "../../base/json";
import type { MappedText } from "../../base/mapped-text";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { locateKey, nodeAt } from "../../yaml/navigate";
import type { YamlMap, YamlNode } from "../../yaml/node";
import { readYaml } from "../../yaml/read";

/** There is no value if any document is unclear, since a definition without it would be a wrong one. */
export function readObjects(sources: readonly MappedText[]): Outcome<YamlMap[]> {
  const problems: Problem[] = [];
  const nodes: YamlNode[] = [];
  for (const { root, location, templated, problems: own } of sources.flatMap(readYaml)) {
    const message = "This has Helm expressions. Render it with helm template, and import the result.";
    problems.push(...(templated ? [problem("error", "unrendered-template", location, message)] : own));
    if (root && root.value !== null) nodes.push(...unpacked(root));
  }
  if (hasErrors(problems)) return { problems };

  for (const node of nodes.filter((each) => !isManifest(each))) {
    const message = `This is left out, because ${isKustomization(node) ? "only kustomize reads it" : "it lacks an apiVersion or a kind"}.`;
    problems.push(problem("warning", "not-imported", locateKey(node, []), message));
  }
  return { value: nodes.filter(isManifest), problems };
}

function unpacked(node: YamlNode): YamlNode[] {
  const isList = stringAt(node.value, "kind")?.endsWith("List") && !stringAt(node.value, "metadata", "name");
  const list = isList ? nodeAt(node, "items") : node;
  return list?.kind === "list" ? list.items.flatMap(unpacked) : [node];
}

function isManifest(node: YamlNode): node is YamlMap {
  return (
    Boolean(stringAt(node.value, "apiVersion") && stringAt(node.value, "kind")) && !isKustomization(node)
  );
}

function isKustomization({ value }: YamlNode): boolean {
  return stringAt(value, "apiVersion")?.startsWith("kustomize.config.k8s.io/") ?? false;
}
