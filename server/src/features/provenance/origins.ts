/** Hover and go to definition in an output preview. */
import { formatPath } from "../../base/json";
import { type Location, type Span, touches } from "../../base/span";
import { type Origin, originsOf } from "../../vela/provenance";
import { describeSource } from "../../vela/provenance/wording";
import type { ComponentInput } from "../../vela/render/component";
import { entryAt, locateValue, pathAt } from "../../yaml/navigate";
import type { Core } from "../core";
import { bullets, inlineCode, paragraphs } from "../markdown";
import type { ShownObject } from "./shown";

export interface FieldOrigins {
  /** In the preview. */
  readonly span: Span;
  readonly markdown: string;
  readonly targets: readonly Location[];
}

/** What the hover needs to know of a place. */
export interface Places {
  /** A Markdown link, such as `web.cue:12`. */
  link(location: Location): string;
  /** The line on which it starts. */
  line(location: Location): string;
}

const mostListed = 12;

export async function originsAt(
  { evaluator }: Core,
  shown: readonly ShownObject[],
  offset: number,
  places: Places,
): Promise<FieldOrigins | undefined> {
  const found = shown.find(({ node }) => touches(node.location.span, offset));
  const input = found?.rendering.input;
  const path = found ? pathAt(found.node, offset) : [];
  if (found === undefined || input === undefined || path.length === 0) return undefined;
  const { node, rendering, object, application } = found;
  const value = locateValue(node, path).span;
  const span = { start: entryAt(node, ...path)?.keyLocation.span.start ?? value.start, end: value.end };
  if (!touches(span, offset)) return undefined;

  // A stand-in is written nowhere.
  const origins = (await originsOf(evaluator, rendering, object, path, application)).map((origin) =>
    input.isStandIn && origin.stage === 0 ? { ...origin, isWritten: false } : origin,
  );
  const lines = [...new Set(origins.map((origin) => describeOrigin(origin, input, places)))];
  const more = lines.length > mostListed ? `and ${lines.length - mostListed} more` : undefined;
  const markdown = paragraphs(inlineCode(formatPath(path)), bullets([...lines.slice(0, mostListed), more]));
  return { span, markdown, targets: targetsOf(origins, input) };
}

function describeOrigin(origin: Origin, input: ComponentInput, places: Places): string {
  const { kind, entry, stage, location, isWritten } = origin;
  const isProperty = kind === "property" || kind === "condition";
  const isSample = isProperty && entry === undefined && !(input.isStandIn && stage === 0);
  const subject = isSample
    ? `the sample for ${inlineCode(formatPath(["parameter", ...(origin.path ?? [])]))}`
    : describeSource(origin, input, inlineCode);
  const isOverride = isProperty && entry?.nodes.slice(1).some((node) => startsIn(location, node.location));
  const text = `${kind === "condition" ? "Depends on" : "From"} ${subject}${isOverride ? ", as overridden" : ""}`;
  if (!isWritten) return text;
  const isCode = kind === "template" || kind === "patch" || kind === "default";
  return `${text}, at ${places.link(location)}${isCode ? `: ${inlineCode(places.line(location))}` : ""}`;
}

function startsIn(inner: Location, outer: Location): boolean {
  return inner.uri === outer.uri && touches(outer.span, inner.span.start);
}

/** Where one would edit to change the value. More than one place would open a list instead of going there. */
function targetsOf(origins: readonly Origin[], { isStandIn }: ComponentInput): Location[] {
  const written = origins.filter(({ isWritten, kind }) => isWritten && kind !== "condition");
  // The line that reads a name says more than the name does.
  const [first] = [...written.filter(({ kind }) => kind !== "context"), ...written];
  if (first === undefined) return isStandIn ? [] : origins.slice(0, 1).map(({ location }) => location);
  const all = first.kind === "property" ? written.filter(({ kind }) => kind === "property") : [first];
  return [...new Map(all.map(({ location }) => [JSON.stringify(location), location])).values()];
}
