/** What applying a file sends to the cluster. */
import { createHash } from "node:crypto";
import { mergedOver, stringAt, stringifyJson } from "../base/json";
import { MappedText } from "../base/mapped-text";
import { distinct, hasErrors, type Outcome, problem } from "../base/problem";
import type { Location } from "../base/span";
import { definitionResource } from "../vela/definition/stored";
import type { Application, Definition, Resource, VelaFile } from "../vela/model";
import { isHelmExpression } from "../yaml/helm";
import { itemsAt, locateValue } from "../yaml/navigate";
import type { YamlDocument, YamlMap, YamlNode } from "../yaml/node";
import { readYaml } from "../yaml/read";
import type { Core } from "./core";
import { diagnoseFile } from "./diagnostics";

/** A resource to send, and where it is written. */
export interface Manifest {
  readonly resource: Resource;
  /** Of its name. */
  readonly location: Location;
  /** A CUE file has none. */
  readonly node?: YamlNode;
  readonly definition?: Definition;
  readonly application?: Application;
}

/** The kinds that, like definitions, must exist before an Application that names them. */
const prerequisites = ["Namespace", "Policy", "Workflow"];

/** There is a value despite errors that the cluster may judge otherwise, but none if the text is unclear. */
export async function manifests(core: Core, file: VelaFile): Promise<Outcome<Manifest[]>> {
  const { value, problems } = await readManifests(core, file);
  return { value, problems: distinct([...problems, ...(await diagnoseFile(core, file))]) };
}

/** In the file's order, except that what an Application needs goes before the first. It checks nothing more. */
export async function readManifests({ evaluator }: Core, file: VelaFile): Promise<Outcome<Manifest[]>> {
  if (file.language === "cue") {
    const [definition] = file.definitions;
    const resource = definition && (await definitionResource(evaluator, definition)).value;
    return { value: resource && [{ resource, location: definition.location, definition }], problems: [] };
  }
  const outcomes = readYaml(file.source).map((document) => manifestsOf(document, file));
  const unclear = outcomes.flatMap((each) => each.problems);
  if (hasErrors(unclear)) return { problems: unclear };
  const all = outcomes.flatMap(({ value }) => value ?? []);
  const first = all.findIndex(({ application }) => application);
  const goesFirst = (each: Manifest, index: number): boolean =>
    index < first ||
    each.definition !== undefined ||
    prerequisites.includes(stringAt(each.resource, "kind") ?? "");
  const ordered = [...all.filter(goesFirst), ...all.filter((each, index) => !goesFirst(each, index))];
  return { value: first < 0 ? all : ordered, problems: [] };
}

/** Stands for exactly what would be written. */
export function digestOf(all: readonly Manifest[]): string {
  return createHash("sha256")
    .update(stringifyJson(all.map(({ resource }) => resource)))
    .digest("hex");
}

function manifestsOf(
  { root, location, problems, templated }: YamlDocument,
  file: VelaFile,
): Outcome<Manifest[]> {
  if (root?.kind !== "map" || hasErrors(problems)) return { problems };
  const manifestOf = (node: YamlMap, resource = node.value): Manifest => {
    const isHere = ({ form }: Definition | Application): boolean =>
      form.language === "yaml" && form.node.location.span.start === node.location.span.start;
    return {
      resource,
      node,
      location: locateValue(node, ["metadata", "name"]),
      definition: file.definitions.find(isHere),
      application: file.applications.find(isHere),
    };
  };
  const nodes = stringAt(root.value, "kind") === "List" ? itemsAt(root, "items") : [root];
  if (!templated)
    return { value: nodes.flatMap((node) => (node.kind === "map" ? [manifestOf(node)] : [])), problems };

  // The one expression in KubeVela's own chart names the namespace, which then has its usual default.
  const namespace = stringAt(root.value, "metadata", "namespace") ?? "";
  const rest = file.source.text.slice(location.span.start, location.span.end).replace(namespace, "x");
  if (
    isHelmExpression(namespace) &&
    !readYaml(MappedText.ofFile(location.uri, rest)).some((each) => each.templated)
  ) {
    return { value: [manifestOf(root, mergedOver(root.value, { metadata: { namespace: null } }))], problems };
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
