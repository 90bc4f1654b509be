/** The `type` of a component, trait, policy or step. */
import { objectAt } from "../../base/json";
import { dataMembersOf } from "../../cue/shapes/members";
import { mustBeGiven } from "../../cue/shapes/needs";
import type { Shape } from "../../cue/shapes/shape";
import type { PropertySite } from "../../vela/application/sites";
import { type Fit, fitOf } from "../../vela/application/trait-fit";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { PerRevision } from "../../vela/per-revision";
import { entryAt } from "../../yaml/navigate";
import { lineStart } from "../../yaml/lines";
import type { Completion } from "../completion";
import type { Document } from "../parameters/spot";
import {
  allTypes,
  describeType,
  documentType,
  isAtHand,
  isDeprecated,
  propertiesOf,
  type Type,
  typeOf,
} from "../parameters/types";
import { type Outline, outlineOf, writeOutline } from "./outline";
import { shortlist } from "./shortlist";
import { escapeSnippet, scalarText } from "./yaml-data";
import type { Slot } from "./yaml-slot";

const fitRanks: Record<Fit, number> = { fits: 0, unknown: 1, misfit: 3 };
const collator = new Intl.Collator();

/** Each type costs a look at its parameters. Beyond `mostTypes`, the list is made anew for each letter. */
const [mostTypes, shortlistLength] = [200, 40];

export function completeTypes(document: Document, site: PropertySite, slot: Slot): Completion[] {
  const { environment, uri } = document;
  const components = site.components.flatMap(
    (each) => typeOf("component", each, environment)?.definition ?? [],
  );
  const fit = ({ definition }: Type): Fit => {
    const fits = definition ? components.map((each) => fitOf(definition, each, environment)) : [];
    return fits.includes("misfit") ? "misfit" : fits.includes("unknown") ? "unknown" : "fits";
  };
  const rank = (type: Type): number => (isDeprecated(type) ? 4 : isAtHand(type) ? fitRanks[fit(type)] : 2);
  const isSubStep = document.sites.some(({ node }) => {
    const subSteps = entryAt(node, "subSteps")?.node;
    return subSteps?.kind === "list" && subSteps.items.includes(site.node);
  });
  const all = allTypes(site.kind, uri, environment);
  const isShortlisted = all.length > mostTypes;
  return (isShortlisted ? shortlist(all, slot.typed, shortlistLength) : all)
    .filter(({ name }) => !isSubStep || name !== "step-group")
    .map((type) => ({ type, rank: rank(type) }))
    .sort((a, b) => a.rank - b.rank || collator.compare(a.type.name, b.type.name))
    .map(({ type, rank }) => ({
      label: type.name,
      kind: "definition",
      detail:
        rank === fitRanks.misfit
          ? `Not meant for ${components.map(({ name }) => name).join(", ")}`
          : describeType(type),
      document: () => documentType(type, environment),
      needsDownload: !isAtHand(type),
      isDeprecated: isDeprecated(type),
      isShortlisted,
      ...textOf(type.name, site.isPatch ? [] : fieldsFor(type, document, site), site, slot),
    }));
}

/** They outlast the analysis of their definitions, so a list does not parse each template again. */
const outlines = new PerRevision<Definition, Outline>();

function requiredOf(type: Type, environment: Environment): Outline {
  const { definition } = type;
  const make = (): Outline => {
    const properties = propertiesOf(type, environment);
    const fields = outlineOf(properties);
    return fields.length > 0 || needsChoice(properties) ? [{ key: "properties", fields }] : [];
  };
  return definition ? outlines.get(definition, definition.location.uri, environment, make) : make();
}

/** Whether it has several forms, and none that CUE takes without properties. */
function needsChoice(properties: Shape): boolean {
  const preferred = properties.filter((form) => form.default !== undefined);
  return (
    properties.filter(({ kind }) => kind === "struct").length > 1 &&
    (preferred.length === 0 || dataMembersOf(preferred).some((each) => mustBeGiven(each)))
  );
}

/** What must follow the type, unless it is written. */
function fieldsFor(type: Type, { environment }: Document, { node }: PropertySite): Outline {
  const required = requiredOf(type, environment);
  // KubeVela refuses a policy without properties.
  const isBarePolicy = required.length === 0 && type.kind === "policy" && type.name !== "debug";
  const isGroup = type.kind === "workflow-step" && type.name === "step-group";
  const fields: Outline = isGroup
    ? [{ key: "subSteps", isList: true, fields: [{ key: "name" }, { key: "type" }] }]
    : isBarePolicy
      ? [{ key: "properties", fields: [] }]
      : required;
  return fields.filter(({ key }) => !Object.hasOwn(objectAt(node.value) ?? {}, key));
}

function textOf(
  name: string,
  fields: Outline,
  { node }: PropertySite,
  slot: Slot,
): Pick<Completion, "span" | "text" | "snippet" | "leadsOn"> {
  const { span, mended, quote } = slot;
  const text = scalarText(name, slot);
  const key = entryAt(node, "type")?.keyLocation.span.start;
  // In `[type: a]` a further key would be another item.
  const hasRoom = slot.isFlow ? mended[node.location.span.start] === "{" : slot.endsLine;
  if (key === undefined || fields.length === 0 || !hasRoom) return { span, text };
  const written = writeOutline(fields, key - lineStart(mended, key), slot);
  return {
    span: slot.isClosed ? { ...span, end: span.end + 1 } : span,
    text: text + quote + written.text,
    snippet: escapeSnippet(text) + quote + written.snippet,
    leadsOn: written.leadsOn,
  };
}
