import { type Json, type JsonObject, listAt, stringAt } from "../base/json";
import { crdKind, kindsOfCrd } from "../kubernetes/custom-kinds";
import type { BuiltIns, Kinds, KindSchema } from "../kubernetes/kinds";
import { SchemaKinds } from "../kubernetes/schemas";
import type { VelaFile } from "../vela/model";
import { readYaml } from "../yaml/read";

const remembered = new WeakMap<VelaFile | JsonObject, KindSchema[]>();

/** A CRD in the workspace wins over the cluster's. CRDs are long, so only a file that names a kind is parsed. */
export function knownKinds(
  builtIns: () => BuiltIns,
  files: () => readonly VelaFile[],
  clusterCrds: readonly JsonObject[],
): Kinds {
  return new SchemaKinds(builtIns, (word) => [
    ...files()
      .filter((file) => mayHoldCrd(file) && file.source.text.includes(word))
      .flatMap((file) => once(file, () => readYaml(file.source).flatMap(({ root }) => kindsIn(root?.value)))),
    ...clusterCrds.flatMap((crd) => once(crd, () => kindsOfCrd(crd))),
  ]);
}

export function mayHoldCrd({ language, source }: VelaFile): boolean {
  return language === "yaml" && source.text.includes(crdKind);
}

function kindsIn(resource: Json | undefined): KindSchema[] {
  return stringAt(resource, "kind") === crdKind
    ? kindsOfCrd(resource)
    : listAt(resource, "items").flatMap(kindsIn);
}

function once(source: VelaFile | JsonObject, read: () => KindSchema[]): KindSchema[] {
  const kinds = remembered.get(source) ?? read();
  remembered.set(source, kinds);
  return kinds;
}
