/** What is wrong with the rendered objects, put on the line that can mend it. */
import { formatPath, type JsonPath, stringAt, stringifyJson, valueAt } from "../../base/json";
import { type Problem, problem, type RelatedLocation } from "../../base/problem";
import { type Refusal, validate } from "../../kubernetes/validation";
import { locateProperty, locateType, policiesOf } from "../../vela/application/spec";
import { clusterOnlyFields } from "../../vela/context";
import type { Application } from "../../vela/model";
import { type Origin, originsOf } from "../../vela/provenance";
import type { Group } from "../../vela/render/application";
import type { RenderedObject } from "../../vela/render/component";
import { placeholder } from "../../vela/render/unknowns";
import { isHelmExpression } from "../../yaml/helm";
import { locateKey, nodeAt } from "../../yaml/navigate";
import type { Core } from "../core";
import { unmatchedLabel } from "./selectors";
import { misfits, repeatedOutputs } from "./traits";

const codes = {
  invalid: "refused-object",
  absent: "refused-object",
  volume: "missing-volume",
  unknown: "unknown-kubernetes-field",
} as const;

/** Under these policies an object may only add to one that exists. */
const adopting = ["take-over", "read-only", "shared-resource"];

export async function objectProblems(
  core: Core,
  application: Application,
  groups: readonly Group[],
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const group of groups) {
    const strays = misfits(
      group.entries,
      core.environment,
      group.objects.find(({ key }) => key === undefined)?.resource,
    );
    problems.push(...strays.values(), ...repeatedOutputs(group));
    for (const object of group.objects) {
      const tracer = new Tracer(core, application, group, object);
      for (const refusal of validate(object.resource, core.environment.kinds)) {
        const found = await tracer.refused(refusal, strays);
        if (found) problems.push(found);
      }
      const label = unmatchedLabel(object, group, groups);
      if (label) problems.push(await tracer.unmatched(label));
    }
  }
  return problems;
}

class Tracer {
  constructor(
    private readonly core: Core,
    private readonly application: Application,
    private readonly group: Group,
    private readonly object: RenderedObject,
  ) {}

  /** `strays` are the stages whose traits do not fit the workload, which says all about the fields that they add. */
  async refused(
    { type, path, reason, meant }: Refusal,
    strays: ReadonlyMap<number, unknown>,
  ): Promise<Problem | undefined> {
    if (this.isUndecided(type, path)) return undefined;
    const origins = await this.originsOf(path);
    if (origins.some(isKnownLater) || (type === "unknown" && origins.some(({ stage }) => strays.has(stage))))
      return undefined;

    const advice = meant ? ` Did you mean ${meant}?` : "";
    const fact = `${formatPath(path)} ${reason}.${advice}`;
    const message =
      type === "unknown"
        ? `Kubernetes drops ${formatPath(path)} from ${this.name}, which has no such field.${advice}`
        : `Kubernetes would refuse ${this.name}: ${fact}`;
    const isKey =
      valueAt(this.object.resource, ...path) !== undefined &&
      (type === "unknown" || reason.includes("no field"));
    const place = this.placeOf(origins, isKey ? path.at(-1) : undefined);
    // The author of the Application can do nothing about a stray field of the template's own.
    const severity = type !== "unknown" ? "error" : place.isOwn ? "warning" : "hint";
    return { ...problem(severity, codes[type], place.location, message), related: place.related };
  }

  async unmatched({ path, fact }: { path: JsonPath; fact: string }): Promise<Problem> {
    const { location, related } = this.placeOf(await this.originsOf(path));
    const message = `The selector of ${this.name} matches none of the pods of ${this.group.name}: ${fact}.`;
    return { ...problem("warning", "unmatched-selector", location, message), related };
  }

  private get name(): string {
    const { resource } = this.object;
    return `the ${stringAt(resource, "kind")} ${stringAt(resource, "metadata", "name") ?? ""}`.trim();
  }

  private originsOf(path: JsonPath): Promise<Origin[]> {
    return originsOf(this.core.evaluator, this.group, this.object, path, this.application);
  }

  /** An input, a call, Helm or an object that is there already will supply what is wrong or absent now. */
  private isUndecided(type: Refusal["type"], path: JsonPath): boolean {
    const { templated } = this.application.form;
    const isWaiting = this.group.unknowns.length > 0 || templated;
    const isPatch = policiesOf(this.application).some(({ type }) => adopting.includes(type));
    if ((isWaiting || isPatch) && (type === "absent" || type === "volume")) return true;
    const text = stringifyJson([path, valueAt(this.object.resource, ...path)]);
    return text.includes(placeholder) || (templated && isHelmExpression(text));
  }

  /** `key` is set where the fault is a key, which is marked if it is written in the Application. */
  private placeOf(
    origins: readonly Origin[],
    key?: string | number,
  ): Pick<Problem, "location" | "related"> & { isOwn: boolean } {
    const isInCode = ({ kind }: Origin): boolean =>
      kind === "default" || kind === "template" || kind === "patch";
    const related = origins
      .filter(isInCode)
      .slice(0, 2)
      .map(({ location, use }): RelatedLocation => ({
        location,
        message: `In the definition of ${use.type}`,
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

function isKnownLater({ kind, path = [] }: Origin): boolean {
  return kind === "context" && [...clusterOnlyFields, "replicaKey"].includes(String(path[0]));
}
