/** Renders the components and policies of one Application, and puts what goes wrong on its lines. */
import { formatPath } from "../../base/json";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { type Evaluator, guarded, wasStopped } from "../../cue/engine/evaluator";
import { blame } from "../application/blame";
import { type Input, inputsOf, withoutHelm } from "../application/deferred";
import { typedPatches } from "../application/override";
import { findDefinition, resolveUse } from "../application/resolve";
import {
  type Component,
  type Entry,
  entriesOf,
  factsOf,
  invalidApplication,
  locateType,
  structureProblems,
} from "../application/spec";
import { internalPolicies, internalSteps, referenceType } from "../built-in";
import { type ApplicationFacts, baseContext, clusterOnlyFields, type Context, contextOf } from "../context";
import { isApplicationScoped } from "../definition/stored";
import type { Application, Catalog, DefinitionKind } from "../model";
import { contextFieldsNamed } from "../reads";
import { type ComponentInput, renderComponent, type RenderedObject, stageNote, type Use } from "./component";
import type { StageFinding } from "./findings";
import type { Stage } from "./pipeline";
import { assumedCluster, sampleClusterVersion } from "./sample-context";

/** What one component or custom policy gives in one deployment. */
export interface Group {
  readonly kind: "component" | "policy";
  readonly name: string;
  readonly deployment: string;
  readonly uses: readonly Use[];
  /** Where each of `uses` is written. */
  readonly entries: readonly Entry[];
  /** What was rendered. A `ref-objects` component has none. */
  readonly input?: ComponentInput;
  /** The objects after each of `uses`, without KubeVela's metadata. */
  readonly stages: readonly Stage[];
  readonly objects: readonly RenderedObject[];
  /** Sentences about all that only a cluster can know. */
  readonly unknowns: readonly string[];
  /** An input, a call or a trait that is left out may yet add to the objects. */
  readonly isUnfinished: boolean;
}

/** Renders only this component, with only so many of its traits. */
export interface TraitStop {
  readonly component: string;
  readonly traits: number;
}

/** Why KubeVela cannot even decode the Application, if that is so. */
export function whyUnreadable(application: Application): Problem[] | undefined {
  const { form } = application;
  if (hasErrors(form.problems)) return [...form.problems];
  const faults = form.templated ? [] : structureProblems(application);
  return faults.length > 0 ? [...form.problems, ...faults] : undefined;
}

export class Renderer {
  readonly problems: Problem[] = [];
  /** Each component whose trait fails, as it is before that trait. */
  readonly remains: Group[] = [];
  private readonly facts: ApplicationFacts;
  private readonly runaways: (readonly Use[])[] = [];
  private whole = true;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly catalog: Catalog,
    private readonly application: Application,
    private readonly stop?: TraitStop,
  ) {
    this.facts = factsOf(application);
  }

  /** False if KubeVela would fail, or a definition is not at hand. */
  get complete(): boolean {
    return this.whole && !hasErrors(this.problems);
  }

  /** `steps` may supply some of its properties. */
  async renderComponent(
    component: Component,
    deployment: string,
    context: Context,
    steps: readonly Entry[],
  ): Promise<Group[]> {
    if (this.stop && this.stop.component !== component.name) return [];
    const group = { kind: "component", name: component.name, deployment } as const;
    if (component.type === referenceType) {
      const message = `${component.name} copies objects from a cluster, so they cannot be shown.`;
      this.problems.push(problem("info", "needs-cluster", locateType(component), message));
      return [
        { ...group, uses: [], entries: [], stages: [], objects: [], unknowns: [message], isUnfinished: true },
      ];
    }
    const entries = [component, ...component.traits.slice(0, this.stop?.traits)];
    const inputs = inputsOf(component, steps).filter(({ stage }) => stage < entries.length);
    const uses: (Use | undefined)[] = [];
    for (const [stage, entry] of entries.entries()) {
      const own = inputs.filter((input) => input.stage === stage);
      uses.push(await this.resolve(stage === 0 ? "component" : "trait", entry, own));
    }
    // What comes before a definition that is not at hand can still be checked and shown.
    const end = uses.includes(undefined) ? uses.indexOf(undefined) : uses.length;
    const [first, ...traits] = uses.slice(0, end).filter((use) => use !== undefined);
    if (first === undefined) return [];
    const notes = [
      ...entries.slice(end).map(({ type }) => `The trait ${type} is left out.`),
      ...inputs.map(({ path, from }) => `The property ${formatPath(path)} will come from the input ${from}.`),
    ];
    return this.renderGroup(group, entries, [first, ...traits], context, notes);
  }

  async renderPolicy(policy: Entry, deployment: string, context: Context): Promise<Group[]> {
    if (this.stop) return [];
    const use = internalPolicies.has(policy.type) ? "internal" : await this.resolve("policy", policy, []);
    if (use === undefined || (use !== "internal" && isApplicationScoped(use.stored))) return [];
    if (policy.properties === undefined && policy.type !== "debug") {
      this.problems.push(
        invalidApplication(locateType(policy), `The policy ${policy.name} needs properties, even if empty.`),
      );
    }
    // It may read the components' objects, and its errors would only echo theirs.
    if (use === "internal" || !this.whole) return [];
    return this.renderGroup({ kind: "policy", name: policy.name, deployment }, [policy], [use], context, []);
  }

  /** KubeVela must also find the definitions of what adds no objects. */
  requireDefinitions(policies: readonly Entry[], steps: readonly Entry[]): void {
    if (this.stop) return;
    for (const { kind, entry } of [
      ...entriesOf(this.application),
      ...policies.filter(({ type }) => type === "override").flatMap(typedPatches),
      ...steps
        .filter(({ type }) => !internalSteps.has(type))
        .map((entry) => ({ kind: "workflow-step" as const, entry })),
    ]) {
      this.problems.push(
        ...findDefinition(this.catalog, kind, entry).problems.filter(({ severity }) => severity === "error"),
      );
    }
  }

  private async resolve(
    kind: DefinitionKind,
    entry: Entry,
    inputs: readonly Input[],
  ): Promise<Use | undefined> {
    const use = this.take(await resolveUse(this.evaluator, this.catalog, kind, entry));
    const helm = this.application.form.templated && use?.properties ? withoutHelm(use.properties) : undefined;
    const deferred = [...inputs.map(({ path }) => path), ...(helm?.paths ?? [])];
    return (
      use && { ...use, properties: helm?.properties ?? use.properties, deferred, leftToHelm: helm?.paths }
    );
  }

  private async renderGroup(
    group: Pick<Group, "kind" | "name" | "deployment">,
    entries: readonly Entry[],
    uses: readonly [Use, ...Use[]],
    extra: Context,
    notes: readonly string[],
  ): Promise<Group[]> {
    const owner = { application: this.facts, name: group.name };
    const context = { ...contextOf(baseContext(this.facts, group.name)), ...extra };
    const location = entries[0] ? locateType(entries[0]) : this.application.location;
    // One runaway must not cost its deadline again for each component.
    if (
      this.runaways.some((stopped) =>
        stopped.every((each) => uses.some(({ stored }) => stored === each.stored)),
      )
    )
      return [];
    const outcome = await guarded<Group>(location, async () => {
      const input = { owner, context, uses };
      const { objects, stages, findings, unknowns } = await renderComponent(this.evaluator, input);
      const problems = findings.flatMap((finding) => {
        const entry = entries[finding.stage];
        return entry
          ? [blame(entry, withContextAdvice(finding, uses, extra), finding.severity, entries)]
          : [];
      });
      const [first, ...traits] = uses.slice(0, stages.length);
      if (first && stages.length < uses.length) {
        const note = `The trait ${uses[stages.length]?.type} fails.`;
        this.remains.push(...(await this.renderGroup(group, entries, [first, ...traits], extra, [note])));
      }
      const isUnfinished = notes.length + unknowns.length > 0;
      const all = [
        ...notes,
        ...unknowns,
        ...uses.flatMap(helmNote),
        ...uses.flatMap(stageNote),
        ...contextNotes(uses, extra),
      ];
      const rendered = { ...group, uses, entries: entries.slice(0, uses.length), input, stages };
      return { value: objects && { ...rendered, objects, unknowns: all, isUnfinished }, problems };
    });
    if (wasStopped(outcome.problems)) this.runaways.push(uses);
    const rendered = this.take(outcome);
    return rendered ? [rendered] : [];
  }

  private take<T>({ value, problems }: Outcome<T>): T | undefined {
    this.problems.push(...problems);
    if (value === undefined) this.whole = false;
    return value;
  }
}

function helmNote({ type, leftToHelm = [] }: Use): string[] {
  const paths = leftToHelm.map(formatPath).join(", ");
  return paths ? [`Left out of ${type}, because only Helm knows the value: ${paths}.`] : [];
}

function contextNotes(uses: readonly Use[], given: Context): string[] {
  const named = uses.map(({ stored }) => contextFieldsNamed(stored.template?.text ?? ""));
  return clusterOnlyFields
    .filter((field) => named.some((fields) => fields.has(field)))
    .flatMap((field) => {
      const unknown = `context.${field} is known only on a cluster.`;
      if (!(field in given)) return [`${unknown} Here it is empty, as in vela dry-run.`];
      const { major, minor } = sampleClusterVersion;
      const isAssumed = given[field] === assumedCluster[field];
      return isAssumed ? [`${unknown} Here it is that of Kubernetes ${major}.${minor}.`] : [];
    });
}

/** CUE says only that the key is empty, and not why. */
function withContextAdvice(finding: StageFinding, uses: readonly Use[], given: Context): StageFinding {
  if (finding.absentKey !== "") return finding;
  const named = contextFieldsNamed(uses[finding.stage]?.stored.template?.text ?? "");
  const field = ["cluster", "replicaKey"].find((each) => !(each in given) && named.has(each));
  if (field === undefined) return finding;
  const advice = `A dry run has no context.${field}; a placement has (vela-ls render --placements).`;
  return { ...finding, message: `${finding.message.replace(/\.$/, "")}. ${advice}` };
}
