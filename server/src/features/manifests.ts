/** What applying a file sends to the cluster. */
import { objectAt, stringAt } from "../base/json";
import { MappedText } from "../base/mapped-text";
import { distinct, hasErrors, type Outcome, problem } from "../base/problem";
import { definitionResource } from "../vela/definition/stored";
import type { Resource, VelaFile } from "../vela/model";
import { itemsAt } from "../vela/read/yaml-form";
import { isHelmExpression } from "../yaml/helm";
import type { YamlDocument } from "../yaml/node";
import { readYaml } from "../yaml/read";
import type { Core } from "./core";
import { diagnoseFile } from "./diagnostics";

/** There is a value despite errors that the cluster may judge otherwise, but none if the text is unclear. */
export async function manifests(core: Core, file: VelaFile): Promise<Outcome<Resource[]>> {
  const problems = await diagnoseFile(core, file);
  if (file.language === "cue") {
    const resource =
      file.definitions[0] && (await definitionResource(core.evaluator, file.definitions[0])).value;
    return { value: resource && [resource], problems };
  }
  const outcomes = readYaml(file.source).map((document) => resourcesOf(document, file.source.text));
  const unclear = outcomes.flatMap((each) => each.problems);
  if (hasErrors(unclear)) return { problems: distinct([...unclear, ...problems]) };
  return { value: outcomes.flatMap(({ value }) => value ?? []), problems };
}

function resourcesOf(
  { root, location, problems, templated }: YamlDocument,
  text: string,
): Outcome<Resource[]> {
  if (root?.kind !== "map" || hasErrors(problems)) return { problems };
  const nodes = stringAt(root.value, "kind") === "List" ? itemsAt(root, "items") : [root];
  const resources = nodes.flatMap((node) => (node.kind === "map" ? [node.value] : []));
  if (!templated) return { value: resources, problems };

  // The one expression in KubeVela's own chart names the namespace, which then has its usual default.
  const namespace = stringAt(root.value, "metadata", "namespace") ?? "";
  const rest = text.slice(location.span.start, location.span.end).replace(namespace, "x");
  if (
    isHelmExpression(namespace) &&
    !readYaml(MappedText.ofFile(location.uri, rest)).some((each) => each.templated)
  ) {
    return { value: [withoutNamespace(root.value)], problems };
  }
  return {
    problems: [
      problem(
        "error",
        "unrendered-template",
        location,
        "This has Helm expressions. Render it with Helm, and apply the result.",
      ),
    ],
  };
}

function withoutNamespace(resource: Resource): Resource {
  const metadata = Object.entries(objectAt(resource, "metadata") ?? {}).filter(
    ([key]) => key !== "namespace",
  );
  return { ...resource, metadata: Object.fromEntries(metadata) };
}
