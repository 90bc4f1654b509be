import { type Json, type JsonObject, objectAt, stringAt } from "../base/json";
import { MappedText } from "../base/mapped-text";
import type { ExternalPackage } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { nodeAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import { readYaml } from "../yaml/read";

const packageGroup = "cue.oam.dev/";

const packagesOfFile = new WeakMap<VelaFile, ExternalPackage[]>();

/** One for each import path. The workspace wins over the cluster. */
export function externalPackagesOf(
  files: readonly VelaFile[],
  onCluster: readonly JsonObject[],
): ExternalPackage[] {
  const all = [...onCluster.map(fromCluster), ...files.flatMap(packagesIn)];
  return [...new Map(all.filter(({ path }) => path !== "").map((each) => [each.path, each])).values()];
}

export function mayHoldPackage({ language, source }: VelaFile): boolean {
  return language === "yaml" && source.text.includes(packageGroup);
}

function packagesIn(file: VelaFile): ExternalPackage[] {
  let found = packagesOfFile.get(file);
  if (found === undefined) {
    found = (mayHoldPackage(file) ? readYaml(file.source) : []).flatMap(({ root }) =>
      root ? fromNode(root) : [],
    );
    packagesOfFile.set(file, found);
  }
  return found;
}

function fromNode(node: YamlNode): ExternalPackage[] {
  if (
    stringAt(node.value, "kind") !== "Package" ||
    !stringAt(node.value, "apiVersion")?.startsWith(packageGroup)
  )
    return [];
  const templates = nodeAt(node, "spec", "templates");
  const entries = templates?.kind === "map" ? templates.entries : [];
  return [
    {
      ...namesOf(node.value),
      sources: entries.flatMap(({ node }) => (node.kind === "scalar" ? [node.content()] : [])),
    },
  ];
}

function fromCluster(resource: JsonObject): ExternalPackage {
  const texts = Object.values(objectAt(resource, "spec", "templates") ?? {}).filter(
    (text) => typeof text === "string",
  );
  return { ...namesOf(resource), sources: texts.map((text) => MappedText.ofFile("", text)) };
}

function namesOf(resource: Json): Omit<ExternalPackage, "sources"> {
  return {
    name: stringAt(resource, "metadata", "name") ?? "",
    path: stringAt(resource, "spec", "path") ?? "",
  };
}
