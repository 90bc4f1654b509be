/** The names by which one part of an Application refers to another. */
import { stringAt } from "../../base/json";
import type { Location } from "../../base/span";
import { patchesOf, type PropertySite, targetsOf, usersOf, withSubSteps } from "../../vela/application/sites";
import { entryOf } from "../../vela/application/spec";
import { namesOfStep, reads } from "../../vela/application/wiring";
import type { Application, Referable } from "../../vela/model";
import { itemsAt, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { patternOf } from "../paths";
import type { Document, Spot } from "./spot";

export interface Named {
  readonly name: string;
  /** Where the name is given. */
  readonly location: Location;
  /** Plain text: `webservice component`. */
  readonly detail: string;
  /** It can be named here, but to no effect. */
  readonly isUnfit?: boolean;
  /** Whether a text that is not its name means it all the same. */
  readonly answersTo?: (text: string) => boolean;
}

type Finder = (document: Document, site: PropertySite) => Named[];

const byEnvironment = { "properties.policy": environmentPolicies, "properties.env": environments };

/** By the kind of a site, or by its kind and type; then by the path from the site. */
const finders: Record<string, Record<string, Finder>> = {
  component: { "dependsOn.*": otherComponents, "inputs.*.from": outputs },
  "workflow-step": { "dependsOn.*": otherSteps, "inputs.*.from": outputs },
  policy: { "properties.rules.*.selector.componentNames.*": allComponents },
  "policy override": { "properties.selector.*": allComponents },
  "policy replication": { "properties.selector.*": allComponents },
  "policy env-binding": { "properties.envs.*.selector.components.*": allComponents },
  "workflow-step deploy": { "properties.policies.*": policies },
  "workflow-step apply-component": { "properties.component": components },
  "workflow-step apply-remaining": { "properties.exceptions.*": components },
  "workflow-step collect-service-endpoints": { "properties.components.*": allComponents },
  "workflow-step export-data": { "properties.topology": topologies },
  "workflow-step export-service": { "properties.topology": topologies },
  "workflow-step deploy2env": byEnvironment,
  "workflow-step deploy-cloud-resource": byEnvironment,
  "workflow-step share-cloud-resource": byEnvironment,
};

/** All that a value may name, if it is a name. */
export function namesAt({ document, path, isKey }: Spot): Named[] | undefined {
  if (isKey || document.suite) return undefined;
  if (patternOf(path) === "spec.workflow.ref") return referables(document, "Workflow").map(namedReferable);
  const around = document.siteAround(path);
  if (!around) return undefined;
  const { site } = around;
  const pattern = patternOf(around.inner);
  if (site.isPatch)
    return site.kind === "component" && pattern === "name" ? allComponents(document, site) : undefined;
  const finder = [`${site.kind} ${entryOf(site.node).type}`, site.kind]
    .flatMap((key) => Object.entries(finders[key] ?? {}))
    .find(([each]) => each === pattern);
  return finder?.[1](document, site);
}

/** What a value does name. */
export function namedAt(spot: Spot): Named[] {
  const { document, path, node } = spot;
  const all = namesAt(spot) ?? [];
  if (all.length === 0 || typeof node.value !== "string") return [];
  const site = document.siteAt(path.slice(0, -1));
  if (site?.isPatch) {
    // The name of a patch is a pattern.
    const entries = all.map(({ name }) => ({ ...entryOf(site.node), name }));
    const targets = targetsOf(site.node, entries).map(({ name }) => name);
    return all.filter(({ name }) => targets.includes(name));
  }
  const text = node.value;
  const exact = all.filter(({ name }) => name === text);
  return exact.length > 0 ? exact : all.filter(({ answersTo }) => answersTo?.(text));
}

/** The document itself, or the Applications that use it. */
export function applicationsOf({ resource, environment }: Document): Application[] {
  if ("cases" in resource) return [];
  return "form" in resource ? [resource] : usersOf(resource, environment);
}

function inSpec(document: Document, section: string): YamlNode[] {
  return applicationsOf(document).flatMap(({ form }) => itemsAt(form.node, "spec", section));
}

function named(nodes: readonly YamlNode[], detail: (node: YamlNode) => string): Named[] {
  return nodes.flatMap((node) => {
    const name = stringAt(node.value, "name");
    return name ? { name, location: locateValue(node, ["name"]), detail: detail(node) } : [];
  });
}

function typed(noun: string): (node: YamlNode) => string {
  return (node) => `${entryOf(node).type} ${noun}`.trim();
}

function components(document: Document): Named[] {
  return named(inSpec(document, "components"), typed("component"));
}

function otherComponents(document: Document, { node }: PropertySite): Named[] {
  return components(document).filter(({ name }) => name !== entryOf(node).name);
}

/** With those that a patch adds. */
function allComponents(document: Document, site: PropertySite): Named[] {
  const written = inSpec(document, "components");
  const added = [...inSpec(document, "policies"), document.node]
    .flatMap(patchesOf)
    .filter((patch) => patch !== site.node && entryOf(patch).type !== "")
    .filter((patch) => targetsOf(patch, written.map(entryOf)).length === 0);
  return named([...written, ...added], typed("component"));
}

/** Those of the document, or of the Workflow that it refers to. */
function steps({ kind, node, environment }: Document): YamlNode[] {
  if (kind === "Workflow") return withSubSteps(itemsAt(node, "steps"));
  const reference = stringAt(node.value, "spec", "workflow", "ref");
  const workflow = reference
    ? environment.findReferable("Workflow", reference, node.location)?.node
    : undefined;
  return withSubSteps(itemsAt(workflow ?? nodeAt(node, "spec", "workflow"), "steps"));
}

/** A group and its sub-steps cannot wait for each other. */
function otherSteps(document: Document, { node }: PropertySite): Named[] {
  const holds = (group: YamlNode, step: YamlNode): boolean => withSubSteps([group]).includes(step);
  const others = steps(document).filter((step) => !holds(step, node) && !holds(node, step));
  return others.flatMap((step) => {
    const answersTo = (text: string): boolean => namesOfStep(entryOf(step)).includes(text);
    return named([step], typed("step")).map((each) => ({ ...each, answersTo }));
  });
}

function outputs(document: Document, { node }: PropertySite): Named[] {
  const producers = [...inSpec(document, "components"), ...steps(document)].filter((each) => each !== node);
  return producers.flatMap((producer) => {
    const { name, type } = entryOf(producer);
    return named(itemsAt(producer, "outputs"), ({ value }) =>
      [`output of ${name || type}`, stringAt(value, "valueFrom")].filter(Boolean).join(": "),
    ).map((each) => ({ ...each, answersTo: (from: string) => reads(from, each.name) }));
  });
}

/** The Application's own, then the Policy resources that they do not hide. */
function policies(document: Document): Named[] {
  const isUnfit = (node: YamlNode): boolean => !/^(topology|override|replication)$/.test(entryOf(node).type);
  const own = inSpec(document, "policies").flatMap((node) =>
    named([node], typed("policy")).map((each) => ({ ...each, isUnfit: isUnfit(node) })),
  );
  const others = referables(document, "Policy")
    .filter(({ name }) => !own.some((each) => each.name === name))
    .map((each) => ({ ...namedReferable(each), isUnfit: isUnfit(each.node) }));
  return [...own, ...others];
}

function topologies(document: Document): Named[] {
  const own = inSpec(document, "policies").filter((node) => entryOf(node).type === "topology");
  return named(own, typed("policy"));
}

function referables({ environment, node }: Document, kind: Referable["kind"]): Referable[] {
  const names = environment.files().flatMap((file) => file.referables.map(({ name }) => name));
  return [...new Set(names)]
    .sort()
    .flatMap((name) => (name && environment.findReferable(kind, name, node.location)) || []);
}

function namedReferable({ kind, name, node }: Referable): Named {
  return { name, location: locateValue(node, ["metadata", "name"]), detail: typed(`${kind} resource`)(node) };
}

function bindings(document: Document): YamlNode[] {
  return inSpec(document, "policies").filter((node) => entryOf(node).type === "env-binding");
}

function environmentPolicies(document: Document): Named[] {
  return named(bindings(document), typed("policy"));
}

/** A step that names no policy means the first. */
function environments(document: Document, { node }: PropertySite): Named[] {
  const wanted = stringAt(node.value, "properties", "policy");
  const policy = bindings(document).find((each) => !wanted || entryOf(each).name === wanted);
  if (!policy) return [];
  return named(itemsAt(policy, "properties", "envs"), () => `environment of ${entryOf(policy).name}`);
}
