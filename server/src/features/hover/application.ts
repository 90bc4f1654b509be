import { touches } from "../../base/span";
import { isUnknown, type Member } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { definitionTestedAt } from "../cases/names";
import type { Hover } from "../hover";
import { escapeMarkdown, inlineCode, paragraphs } from "../markdown";
import { documentDefinition, documentMember } from "../parameters/documentation";
import { memberAt } from "../parameters/expected";
import { mentionsIn } from "../parameters/mentions";
import { namedAt } from "../parameters/names";
import { siteTypedAt, type Spot, spotsAt } from "../parameters/spot";
import { documentType, typesOf } from "../parameters/types";

export function hoverInApplication(
  file: VelaFile,
  offset: number,
  environment: Environment,
): Hover | undefined {
  for (const spot of spotsAt(file, offset, environment)) {
    const step = spot.isKey
      ? undefined
      : mentionsIn(spot).find(({ location }) => touches(location.span, offset));
    const markdown = step ? documentMember(step.member, step.reading && "field") : explain(spot);
    if (markdown) return { span: (step ?? spot).location.span, markdown };
  }
  return undefined;
}

function explain(spot: Spot): string | undefined {
  const { document, path, isKey } = spot;
  const { environment } = document;
  const site = siteTypedAt(spot);
  if (site) return paragraphs(...typesOf(site, environment).map((type) => documentType(type, environment)));
  const tested = definitionTestedAt(spot);
  if (tested) return documentDefinition(tested, environment);
  const named = namedAt(spot).map(({ name, detail }) => `${inlineCode(name)} · ${escapeMarkdown(detail)}`);
  if (named.length > 0) return paragraphs(...named);

  // An item of a list is explained by the list's key.
  const member = memberAt(
    document,
    path.slice(0, path.findLastIndex((step) => typeof step === "string") + 1),
  );
  const around = document.siteAround(path);
  const isProperty = around?.inner[0] === "properties";
  if (!member || !(isKey || isProperty) || !isTelling(member)) return undefined;
  // A patch need not repeat a property, but it replaces a list whole.
  const isMerged =
    isProperty && around.site.isPatch && !around.inner.some((step) => typeof step === "number");
  return documentMember(member, isMerged ? "optional in an override" : undefined);
}

/** A schema that takes any key has nothing to say about one. */
function isTelling({ declarations, shape }: Member): boolean {
  return declarations.some(({ syntax, doc }) => syntax ?? doc.length > 0) || !isUnknown(shape);
}
