/** What a template's evaluation needs beyond today's `vela/*`. */
import type { Library } from "../../cue/engine/evaluator";
import { importsIn } from "../../cue/names";
import { parseCue } from "../../cue/syntax/parser";
import type { Environment } from "../environment";
import { isAtLeast, type Version } from "../version";
import { formerPackages, generatedApiVersion } from "./former-packages";
import { isBuiltInPackage } from "./index";

export function librariesFor({ externalPackages, version }: Environment, text: string): Library[] {
  const quotes = (name: string): boolean => text.includes(`"${name}"`);
  const external = externalPackages
    .filter(({ path }) => !isBuiltInPackage(path))
    .filter(({ name, path }) => quotes(path) || (text.includes("#provider") && quotes(name)))
    .map(({ name, path, sources }) => ({ path, files: sources.map((each) => each.text), provider: name }));
  return isAtLeast(version, "1.10") ? external : [...formerLibraries(version, text), ...external];
}

function formerLibraries(version: Version, text: string): Library[] {
  const former = new Map(Object.entries(formerPackages(version)));
  return importsIn(parseCue(text)).flatMap(({ path: { value: path } }) => {
    const apiVersion = generatedApiVersion(path);
    const files = apiVersion === undefined ? former.get(path) : [openKinds(apiVersion, text)];
    return files ? [{ path, files }] : [];
  });
}

/** Their schemas are the cluster's. Here each kind that the text names takes any field. */
function openKinds(apiVersion: string, text: string): string {
  const kinds = new Set(text.match(/(?<=\.#)\w+/g));
  return [...kinds].map((kind) => `#${kind}: {apiVersion: "${apiVersion}", kind: "${kind}", ...}\n`).join("");
}
