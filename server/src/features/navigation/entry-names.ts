/** The name of a component, policy, environment, step or output, with the values that refer to it. */
import { isDeepStrictEqual } from "node:util";
import type { Edit } from "../../base/edit";
import { formatPath } from "../../base/json";
import { type Location, startTogether } from "../../base/span";
import { targetsOf } from "../../vela/application/sites";
import { entryOf } from "../../vela/application/spec";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { requoted } from "../../yaml/write";
import { namedAt, namesAt } from "../parameters/names";
import { documentsOf, sharerOf, type Spot, spotsAt, spotsIn } from "../parameters/spot";
import { patternOf } from "../paths";
import { isDnsLabel } from "../syntaxes";
import { inOrder } from "./locations";

export interface EntryName {
  readonly name: string;
  readonly noun: string;
  /** Where it was asked for. */
  readonly start: Spot;
  readonly declaration: Spot;
  readonly uses: readonly Spot[];
  /** All values of the documents that declare or use it. */
  readonly around: readonly Spot[];
}

const step = String.raw`(spec\.workflow\.)?steps\.\*(\.subSteps\.\*)?`;
const nouns = {
  component: /^spec\.components\.\*\.name$/,
  policy: /^spec\.policies\.\*\.name$/,
  environment: /^(spec\.policies\.\*\.)?properties\.envs\.\*\.name$/,
  step: new RegExp(String.raw`^${step}\.name$`),
  output: new RegExp(String.raw`^(spec\.components\.\*|${step})\.outputs\.\*\.name$`),
};

function nounOf({ path, isKey, node }: Spot): string | undefined {
  if (isKey || typeof node.value !== "string") return undefined;
  return Object.entries(nouns).find(([, pattern]) => pattern.test(patternOf(path)))?.[0];
}

export function entryNameAt(file: VelaFile, offset: number, environment: Environment): EntryName | undefined {
  const [start] = spotsAt(file, offset, environment).filter(({ isKey }) => !isKey);
  const location = start && (nounOf(start) ? start.location : namedAt(start)[0]?.location);
  if (start === undefined || location === undefined) return undefined;

  // Only a Policy or a Workflow resource ties one file to another.
  const all = environment.files();
  const others = all.some(({ referables }) => referables.length > 0) ? all : [];
  const values = [file, ...others.filter(({ source }) => source.uri !== file.source.uri)]
    .flatMap((each) => documentsOf(each, environment))
    .flatMap(spotsIn)
    .filter(({ isKey, node }) => !isKey && typeof node.value === "string");
  const isIt = (each: { location: Location }): boolean => isDeepStrictEqual(each.location, location);
  const declaration = values.find((each) => isIt(each) && nounOf(each));
  const noun = declaration && nounOf(declaration);
  if (declaration === undefined || noun === undefined) return undefined;
  const uses = values.filter((each) => namedAt(each).some(isIt));
  const documents = new Set([declaration, ...uses].map(({ document }) => document));
  const around = values.filter(({ document }) => documents.has(document));
  return { name: textOf(declaration), noun, start, declaration, uses, around };
}

function textOf({ node }: Spot): string {
  return typeof node.value === "string" ? node.value : "";
}

/** Why no new name would do, since something finds it other than by its plain name. */
export function whyKept(entry: EntryName): string | undefined {
  const { name, noun, declaration, uses, around } = entry;
  if (noun === "environment")
    return "Applications may share a Workflow that names this environment. Rename it by hand.";
  const isPlain = (use: Spot): boolean =>
    namedAt(use).length === 1 &&
    (textOf(use) === name || (noun === "output" && textOf(use).startsWith(`${name}.`)));
  const loose = uses.find((use) => !isPlain(use));
  if (loose)
    return `${textOf(loose)} does not name the ${noun} ${name} alone and in full. Rename it by hand.`;

  const sharer = sharerOf([declaration, ...uses], around);
  if (sharer) return `Through an anchor, this text is also ${formatPath(sharer.path)}. Rename it by hand.`;

  const [indirect] = indirectUses(entry);
  if (indirect === undefined) return undefined;
  return noun === "component"
    ? `A step's dependsOn names another step by its component ${name}. Rename it by hand.`
    : `A step's if mentions ${name}. Rename it by hand.`;
}

/** The conditions that mention a step or an output, and the `dependsOn` that name a step by its component. */
export function indirectUses({ name, noun, around }: EntryName): Spot[] {
  const isInCondition = (spot: Spot): boolean =>
    spot.path.at(-1) === "if" &&
    textOf(spot)
      .split(/[^\w-]+/)
      .includes(name);
  const standsForStep = (spot: Spot): boolean =>
    textOf(spot) === name &&
    namedAt(spot).some((each) => each.name !== name) &&
    spot.path.at(-2) === "dependsOn";
  if (noun === "component") return around.filter(standsForStep);
  return noun === "step" || noun === "output" ? around.filter(isInCondition) : [];
}

export function entryNameEdits(
  entry: EntryName,
  newName: string,
  textIn: (uri: string) => string,
): { edits: (Location & Edit)[] } | { refusal: string } {
  if (newName === entry.name) return { edits: [] };
  const refusal = whyKept(entry) ?? whyUnfit(entry, newName);
  if (refusal) return { refusal };
  const edits = [entry.declaration, ...entry.uses].map((spot) => {
    const { uri, span } = spot.location;
    const value = newName + textOf(spot).slice(entry.name.length);
    return { uri, span, text: requoted(value, textIn(uri).slice(span.start, span.end)) };
  });
  return { edits: inOrder(edits) };
}

function whyUnfit({ noun, declaration, uses, around }: EntryName, name: string): string | undefined {
  if (noun === "component" && !isDnsLabel(name))
    return "Use at most 63 lower-case letters and digits, with hyphens between them.";
  if (!/^\w[\w-]*$/.test(name)) return "Use letters, digits, hyphens and underscores.";
  // As a step that lists a Policy resource, which a policy of the Application would hide.
  const wouldFind = (spot: Spot): boolean =>
    namedAt(spot).length > 0 &&
    (namesAt(spot) ?? []).some((each) => startTogether(each.location, declaration.location));
  const isTaken =
    around.some((spot) => textOf(spot) === name && (nounOf(spot) === noun || wouldFind(spot))) ||
    uses.some((use) => namesAt(use)?.some((each) => each.name === name));
  if (isTaken) return `Another ${noun} is named ${name}.`;
  if (noun !== "component") return undefined;

  // The name of a patch is a pattern, found anywhere in a component's.
  const components = around.filter((spot) => nounOf(spot) === noun && spot !== declaration).map(textOf);
  for (const spot of around) {
    const site = spot.path.at(-1) === "name" ? spot.document.siteAt(spot.path.slice(0, -1)) : undefined;
    if (!site?.isPatch) continue;
    const strays = uses.includes(spot)
      ? components.some((each) => each.includes(name))
      : targetsOf(site.node, [{ ...entryOf(site.node), name }]).length > 0;
    if (strays)
      return `With that name, the patch for ${textOf(spot)} would change other components than now.`;
  }
  return undefined;
}
