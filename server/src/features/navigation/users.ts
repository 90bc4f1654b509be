/** Joins definitions to the Applications, Policies and Workflows that use them. */
import { type Location, touches } from "../../base/span";
import type { Environment } from "../../vela/environment";
import type { Definition, VelaFile } from "../../vela/model";
import { nodeAt } from "../../yaml/navigate";
import { definitionTestedAt } from "../cases/names";
import { type Mention, mentionsAt, mentionsNamed } from "../parameters/mentions";
import { documentsOf, siteTypedAt, spotsAt } from "../parameters/spot";
import { typesOf } from "../parameters/types";
import { keyOf, labelsOf, type Occurrence, occurrenceAt } from "./occurrences";
import type { CodeSymbol } from "./symbol";

/** The definitions that a `type` names, or the one whose own name is at the offset. */
export function definitionsAt(file: VelaFile, offset: number, environment: Environment): Definition[] {
  const spots = spotsAt(file, offset, environment);
  const named = spots
    .flatMap((spot) => siteTypedAt(spot) ?? [])
    .flatMap((site) => typesOf(site, environment))
    .flatMap(({ definition }) => definition ?? []);
  const tested = spots.flatMap((spot) => definitionTestedAt(spot) ?? []);
  return [...named, ...tested, ...file.definitions.filter(({ location }) => touches(location.span, offset))];
}

/** Each `type` that names one of the definitions. */
export function typesNaming(definitions: readonly Definition[], environment: Environment): Location[] {
  return environment
    .files()
    .flatMap((file) => documentsOf(file, environment))
    .flatMap(({ sites }) => sites)
    .filter((site) =>
      typesOf(site, environment).some(({ definition }) => definition && definitions.includes(definition)),
    )
    .flatMap(({ node }) => nodeAt(node, "type")?.location ?? []);
}

/** The labels that declare the property at an offset. */
export function declarationsAt(file: VelaFile, offset: number, environment: Environment): Occurrence[] {
  return mentionsAt(file, offset, environment)
    .flatMap(({ member }) => labelsOf(member.declarations, member.name))
    .flatMap(({ source, span }) => {
      const declaring = environment.file(source.uri);
      return (declaring && occurrenceAt(declaring, source.toFile(span.start), environment)) ?? [];
    });
}

/** Where the files set or read the field that a symbol is, if it is one. */
export function mentionsOf(
  symbol: CodeSymbol,
  files: readonly VelaFile[],
  environment: Environment,
): Mention[] {
  if (!symbol.isField || symbol.origins.size === 0) return [];
  return mentionsNamed(symbol.name, files, environment).filter(({ member }) =>
    labelsOf(member.declarations, symbol.name).some((label) => symbol.origins.has(keyOf(label))),
  );
}
