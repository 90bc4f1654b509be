/** What is wrong with the rendered objects, put on the line that can mend it. */
import {
  formatPath,
  type JsonPath,
  listAt,
  startsWith,
  stringAt,
  stringifyJson,
  stringsAt,
  valueAt,
} from "../../base/json";
import { type Problem, problem, type RelatedLocation } from "../../base/problem";
import { startTogether } from "../../base/span";
import { isCustom } from "../../kubernetes/states";
import { type UnlikelyAmount, unlikelyAmounts } from "../../kubernetes/unlikely-amounts";
import { type Refusal, validate } from "../../kubernetes/validation";
import { type Entry, locateProperty, locateType, policiesOf } from "../../vela/application/spec";
import { clusterOnlyFields } from "../../vela/context";
import type { Application } from "../../vela/model";
import { type Origin, originsOf } from "../../vela/provenance";
import type { RenderedObject } from "../../vela/render/component";
import type { PlacedGroup } from "../../vela/render/placements";
import { placeholder } from "../../vela/render/unknowns";
import { isForHelm, isHelmExpression } from "../../yaml/helm";
import { locateKey, nodeAt } from "../../yaml/navigate";
import type { Core } from "../core";
import { rewriting, sourceAt } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";
import { describeAmount, describeRefusal, fieldsOf, isLack, isOfKey, nameOf } from "./refusals";
import { unmatchedLabel } from "./selectors";
import { misfits, repeatedOutputs } from "./traits";

/** Under these policies an object may only add to one that exists. */
const adopting = ["take-over", "read-only", "shared-resource"];

/** A problem with what it is owed to. One value may spoil many fields, of many objects. */
interface Traced {
  readonly problem: Problem;
  readonly cause: string;
}

/** `isOwn` if the fault is written there, in the Application. */
type Place = Pick<Problem, "location" | "related"> & { readonly isOwn: boolean };

/** `remains` are components as they are before a trait that fails. */
export async function objectProblems(
  core: Core,
  subject: Subject,
  application: Application,
  groups: readonly PlacedGroup[],
  remains: readonly PlacedGroup[],
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const byCause = new Map<string, Problem>();
  const note = (found: Traced | undefined): void => {
    if (found && !byCause.has(found.cause)) byCause.set(found.cause, found.problem);
  };
  for (const group of [...groups, ...remains]) {
    const isWhole = groups.includes(group);
    const strays = misfits(
      group.entries,
      core.environment,
      group.objects.find(({ key }) => key === undefined)?.resource,
    );
    if (isWhole) problems.push(...strays.values(), ...repeatedOutputs(group));
    for (const object of group.objects) {
      const blame = new ObjectBlame(core, subject, application, group, object);
      for (const refusal of validate(object.resource, core.environment.kinds))
        note(await blame.refused(refusal, strays));
      for (const amount of unlikelyAmounts(
        object.resource,
        isCustom(object.resource, core.environment.kinds),
      ))
        note(await blame.unlikely(amount));
      const label = isWhole && unmatchedLabel(object, group, [...groups, ...remains]);
      if (label) problems.push(await blame.unmatched(label));
    }
  }
  return [...problems, ...byCause.values()];
}

class ObjectBlame {
  constructor(
    private readonly core: Core,
    private readonly subject: Subject,
    private readonly application: Application,
    private readonly group: PlacedGroup,
    private readonly object: RenderedObject,
  ) {}

  /** `strays` are the stages whose traits do not fit the workload, which says all about the fields that they add. */
  async refused(refusal: Refusal, strays: ReadonlyMap<number, unknown>): Promise<Traced | undefined> {
    const { type, path, reason } = refusal;
    const { resource } = this.object;
    if (this.isUndecided(refusal)) return undefined;
    const traced = await Promise.all(fieldsOf(refusal).map((field) => this.originsOf(field)));
    const [origins = [], ...others] = traced;
    if (traced.flat().some(isKnownLater) || (others.length > 0 && traced.some(mayBeFallback)))
      return undefined;
    if (type === "unknown" && origins.some(({ stage }) => strays.has(stage))) return undefined;

    const { location, related, isOwn } =
      this.placeOfNamespace(path, origins) ??
      (others.length > 0
        ? this.placeOfClash(origins, others.flat())
        : this.placeOf(origins, isOfKey(resource, refusal) ? path.at(-1) : undefined));
    // The author of the Application can do nothing about a stray field of the template's own.
    const described = describeRefusal(resource, refusal);
    const severity = type === "unknown" && !isOwn ? "hint" : described.severity;
    const isOfValue = isOwn && type !== "absent" && typeof valueAt(resource, ...path) !== "object";
    // One property may spoil the same field of every container.
    const field = isOwn ? path.filter((step) => typeof step === "string") : path;
    return {
      problem: { ...described, severity, location, related },
      cause: JSON.stringify([location, type, isOfValue || [resource.kind, field, reason]]),
    };
  }

  async unlikely(amount: UnlikelyAmount): Promise<Traced | undefined> {
    const { path, written, meant } = amount;
    const origins = await this.originsOf(path);
    if (origins.some(isKnownLater)) return undefined;
    const { location, related } = this.placeOf(origins);
    const isAsWritten =
      location.uri === this.subject.source.uri &&
      sourceAt(this.subject, location).replace(/["']/g, "") === written;
    const fixes = meant && isAsWritten ? rewriting(this.subject, location, meant) : [];
    return {
      problem: {
        severity: "warning",
        location,
        related,
        fixes,
        ...describeAmount(this.object.resource, amount),
      },
      cause: JSON.stringify([location, path.at(-1), written]),
    };
  }

  async unmatched({ path, fact }: { path: JsonPath; fact: string }): Promise<Problem> {
    const { location, related } = this.placeOf(await this.originsOf(path));
    const message = `The selector of ${nameOf(this.object.resource)} matches none of the pods of ${this.group.name}: ${fact}.`;
    return { ...problem("warning", "unmatched-selector", location, message), related };
  }

  private originsOf(path: JsonPath): Promise<Origin[]> {
    return originsOf(this.core.evaluator, this.group, this.object, path, this.application);
  }

  /** An input, a call, Helm or an object that is there already will supply what is wrong or absent now. */
  private isUndecided(refusal: Refusal): boolean {
    const { path, reason } = refusal;
    const { templated } = this.application.form;
    const isWaiting = this.group.isUnfinished || templated;
    const isPatch = policiesOf(this.application).some(({ type }) => adopting.includes(type));
    if ((isWaiting || isPatch) && isLack(refusal)) return true;
    // Helm may replace a default, or write just one of the fields.
    if (templated && refusal.others) return true;
    const values = fieldsOf(refusal).map((field) => valueAt(this.object.resource, ...field));
    if (isWaiting && values.includes(undefined)) return true;
    const text = stringifyJson([path, reason, ...values]);
    return (
      text.includes(placeholder) ||
      (templated ? isHelmExpression(text) : isForHelm(text, this.subject.source.uri))
    );
  }

  /** The line that sends the component to a namespace, if the field has that namespace from there. */
  private placeOfNamespace(path: JsonPath, origins: readonly Origin[]): Place | undefined {
    const { delivery } = this.group;
    const isPlaced =
      formatPath(path) === "metadata.namespace" ||
      origins.some(({ kind, path }) => kind !== "property" && path?.[0] === "namespace");
    if (!delivery?.forcesNamespace || !isPlaced) return undefined;
    const { namespace } = delivery.placement;
    if (!stringAt(this.object.resource, ...path)?.includes(namespace)) return undefined;
    const named = stringsAt(delivery.step.properties, "policies");
    const policies = this.subject.policies.toSorted(
      (a, b) => +named.includes(b.name) - +named.includes(a.name),
    );
    for (const entry of [delivery.step, ...policies]) {
      const property = namespacePaths(entry).find((each) => valueAt(entry.properties, ...each) === namespace);
      if (property) return { location: locateProperty(entry, property), isOwn: true };
    }
    return undefined;
  }

  /** On a property behind the field, or else behind one of the `others`. The rest of those are shown beside it. */
  private placeOfClash(origins: readonly Origin[], others: readonly Origin[]): Place {
    const [first, ...rest] = [...origins, ...others].filter(
      ({ kind, isWritten }) => kind === "property" && isWritten,
    );
    const defaults = others.filter(({ kind }) => kind === "default");
    const place = this.placeOf([...(first ? [first] : []), ...defaults, ...origins]);
    const beside = rest
      .filter(({ location }) => !startTogether(location, place.location))
      .map(({ location }) => ({ location, message: "It does not go with this" }));
    return { ...place, related: [...beside, ...(place.related ?? [])] };
  }

  /** `key` is set where the fault is a key, which is marked if it is written in the Application. */
  private placeOf(origins: readonly Origin[], key?: string | number): Place {
    const isInCode = ({ kind }: Origin): boolean =>
      kind === "default" || kind === "template" || kind === "patch";
    const related = origins
      .filter(isInCode)
      .slice(0, 2)
      .map(({ kind, location, use }): RelatedLocation => ({
        location,
        message: `${kind === "default" ? "A default in" : "In"} the definition of ${use.type}`,
      }));
    const own = origins.find((origin) => !isInCode(origin) && origin.isWritten);
    const entry = (own ?? origins[0])?.entry ?? this.group.entries[this.object.stage];
    if (own?.kind === "property" && entry && own.path) {
      const isPassedOn = key !== undefined && own.path.at(-1) === key;
      const setter = entry.nodes.findLast((node) => nodeAt(node, "properties", ...(own.path ?? [])));
      const location =
        setter && (isPassedOn || own.isKey)
          ? locateKey(setter, ["properties", ...own.path])
          : locateProperty(entry, own.path);
      return { location, related, isOwn: true };
    }
    const location = own?.location ?? (entry ? locateType(entry) : this.application.location);
    return { location, related, isOwn: own !== undefined };
  }
}

function isKnownLater({ kind, path = [], use }: Origin): boolean {
  if (kind === "default" || kind === "property")
    return use.deferred?.some((deferred) => startsWith(path, deferred)) ?? false;
  return kind === "context" && [...clusterOnlyFields, "replicaKey"].includes(String(path[0]));
}

/** Whether a field is the template's own choice, which it may make only until an input comes. */
function mayBeFallback(origins: readonly Origin[]): boolean {
  return origins.every(({ kind }) => kind !== "property") && origins.some(({ use }) => use.deferred?.length);
}

/** Where a step or a policy may name a namespace to deploy to. */
function namespacePaths({ type, properties }: Entry): JsonPath[] {
  if (type === "topology" || type === "apply-component") return [["namespace"]];
  const environments = type === "env-binding" ? listAt(properties, "envs") : [];
  return environments.map((_, index) => ["envs", index, "placement", "namespaceSelector", "name"]);
}
