/** Go to definition. */
import type { Location } from "../base/span";
import { memberOf } from "../cue/shapes/members";
import type { Member } from "../cue/shapes/shape";
import type { PropertySite } from "../vela/application/sites";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { definitionTestedAt } from "./cases/names";
import { inOrder, locationsOf, withoutRepeats } from "./navigation/locations";
import {
  chainOf,
  expressionOf,
  fieldOf,
  keyOf,
  labelsOf,
  type Occurrence,
  occurrenceAt,
  type Origin,
  originsOf,
} from "./navigation/occurrences";
import { unifiedIn } from "./navigation/symbol";
import { mentionsAt } from "./parameters/mentions";
import { namedAt } from "./parameters/names";
import { siteTypedAt, spotsAt } from "./parameters/spot";
import { typesOf } from "./parameters/types";

export function goToDefinition(file: VelaFile, offset: number, environment: Environment): Location[] {
  const occurrence = occurrenceAt(file, offset, environment);
  if (!occurrence) return fromApplication(file, offset, environment);
  return withoutRepeats(locationsOf(destinations(occurrence)), occurrence.unit);
}

function destinations(occurrence: Occurrence): readonly Origin[] {
  const { unit, role, parent, text } = occurrence;
  const origins = originsOf(occurrence);
  if (parent.kind === "importSpec") {
    const imported = unit.environment.externalPackages.find(({ path }) => path === parent.path.value);
    return imported?.sources.map((source) => ({ source, span: { start: 0, end: 0 } })) ?? origins;
  }
  if (role === "label") {
    // From a label that fills in a definition, the way leads to that definition's field.
    const own = new Set(origins.map(keyOf));
    const groups = unifiedIn(unit, text).filter((group) => group.some((each) => own.has(keyOf(each))));
    const others = groups.flat().filter((each) => !own.has(keyOf(each)) && each.source.uri !== "");
    return others.length > 0 ? others : origins;
  }
  return origins.length > 0 ? origins : [...mirroredBlock(occurrence), ...allLabels(fieldOf(occurrence))];
}

/** `context.output`, `context.outputs` and `context.parameter` in a status block are the template's. */
function mirroredBlock(occurrence: Occurrence): Origin[] {
  const { isStatus, template } = occurrence.unit;
  const { root, names } = chainOf(expressionOf(occurrence));
  const isContextField = root.kind === "identifier" && root.name === "context" && names.length === 1;
  if (!isStatus || !template || !isContextField || !/^(outputs?|parameter)$/.test(occurrence.text)) return [];
  const block = memberOf(template.shapes.of(template.syntax), occurrence.text);
  return labelsOf(block?.declarations ?? [], occurrence.text);
}

/** With the patterns, such as `[string]`, which are all there is to show of a field that no label names. */
function allLabels(member: Member | undefined): Origin[] {
  return (member?.declarations ?? []).flatMap(({ syntax, source }) =>
    syntax && source ? [{ source, span: syntax.label }] : [],
  );
}

function fromApplication(file: VelaFile, offset: number, environment: Environment): Location[] {
  const definitionsOf = (site: PropertySite | undefined): Location[] =>
    (site ? typesOf(site, environment) : []).flatMap(({ definition }) => definition?.location ?? []);
  const byValue = spotsAt(file, offset, environment).flatMap((spot) => [
    ...definitionsOf(siteTypedAt(spot)),
    ...[definitionTestedAt(spot)?.location ?? []].flat(),
    ...namedAt(spot).map(({ location }) => location),
  ]);
  const byProperty = mentionsAt(file, offset, environment).flatMap(({ member, spot }) => {
    const labels = allLabels(member);
    if (labels.length > 0) return locationsOf(labels);
    // A Terraform variable has no label.
    const around = spot.document.siteAround(spot.path);
    return around?.inner[0] === "properties" && around.inner.length > 1 ? definitionsOf(around.site) : [];
  });
  return inOrder([...byValue, ...byProperty].filter(({ uri }) => uri !== ""));
}
