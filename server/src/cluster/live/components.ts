/** A component's health now, from its live objects. Where those cannot tell, the controller's word stands. */
import type { Evaluator } from "../../cue/engine/evaluator";
import type { ComponentSummary, Health, TraitSummary, Verdict } from "../../protocol";
import { revisionLabel } from "../../vela/render/metadata";
import { splitType } from "../../vela/revision";
import { type Inventory, labelOf, type Member } from "./inventory";
import { checksHealth, judge, type Judgement, spoiltBy } from "./judge";
import { isRollingOut, isSurging, objectHealth } from "./object-health";
import type { Reader } from "./reader";
import {
  conditionReasons,
  eventReasons,
  firstFailing,
  isUnreachable,
  podReasons,
  summarizeResource,
  whyUnreachable,
} from "./resources";
import { fieldsNotKept } from "./slim";
import { isStalled } from "./stalled";
import {
  componentInputs,
  type Inputs,
  membersRead,
  statusContext,
  traitInputs,
  withManagedWorkloads,
} from "./status-context";
import type { Part, RunningVersion } from "./version";

export interface Setting {
  readonly evaluator: Evaluator;
  readonly appName: string;
  /** Both are absent while the status is an earlier version's. */
  readonly revision?: string;
  readonly version?: RunningVersion;
  /** The workflow has ended, so what is not healthy is no longer on its way. */
  readonly isSettled: boolean;
  /** Set until the workflow has succeeded, since only then has it reached every component. */
  readonly unfinished?: Inventory;
  /** Objects whose component is not known, as when neither they nor a tracker can be read. */
  readonly ownerless: readonly Member[];
  /** Set for an Application in focus. */
  readonly inDepth?: Reader;
}

export async function observeComponent(
  reported: ComponentSummary,
  own: readonly Member[],
  setting: Setting,
): Promise<ComponentSummary> {
  const members = own.toSorted((a, b) => Number(b.isWorkload) - Number(a.isWorkload));
  const resources = members.map((member) => summarizeResource(member, setting.inDepth));
  const cutOff = [
    ...members,
    ...setting.ownerless.filter(({ cluster }) => cluster === reported.cluster),
  ].find(isUnreachable);
  if (cutOff)
    return {
      ...reported,
      ...against(reported, { health: "unreachable", message: whyUnreachable(cutOff) }),
      resources,
    };

  const all = withManagedWorkloads(members);
  const waiting = notYetDeployed(reported, all, setting);
  if (waiting) {
    const traits = reported.traits.map(({ type }): TraitSummary => ({ type, health: "unknown" }));
    return { ...reported, ...waiting, details: undefined, traits, resources };
  }
  const { faults = [], ...live } = (await new Examination(reported, all, setting).result()) ?? {};
  const summary = { ...reported, ...live, resources };
  if (summary.health === "healthy")
    return { ...summary, warning: whyUnchecked(summary, setting), reasons: podReasons(resources) };
  const events = setting.inDepth ? eventReasons(resources, setting.inDepth) : [];
  // While a workload starts, its conditions are false and its status blocks fail as a matter of course.
  const isStuck =
    summary.health === "unhealthy" ||
    resources.some(({ health }) => health === "unhealthy" || health === "failed");
  return {
    ...summary,
    reasons: [...podReasons(resources), ...(isStuck ? [...conditionReasons(all), ...faults] : []), ...events],
  };
}

function whyUnchecked(component: ComponentSummary, { version }: Setting): string | undefined {
  const failing = firstFailing(component.resources);
  const type = failing && version?.parts(component)?.component.type;
  const definition = type === undefined ? undefined : version?.definition("component", type);
  if (failing === undefined || definition === undefined || checksHealth(definition)) return undefined;
  return `The ${failing.kind} ${failing.name} is failing. It counts as healthy only because ${type} has no healthPolicy.`;
}

/** Early in a run the controller is silent on a component, or reports on its old objects as if they were new. */
function notYetDeployed(
  reported: ComponentSummary,
  members: readonly Member[],
  { unfinished, revision, ownerless, inDepth }: Setting,
): (Verdict & { reasons: string[] }) | undefined {
  if (unfinished === undefined) return undefined;
  const left = [...unfinished.old.values()]
    .flat()
    .filter(
      ({ component, cluster }) => component === reported.name && cluster === (reported.cluster ?? cluster),
    );
  const isEarlier = ({ object }: Member): boolean =>
    revision !== undefined && (labelOf(object, revisionLabel) ?? revision) !== revision;
  const earlier = (members.length > 0 ? members.filter(isEarlier) : left).flatMap((member) =>
    member.isWorkload && member.object ? [{ member, ...objectHealth(member.object) }] : [],
  );
  const failing = earlier.find(({ member, health }) => health === "unhealthy" || isStalled(member, inDepth));
  // Before the new run has started, only a crash is news.
  const told = failing ?? (revision === undefined ? undefined : earlier[0]);
  if (told === undefined) {
    const isUntouched = members.length + ownerless.length === 0 && unfinished.isTracked;
    return isUntouched && reported.health !== "unknown"
      ? { health: "unknown", message: "Not deployed yet", reasons: [] }
      : undefined;
  }
  const running = labelOf(told.member.object, revisionLabel) ?? "an earlier version";
  return {
    health: failing ? "unhealthy" : "unknown",
    // A row shows only the start, so a fault comes first.
    message: failing
      ? `${told.message ?? "Failing"} in ${running}; the new version is not deployed yet`
      : `Not deployed yet; ${running} still runs${told.message ? `, ${told.message}` : ""}`,
    reasons: podReasons(earlier.map(({ member }) => summarizeResource(member, inDepth))),
  };
}

/** The live verdict, with the controller's beside it if that is another. */
function against(reported: Verdict, live: Verdict): Verdict & { controller?: Verdict } {
  const { health, message } = reported;
  const differs =
    health !== "unknown" && (health !== live.health || !(live.message ?? "").includes(message ?? ""));
  return { ...live, controller: differs ? { health, message } : undefined };
}

class Examination {
  constructor(
    private readonly reported: ComponentSummary,
    private readonly members: readonly Member[],
    private readonly setting: Setting,
  ) {}

  async result(): Promise<(Partial<ComponentSummary> & { faults?: readonly string[] }) | undefined> {
    const { reported, members, setting } = this;
    const parts = setting.version?.parts(reported);
    const workloads = members.filter(({ isWorkload }) => isWorkload);
    if (members.length === 0 || parts === undefined) return undefined;
    const isFailing = (): boolean => workloads.some((each) => isStalled(each, setting.inDepth));
    // Until the controller reports it, an object may be the last run's, and only a crash is worth telling.
    if (!setting.isSettled && reported.health === "unknown")
      return isFailing()
        ? { health: "unhealthy", message: "Its pods are failing", isStalled: true }
        : { health: "progressing" };

    const judgements = await Promise.all(
      componentInputs(members).map((inputs) => this.judgePart(0, parts.component, inputs, reported)),
    );
    const own = judgements.includes(undefined)
      ? undefined
      : (judgements.find((each) => !each?.healthy) ?? judgements[0]);
    if (own === undefined && workloads.length > 0) return undefined;

    const traits = await this.judgeTraits(parts.traits);
    const verdict = this.verdictOf(own, traits);
    if (verdict === undefined) return undefined;
    const stalls = verdict.health === "progressing" && isFailing();
    return {
      ...against(reported, stalls ? { ...verdict, health: "unhealthy" } : verdict),
      ...(stalls && { isStalled: true }),
      details: detailsOf(own),
      traits,
      faults: own?.faults,
    };
  }

  /** A Rollout that is under way speaks first, then the workload, then the traits. */
  private verdictOf(own: Judgement | undefined, traits: readonly TraitSummary[]): Verdict | undefined {
    const managers = this.members.flatMap(({ managed, object }) =>
      managed && object ? [objectHealth(object)] : [],
    );
    const manager = managers.find(({ health }) => health !== "healthy");
    if (manager)
      return { ...manager, health: manager.health === "progressing" ? "progressing" : this.notHealthy };

    // That a trait waits for the component says nothing of the component.
    const waits = (trait: TraitSummary): boolean =>
      trait.health === "progressing" && this.reported.traits.includes(trait);
    const message = own?.message || traits.find((trait) => trait.message && !waits(trait))?.message;
    // A lax policy counts the old pods, and would call a release healthy whose new ones crash.
    const isRolling = own?.healthy ? isSurging : isRollingOut;
    if (own && this.members.some(({ isWorkload, object }) => isWorkload && object && isRolling(object)))
      return { health: "progressing", message: message ? `Rolling out (${message})` : "Rolling out" };
    if (own && !own.healthy) return { health: this.notHealthy, message };
    const ailing = traits.find(({ health }) => health === this.notHealthy);
    if (ailing && waits(ailing))
      return { health: "progressing", message: `Waiting for the trait ${ailing.type}` };
    if (ailing)
      return {
        health: this.notHealthy,
        message: ailing.message ?? `The trait ${ailing.type} is not healthy`,
      };
    return own && { health: "healthy", message };
  }

  private get notHealthy(): Health {
    return this.setting.isSettled ? "unhealthy" : "progressing";
  }

  private async judgeTraits(parts: readonly Part[]): Promise<TraitSummary[]> {
    const reports = [...this.reported.traits];
    const summaries: TraitSummary[] = [];
    for (const [place, part] of parts.entries()) {
      const { name } = splitType(part.type);
      const index = reports.findIndex(({ type }) => splitType(type).name === name);
      const [report = { type: part.type, health: "unknown" as const }] =
        index < 0 ? [] : reports.splice(index, 1);
      const inputs = traitInputs(this.members, part.type);
      // A trait of a later stage has no objects until its workload is healthy, and no report if it then fails.
      const isUnreported = report.health === "unknown" && this.reported.health !== "unknown";
      const isPending = inputs.outputs.length === 0 && (report.health === "progressing" || isUnreported);
      const judged = isPending ? undefined : await this.judgePart(place + 1, part, inputs, report);
      const live = judged && {
        health: judged.healthy ? ("healthy" as const) : this.notHealthy,
        message: judged.message || undefined,
      };
      summaries.push(
        live ? { type: report.type, ...against(report, live), details: detailsOf(judged) } : report,
      );
    }
    return summaries;
  }

  /** Stage 0 is the component, and stage N its Nth trait. `report` is the controller's. */
  private async judgePart(
    stage: number,
    part: Part,
    inputs: Inputs,
    report: Pick<TraitSummary, "message" | "details">,
  ): Promise<Judgement | undefined> {
    const { evaluator, version, appName, revision = "" } = this.setting;
    const definition = version?.definition(stage === 0 ? "component" : "trait", part.type);
    if (membersRead(inputs).some(({ isKnown }) => !isKnown)) return undefined;
    const { context, missing } = statusContext(
      { name: this.reported.name, appName, appRevision: revision },
      inputs,
    );
    if (context === undefined) return { healthy: false, message: missing, details: {}, faults: [] };
    if (definition === undefined) return undefined;
    const unseen = {
      fields: membersRead(inputs).flatMap(({ kind }) => fieldsNotKept(kind)),
      properties: version?.suppliedTo(this.reported.name, stage) ?? [],
    };
    const spoilt = spoiltBy(unseen, definition);
    if (spoilt === "health") return undefined;
    const judgement = await judge(evaluator, definition, context, (part.forStatus ?? part).properties);
    const { message = "", details = {} } = report;
    return judgement && spoilt ? { ...judgement, message, details, faults: [] } : judgement;
  }
}

function detailsOf(judgement: Judgement | undefined): Record<string, string> | undefined {
  return judgement && Object.keys(judgement.details).length > 0 ? judgement.details : undefined;
}
