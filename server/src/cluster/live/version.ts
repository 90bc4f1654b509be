/** The version of an Application that runs: its spec and its definitions, as its revision has recorded them. */
import {
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  stringifyJson,
  valueAt,
} from "../../base/json";
import type { ComponentSummary } from "../../protocol";
import { inputsIn } from "../../vela/application/deferred";
import { beforeOverrides } from "../../vela/application/overridden";
import { type Delivery, hubCluster, planPlacements } from "../../vela/application/placements";
import type { Entry } from "../../vela/application/spec";
import { isSameSpec } from "../../vela/application/stored-spec";
import type { Application, Catalog, Resource } from "../../vela/model";
import { readVelaFile } from "../../vela/read";
import { snapshotIn, splitType } from "../../vela/revision";
import { systemNamespace, velaApiVersion } from "../resources";
import { hasSucceeded } from "../summary-components";
import type { Listing, Reader } from "./reader";

/** A component or trait. */
export interface Part {
  readonly type: string;
  readonly properties?: JsonObject;
  /** Set where the controller gives the status blocks other properties than those. */
  readonly forStatus?: Pick<Part, "properties">;
}

interface Plan {
  readonly application: Application;
  readonly deliveries: readonly Delivery[];
}

const plans = new WeakMap<Resource, Plan | undefined>();

export class RunningVersion {
  readonly isForbidden: boolean;
  private readonly revision?: Resource;
  private readonly isLoading: boolean;
  private readonly stamp: string;

  constructor(
    private readonly application: Resource,
    private readonly reader: Reader,
  ) {
    const latest = objectAt(application.status, "latestRevision");
    const name = stringAt(latest, "name") ?? "";
    // A revision's name can be used again for another spec.
    this.stamp = stringifyJson([valueAt(application, "metadata", "uid"), latest]);
    const listing = this.fetch("ApplicationRevision", this.namespace, name);
    [this.revision] = listing.objects;
    this.isLoading = listing.isLoading;
    this.isForbidden = listing.failure?.kind === "forbidden";
  }

  get spec(): Json | undefined {
    return valueAt(this.revision, "spec", "application", "spec") ?? this.application.spec;
  }

  /** Whether the stored spec is another. */
  get isSuperseded(): boolean {
    return !isSameSpec(this.spec, this.application.spec);
  }

  /** The revision's own, since the cluster's may have changed since. Without a revision, the cluster's. */
  definition(kind: "component" | "trait", type: string): Json | undefined {
    const { name, revision } = splitType(type);
    const shelves = kind === "trait" ? ["traitDefinitions"] : ["componentDefinitions", "workloadDefinitions"];
    const recorded = shelves.flatMap((shelf) =>
      [type, name].map((key) => objectAt(this.revision, "spec", shelf, key)),
    );
    const whole = recorded.find((each) => Object.keys(objectAt(each, "spec", "schematic") ?? {}).length > 0);
    if (whole || this.isLoading) return whole;

    for (const namespace of [this.namespace, systemNamespace]) {
      const {
        objects: [found],
        isLoading,
      } = revision
        ? this.fetch("DefinitionRevision", namespace, `${name}-v${revision}`)
        : this.fetch(kind === "trait" ? "TraitDefinition" : "ComponentDefinition", namespace, name);
      if (isLoading) return undefined;
      if (found) return revision ? valueAt(found, "spec", snapshotIn(found)?.field ?? "") : found;
    }
    return undefined;
  }

  /** A component and its traits, after the overrides of its place. */
  parts({
    name,
    cluster,
    namespace,
  }: ComponentSummary): { component: Part; traits: readonly Part[] } | undefined {
    const plan = this.planned();
    const placed = (plan?.deliveries ?? []).filter(
      ({ component, placement }) => component.name === name && placement.namespace === namespace,
    );
    const delivery =
      placed.find(({ placement }) => placement.cluster === cluster) ??
      placed.find(({ placement }) => typeof placement.cluster !== "string");
    if (plan && delivery) {
      const part = (entry: Entry): Part => ({
        ...entry,
        forStatus: hasSucceeded(this.application.status)
          ? beforeOverrides(plan.application, entry)
          : undefined,
      });
      return { component: part(delivery.component), traits: delivery.component.traits.map(part) };
    }
    const written = listAt(this.spec, "components").find((each) => stringAt(each, "name") === name);
    return written === undefined
      ? undefined
      : { component: partOf(written), traits: listAt(written, "traits").map(partOf) };
  }

  /** The names of the properties that inputs give a component, or its Nth trait. No object records their values. */
  suppliedTo(name: string, stage: number): string[] {
    const steps = [
      ...listAt(this.spec, "workflow", "steps"),
      ...listAt(this.revision, "spec", "workflow", "steps"),
    ];
    const holders = [
      ...listAt(this.spec, "components").filter((each) => stringAt(each, "name") === name),
      ...steps
        .flatMap((step) => [step, ...listAt(step, "subSteps")])
        .filter((step) => stringAt(step, "properties", "component") === name),
    ];
    return inputsIn(holders).flatMap((input) =>
      input.stage === stage ? input.path.slice(0, 1).map(String) : [],
    );
  }

  private get namespace(): string {
    return stringAt(this.application, "metadata", "namespace") ?? "";
  }

  private fetch(kind: string, namespace: string, name: string): Listing {
    return this.reader.fixed(
      { cluster: hubCluster, apiVersion: velaApiVersion, kind, namespace, name },
      this.stamp,
    );
  }

  private planned(): Plan | undefined {
    const key = this.revision ?? this.application;
    const policies = [
      ...listAt(this.spec, "policies"),
      ...Object.values(objectAt(this.revision, "spec", "policies") ?? {}),
    ];
    if (!policies.some((policy) => ["override", "env-binding"].includes(stringAt(policy, "type") ?? "")))
      return undefined;
    const known = plans.get(key) ?? this.plan();
    plans.set(key, known);
    return known;
  }

  private plan(): Plan | undefined {
    const external = (kind: string, resource: Json): JsonObject => ({
      ...objectAt(resource),
      apiVersion: "core.oam.dev/v1alpha1",
      kind,
    });
    const items = [
      {
        apiVersion: velaApiVersion,
        kind: "Application",
        metadata: { namespace: this.namespace },
        spec: this.spec ?? {},
      },
      ...Object.values(objectAt(this.revision, "spec", "policies") ?? {}).map((each) =>
        external("Policy", each),
      ),
      external("Workflow", valueAt(this.revision, "spec", "workflow") ?? {}),
    ];
    const {
      applications: [application],
      referables,
    } = readVelaFile("", stringifyJson({ kind: "List", items }), "yaml");
    const catalog: Catalog = {
      lookUp: () => ({ rivals: [] }),
      find: () => undefined,
      list: () => [],
      findReferable: (kind, name) => referables.find((each) => each.kind === kind && each.name === name),
    };
    return application && { application, deliveries: planPlacements(application, catalog).value.deliveries };
  }
}

function partOf(entry: Json): Part {
  return { type: stringAt(entry, "type") ?? "", properties: objectAt(entry, "properties") };
}
