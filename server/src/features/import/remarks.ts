/** What the author should look at before the definition is shared. */
import { objectAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { spoilingKey } from "../../vela/render/metadata";
import { patternOf } from "../paths";
import { isCustomKind, type Manifest } from "./manifest";

/** For manifests whose names and parameters have been replaced. */
export function remarksOn(all: readonly Manifest[]): Problem[] {
  return [
    ...all.flatMap((each) => [
      ...secrets(each),
      ...spoiltMaps(each),
      ...twins(each, all),
      ...fixedNames(each),
    ]),
    ...fixedNamespaces(all),
    ...all.flatMap((each) => mentions(each, all)),
  ];
}

function secrets(manifest: Manifest): Problem[] {
  const key = ["data", "stringData"].find(
    (each) => Object.keys(objectAt(manifest.object, each) ?? {}).length > 0,
  );
  if (manifest.kind !== "Secret" || key === undefined) return [];
  const message = `The values of the ${manifest.title} are now in the definition, for all who can read it. Make them parameters without defaults, or keep the Secret apart.`;
  return [problem("warning", "embedded-secret", manifest.locate(key), message)];
}

function spoiltMaps(manifest: Manifest): Problem[] {
  return (["labels", "annotations"] as const).flatMap((map) => {
    const key = spoilingKey(manifest.object, map);
    if (key === undefined) return [];
    const message = `KubeVela will drop all ${map} of the ${manifest.title}, because the value of ${key} is not a string.`;
    return problem("warning", "non-string-label", manifest.locate("metadata", map, key), message);
  });
}

function twins(manifest: Manifest, all: readonly Manifest[]): Problem[] {
  const { apiVersion, title, name, namespace } = manifest;
  const first = all.find(
    (each) => each.apiVersion === apiVersion && each.title === title && each.namespace === namespace,
  );
  if (first === manifest || name === "") return [];
  const message = `The ${title} is given twice, and one will overwrite the other.`;
  return [problem("warning", "duplicate-name", manifest.locate("metadata", "name"), message)];
}

function fixedNames(manifest: Manifest): Problem[] {
  const { title, name, places, pods } = manifest;
  if (name !== "" && manifest.expressionAt(["metadata", "name"]) === undefined) {
    const message = `The ${title} keeps its name, so two components of this type would share it.`;
    return [problem("info", "fixed-name", manifest.locate("metadata", "name"), message)];
  }
  const selector = places.filter(({ path }) => patternOf(path).startsWith("spec.selector."));
  if (pods.length === 0 || selector.length === 0 || selector.some(({ path }) => manifest.expressionAt(path)))
    return [];
  const message = `The selector of the ${title} does not have its name, so two components of this type would select each other's pods.`;
  return [problem("info", "fixed-name", manifest.locate("spec", "selector"), message)];
}

function fixedNamespaces(all: readonly Manifest[]): Problem[] {
  const firsts = all.filter(
    (each) => each.namespace && each === all.find(({ namespace }) => namespace === each.namespace),
  );
  return firsts.map((manifest) => {
    const message = `The namespace ${manifest.namespace} is kept. Remove it to use the Application's.`;
    return problem("info", "fixed-name", manifest.locate("metadata", "namespace"), message);
  });
}

/** A text that seems to mean a renamed object: as a host in free text, or as a name in a field that we do not know. */
function mentions(manifest: Manifest, all: readonly Manifest[]): Problem[] {
  const renamed = all.filter((each) => each.expressionAt(["metadata", "name"]));
  const services = renamed.filter(({ kind }) => kind === "Service");
  const isCustom = isCustomKind(manifest.object);
  return manifest.places.flatMap(({ path, value }) => {
    if (typeof value !== "string" || manifest.expressionAt(path)) return [];
    const written = patternOf(path);
    const isFreeText = /^(data|stringData)\.|\.(env\.\*\.value|(args|command)\.\*)$/.test(written);
    const isForeign = isCustom ? written.startsWith("spec.") : written === "subjects.*.name";
    if (!isFreeText && !isForeign) return [];
    const names = value.match(/^[\w-]+$|(?<=\/\/|@)[\w-]+|[\w-]+(?=:\d|\.[\w-]+\.svc)/g);
    const meant = [...services, ...(isForeign ? renamed : [])].find(({ name }) => names?.includes(name));
    if (meant === undefined) return [];
    const message = `This may mean the ${meant.title}, whose name now follows the component's. It is left as it is.`;
    return problem("info", "fixed-name", manifest.locate(...path), message);
  });
}
