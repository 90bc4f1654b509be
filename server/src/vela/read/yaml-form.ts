import { stringAt } from "../../base/json";
import type { MappedText } from "../../base/mapped-text";
import type { Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { itemsAt, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlDocument, YamlMap, YamlNode } from "../../yaml/node";
import { readYaml } from "../../yaml/read";
import {
  type Application,
  type Definition,
  definitionKinds,
  type Referable,
  resourceKinds,
  statusBlocks,
  type VelaFile,
  type YamlForm,
} from "../model";
import { declaredRevision, revisionAnnotation, revisionKind, snapshotIn } from "../revision";
import { headerProblems, mayLackApiVersion } from "./header";

export const group = "core.oam.dev/";

interface Findings {
  definitions: Definition[];
  applications: Application[];
  referables: Referable[];
  problems: Problem[];
}

export function readYamlFile(source: MappedText): VelaFile {
  const found: Findings = { definitions: [], applications: [], referables: [], problems: [] };
  readStream(source, found);
  return { source, language: "yaml", ...found };
}

function readStream(source: MappedText, found: Findings): void {
  // Most YAML in a workspace is none of ours, and need not be parsed to tell.
  if (!source.text.includes(group) && !mayLackApiVersion(source.text)) return;
  for (const document of readYaml(source)) {
    const isOurs = document.root === undefined || readResource(document.root, document, found);
    const { start, end } = document.location.span;
    const mentionsUs = source.text.slice(source.fromFile(start), source.fromFile(end)).includes(group);
    if (isOurs || mentionsUs) found.problems.push(...document.problems);
  }
}

/** Says whether the resource was KubeVela's. */
function readResource(node: YamlNode | undefined, document: YamlDocument, found: Findings): boolean {
  if (node?.kind !== "map") return false;
  const kind = stringAt(node.value, "kind");
  if (kind === "ConfigMap") readEmbeddedStreams(node, found);
  if (kind?.endsWith("List")) for (const item of itemsAt(node, "items")) readResource(item, document, found);
  const isOurs = stringAt(node.value, "apiVersion")?.startsWith(group) ?? false;
  found.problems.push(...headerProblems(node, isOurs, document));
  if (!isOurs) return false;

  const form: YamlForm = {
    language: "yaml",
    node,
    problems: document.problems,
    templated: document.templated,
  };
  const name = stringAt(node.value, "metadata", "name") ?? "";
  const location = locateValue(node, ["metadata", "name"]);
  const definitionKind = definitionKinds.find((each) => resourceKinds[each] === kind);
  if (definitionKind) {
    found.definitions.push({
      type: "definition",
      kind: definitionKind,
      name,
      location,
      revision: declaredRevision(
        stringAt(node.value, "spec", "version"),
        stringAt(node.value, "metadata", "annotations", revisionAnnotation),
      ),
      ...readCode(node),
      form,
    });
  } else if (kind === revisionKind) {
    found.definitions.push(...readSnapshot(form, location));
  } else if (kind === "Policy" || kind === "Workflow") {
    found.referables.push({ kind, name, node, templated: document.templated });
  } else if (kind === "Application") {
    found.applications.push({ type: "application", name, location, form });
    for (const object of objectsOf(node)) readResource(object, document, found);
  }
  return true;
}

function readSnapshot(form: YamlForm, location: Location): Definition[] {
  const snapshot = snapshotIn(form.node.value);
  const node = snapshot && nodeAt(form.node, "spec", snapshot.field);
  if (snapshot === undefined || node?.kind !== "map") return [];
  const { kind, name, revision } = snapshot;
  return [
    {
      type: "definition",
      kind,
      name,
      location,
      revision,
      isSnapshot: true,
      ...readCode(node),
      form: { ...form, node },
    },
  ];
}

/** Older addons keep their Application as text in a ConfigMap. */
function readEmbeddedStreams(configMap: YamlMap, found: Findings): void {
  const data = nodeAt(configMap, "data");
  for (const { node } of data?.kind === "map" ? data.entries : []) {
    const isResource =
      typeof node.value === "string" && /^apiVersion: *["']?core\.oam\.dev\//m.test(node.value);
    if (node.kind === "scalar" && isResource) readStream(node.content(), found);
  }
}

/** The objects that an Application's components deploy verbatim. */
function objectsOf(application: YamlMap): YamlNode[] {
  return itemsAt(application, "spec", "components").flatMap((component) => {
    const type = stringAt(component.value, "type");
    if (type === "raw") return nodeAt(component, "properties") ?? [];
    return type === "k8s-objects" ? itemsAt(component, "properties", "objects") : [];
  });
}

function readCode(resource: YamlMap): Pick<Definition, "template" | "status"> {
  const status: Definition["status"] = {};
  for (const block of statusBlocks) {
    const code = textAt(resource, "spec", "status", block);
    if (code) status[block] = code;
  }
  if (nodeAt(resource, "spec", "schematic", "terraform")?.kind === "map") return { status };
  const template =
    textAt(resource, "spec", "schematic", "cue", "template") ??
    textAt(resource, "spec", "extension", "template");
  return { template, status };
}

export function textAt(node: YamlNode, ...path: readonly string[]): MappedText | undefined {
  const found = nodeAt(node, ...path);
  return found?.kind === "scalar" && typeof found.value === "string" && found.value !== ""
    ? found.content()
    : undefined;
}
