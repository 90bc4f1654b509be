import { type JsonObject, objectAt, valueAt } from "../../base/json";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import { isConditional, literalsOf, type Member, type Scalar, type Shape } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { readVelaFile } from "../../vela/read";
import { nodeAt } from "../../yaml/navigate";
import { writeYaml } from "../../yaml/write";
import type { Completion } from "../completion";
import { definitionOf, expectedAt, type Site, siteAt } from "../parameters/application-site";
import {
  descriptionOf,
  documentDefinition,
  documentMember,
  isAlwaysRequired,
  isIgnored,
  summaryOf,
} from "../parameters/documentation";
import { marker, type Slot, slotAt } from "./yaml-slot";

/** A half-typed line can change the meaning of those around it, so a mended copy of the file is read. */
export function completeInApplication(
  { source }: VelaFile,
  offset: number,
  environment: Environment,
): Completion[] {
  const slot = slotAt(source.text, offset);
  const site = slot && siteAt(readVelaFile(source.uri, slot.mended, "yaml"), slot.span.start + 1);
  if (!site) return [];
  const found = slot.isValue ? valueAt(site.entry.value, ...site.path) : site.path.at(-1);
  if (found !== marker) return [];

  const [section, ...path] = site.path;
  if (section === "type" && slot.isValue) return types(site, slot, environment, source.uri);
  const definition = section === "properties" ? definitionOf(site, environment, source.uri) : undefined;
  if (!definition) return [];

  const properties = valueAt(site.entry.value, "properties");
  if (slot.isValue) return values(expectedAt(definition, environment, properties, path), slot);

  const parentPath = path.slice(0, -1);
  const shape = expectedAt(definition, environment, properties, parentPath);
  const written = objectAt(properties, ...parentPath) ?? {};
  const map = nodeAt(site.entry, "properties", ...parentPath);
  const isFlow = map !== undefined && slot.mended[map.location.span.start] === "{";
  const completions = keys(shape, written, slot, isFlow);
  if (Object.keys(written).length > 1 || slot.hasColon || isFlow) return completions;
  // A word that stands alone need not be a key: it can be the value itself, or start a list.
  return [...completions, ...values(shape, slot), ...(slot.startsLine ? firstItems(shape, slot) : [])];
}

function types({ kind }: Site, slot: Slot, environment: Environment, from: string): Completion[] {
  return environment
    .list(kind, from)
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map((definition) => ({
      label: definition.name,
      kind: "definition",
      detail: descriptionOf(definition),
      documentation: documentDefinition(definition, environment),
      span: slot.span,
      text: scalarText(definition.name, slot),
    }));
}

function keys(expected: Shape, written: JsonObject, slot: Slot, isFlow: boolean): Completion[] {
  const shape = narrow(expected, written);
  const rank = (member: Member): number =>
    isAlwaysRequired(member, shape) ? 0 : isConditional(member) ? 2 : 1;
  return dataMembersOf(shape)
    .filter((member) => !Object.hasOwn(written, member.name) && !isIgnored(member))
    .sort((a, b) => rank(a) - rank(b))
    .map((member) => {
      const opensBlock = !isFlow && member.shape.every(({ kind }) => kind === "struct" || kind === "list");
      const colon = slot.hasColon || slot.isQuoted ? "" : opensBlock ? ":" : ": ";
      return {
        label: member.name,
        kind: "field",
        detail: summaryOf(member),
        documentation: documentMember(member),
        span: slot.span,
        text: scalarText(member.name, slot) + colon,
      };
    });
}

/** The default first. */
function values(shape: Shape, slot: Slot): Completion[] {
  const defaults = literalsOf(shape.filter((variant) => variant.default !== undefined));
  const isBoolean = shape.some(({ kind, literal }) => kind === "bool" && literal === undefined);
  return [...new Set([...defaults, ...literalsOf(shape), ...(isBoolean ? [true, false] : [])])]
    .filter((value) => !slot.isQuoted || typeof value === "string")
    .map((value) => ({
      label: value === "" ? '""' : String(value),
      kind: "value",
      detail: defaults.includes(value) ? "default" : undefined,
      span: slot.span,
      text: scalarText(value, slot),
    }));
}

function firstItems(list: Shape, slot: Slot): Completion[] {
  const element = elementOf(list);
  return [...keys(element, {}, slot, false), ...values(element, slot)].map((completion) => ({
    ...completion,
    text: `- ${completion.text}`,
  }));
}

/** As kubectl reads it back, in block style and in flow style alike. */
function scalarText(value: Scalar, { isQuoted }: Slot): string {
  if (typeof value !== "string") return String(value);
  if (isQuoted) return JSON.stringify(value).slice(1, -1);
  return /[\n,[\]{}]/.test(value) ? JSON.stringify(value) : writeYaml(value).trimEnd();
}
