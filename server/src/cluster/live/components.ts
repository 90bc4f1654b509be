/** A component's health now, from its live objects. Where those cannot tell, the controller's word stands. */
import { type JsonObject, stringAt } from "../../base/json";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { ComponentSummary, Health, TraitSummary, Verdict } from "../../protocol";
import { auxiliaryType } from "../../vela/render/metadata";
import { labelOf, type Member, revisionLabel } from "./inventory";
import { judge, type Judgement } from "./judge";
import { isRollingOut, objectHealth } from "./object-health";
import type { Reader } from "./reader";
import {
  conditionReasons,
  eventReasons,
  isUnreachable,
  podReasons,
  summarizeResource,
  whyUnreachable,
} from "./resources";
import type { Part, RunningVersion } from "./version";

export interface Setting {
  readonly evaluator: Evaluator;
  readonly appName: string;
  /** Both are absent while the status is an earlier version's. */
  readonly revision?: string;
  readonly version?: RunningVersion;
  /** The workflow has ended, so what is not healthy is no longer on its way. */
  readonly isSettled: boolean;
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

  const all = members.flatMap((member) => [member, ...(member.managed ? [member.managed] : [])]);
  const { faults = [], ...live } = (await new Examination(reported, all, setting).result()) ?? {};
  const summary = { ...reported, ...live, resources };
  if (summary.health === "healthy") return { ...summary, reasons: podReasons(resources) };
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
    // Until the controller reports it, and our watch has caught up, an object may be the last version's.
    if (!setting.isSettled && reported.health === "unknown") return { health: "progressing" };
    if (
      !setting.isSettled &&
      workloads.some(
        ({ object }) => (labelOf(object, revisionLabel) ?? setting.revision) !== setting.revision,
      )
    )
      return undefined;

    // A replication policy makes several workloads of one component.
    const judgements = await Promise.all(
      workloads.map((workload) => this.judgeWorkload(parts.component, workload)),
    );
    const own = judgements.includes(undefined)
      ? undefined
      : (judgements.find((each) => !each?.healthy) ?? judgements[0]);
    if (own === undefined && workloads.length > 0) return undefined;

    const traits = await this.judgeTraits(parts.traits);
    const verdict = this.verdictOf(own, traits);
    return verdict && { ...against(reported, verdict), details: detailsOf(own), traits, faults: own?.faults };
  }

  /** A Rollout that is under way speaks first, then the workload, then the traits. */
  private verdictOf(own: Judgement | undefined, traits: readonly TraitSummary[]): Verdict | undefined {
    const managers = this.members.flatMap(({ managed, object }) =>
      managed && object ? [objectHealth(object)] : [],
    );
    const manager = managers.find(({ health }) => health !== "healthy");
    if (manager)
      return { ...manager, health: manager.health === "progressing" ? "progressing" : this.notHealthy };

    const message = own?.message || traits.find((trait) => trait.message)?.message;
    if (own && !own.healthy) {
      const isRolling = this.members.some(
        ({ isWorkload, object }) => isWorkload && object && isRollingOut(object),
      );
      return isRolling
        ? { health: "progressing", message: message ? `Rolling out (${message})` : "Rolling out" }
        : { health: this.notHealthy, message };
    }
    const ailing = traits.find(({ health }) => health === this.notHealthy);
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

  private judgeWorkload(component: Part, workload: Member): Promise<Judgement | undefined> {
    const replicaOf = ({ object }: Member): string | undefined => labelOf(object, "app.oam.dev/replicaKey");
    const outputs = this.members.filter(
      (each) => each.trait === auxiliaryType && (!each.object || replicaOf(each) === replicaOf(workload)),
    );
    return this.judgePart("component", component, outputs, workload);
  }

  private async judgeTraits(parts: readonly Part[]): Promise<TraitSummary[]> {
    const reports = [...this.reported.traits];
    const summaries: TraitSummary[] = [];
    for (const part of parts) {
      const stem = part.type.replace(/@.*/, "");
      const index = reports.findIndex(({ type }) => type.replace(/@.*/, "") === stem);
      const [report = { type: part.type, health: "unknown" as const }] =
        index < 0 ? [] : reports.splice(index, 1);
      const outputs = this.members.filter(
        ({ trait }) => trait === stem || (trait?.startsWith(`${stem}-v`) && part.type.includes("@")),
      );
      // A trait of a later stage has no objects until its workload is healthy.
      const isPending = outputs.length === 0 && report.health === "progressing";
      const judged = isPending ? undefined : await this.judgePart("trait", part, outputs);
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

  private async judgePart(
    kind: "component" | "trait",
    part: Part,
    outputs: readonly Member[],
    workload?: Member,
  ): Promise<Judgement | undefined> {
    const { evaluator, version, appName, revision = "" } = this.setting;
    const needed = [...(workload ? [workload] : []), ...outputs];
    const definition = version?.definition(kind, part.type);
    if (needed.some(({ isKnown }) => !isKnown)) return undefined;
    const gone = needed.find(({ object }) => object === undefined);
    if (gone)
      return {
        healthy: false,
        message: `The ${gone.kind} ${gone.name} does not exist`,
        details: {},
        faults: [],
      };
    if (definition === undefined) return undefined;

    const byKey = outputs.map(
      ({ object = {} }) =>
        [stringAt(object, "metadata", "labels", "trait.oam.dev/resource") ?? "", object] as const,
    );
    const context: JsonObject = {
      name: this.reported.name,
      appName,
      appRevision: revision,
      ...(workload?.object && { output: workload.object }),
      ...(outputs.length > 0 && { outputs: Object.fromEntries(byKey) }),
    };
    return judge(evaluator, definition, context, part.properties);
  }
}

function detailsOf(judgement: Judgement | undefined): Record<string, string> | undefined {
  return judgement && Object.keys(judgement.details).length > 0 ? judgement.details : undefined;
}
