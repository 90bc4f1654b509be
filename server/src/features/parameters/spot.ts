/** Places in an Application, a Policy, a Workflow or a case file. */
import { isDeepStrictEqual } from "node:util";
import type { JsonPath } from "../../base/json";
import { type Location, startTogether, touches } from "../../base/span";
import type { DocumentKind } from "../../vela/application/document-schema";
import { type PropertySite, sitesOfApplication, sitesOfReferable } from "../../vela/application/sites";
import type { Suite } from "../../vela/cases/model";
import { sitesOfSuite } from "../../vela/cases/sites";
import type { Environment } from "../../vela/environment";
import type { Application, Referable, VelaFile } from "../../vela/model";
import { nodeAt } from "../../yaml/navigate";
import type { YamlMap, YamlNode } from "../../yaml/node";

export class Document {
  readonly kind: DocumentKind | "Cases";
  /** Set in a case file. */
  readonly suite?: Suite;
  readonly node: YamlMap;
  private knownSites?: PropertySite[];

  constructor(
    readonly resource: Application | Referable | Suite,
    readonly environment: Environment,
  ) {
    this.kind = "form" in resource ? "Application" : "cases" in resource ? "Cases" : resource.kind;
    this.suite = "cases" in resource ? resource : undefined;
    this.node = "form" in resource ? resource.form.node : resource.node;
  }

  get uri(): string {
    return this.node.location.uri;
  }

  get sites(): readonly PropertySite[] {
    const { resource, environment } = this;
    if ("cases" in resource) return (this.knownSites ??= sitesOfSuite(resource, environment));
    return (this.knownSites ??=
      "form" in resource ? sitesOfApplication(resource) : sitesOfReferable(resource, environment));
  }

  /** The component, trait, policy, step or patch that stands at a path. */
  siteAt(path: JsonPath): PropertySite | undefined {
    const node = nodeAt(this.node, ...path);
    return this.sites.find((site) => site.node === node);
  }

  /** The innermost site around a path, and the way from there. */
  siteAround(path: JsonPath): { site: PropertySite; inner: JsonPath } | undefined {
    for (let length = path.length - 1; length >= 0; length--) {
      const site = this.siteAt(path.slice(0, length));
      if (site) return { site, inner: path.slice(length) };
    }
    return undefined;
  }
}

/** A key, or a scalar that is written out. */
export interface Spot {
  readonly document: Document;
  readonly path: JsonPath;
  /** The value at the path. */
  readonly node: YamlNode;
  readonly isKey: boolean;
  readonly location: Location;
}

/** One that is nested in another comes before it. */
export function documentsOf(file: VelaFile, environment: Environment): Document[] {
  return [...file.applications, ...file.referables]
    .map((resource) => new Document(resource, environment))
    .sort((a, b) => b.node.location.span.start - a.node.location.span.start);
}

/** With those of a case file, which deploy nothing but do set properties. */
export function allDocumentsOf(file: VelaFile, environment: Environment): Document[] {
  return file.suites?.map((suite) => new Document(suite, environment)) ?? documentsOf(file, environment);
}

/** What an anchor holds has a spot for each alias too, all with one location. */
export function spotsIn(document: Document): Spot[] {
  const spots: Spot[] = [];
  const visit = (node: YamlNode, path: JsonPath): void => {
    if (node.kind === "list") node.items.forEach((item, index) => visit(item, [...path, index]));
    else if (node.kind === "map") {
      for (const { key, keyLocation, node: value } of node.entries) {
        spots.push({ document, path: [...path, key], node: value, isKey: true, location: keyLocation });
        visit(value, [...path, key]);
      }
    } else if (node.location.span.end > node.location.span.start)
      spots.push({ document, path, node, isKey: false, location: node.location });
  };
  visit(document.node, []);
  return spots;
}

/** A further place that has the text of one of the `edited` spots, through an alias. A key `x-…` only holds anchors. */
export function sharerOf(edited: readonly Spot[], all: readonly Spot[]): Spot | undefined {
  const isSame = (a: Spot, b: Spot): boolean =>
    a.document.node === b.document.node && isDeepStrictEqual(a.path, b.path);
  return all.find((spot) => {
    const twins = edited.filter((each) => startTogether(each.location, spot.location));
    return (
      twins.length > 0 && !twins.some((each) => isSame(each, spot)) && !String(spot.path[0]).startsWith("x-")
    );
  });
}

export function spotsAt(file: VelaFile, offset: number, environment: Environment): Spot[] {
  return allDocumentsOf(file, environment)
    .filter(({ node }) => touches(node.location.span, offset))
    .flatMap(spotsIn)
    .filter(({ location }) => touches(location.span, offset));
}

/** The site whose `type` has its value at the spot. */
export function siteTypedAt({ document, path, isKey }: Spot): PropertySite | undefined {
  return !isKey && path.at(-1) === "type" ? document.siteAt(path.slice(0, -1)) : undefined;
}
