/** Renders one component with its traits, or one custom policy, from definitions already found. */
import {
  formatPath,
  isObject,
  type JsonObject,
  type JsonPath,
  parseJson,
  stringAt,
  stringifyJson,
} from "../../base/json";
import type { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { type Context, contextOf, withoutUnread } from "../context";
import { upgraded } from "../definition/older-syntax";
import { isPostDispatch, isTerraform, readsLiveStatus, type Stored } from "../definition/stored";
import type { Resource } from "../model";
import { withBothSides } from "../provenance/clash";
import { replacedProperties } from "../provenance/replaced";
import { terraformWorkload } from "../terraform/workload";
import { explain, type Finding, type StageFinding } from "./findings";
import * as metadata from "./metadata";
import { objectFindings, objectName } from "./object-checks";
import { type PipelineResult, runPipeline, type StageObject } from "./pipeline";
import type { Evaluation, TemplateInput } from "./template";
import { placeholder } from "./unknowns";
import { withWorkloadReference } from "./workload-reference";

/** A definition together with what it is given. */
export interface Use {
  readonly stored: Stored;
  /** The name in labels: `web`, or `web-v2` for the type `web@v2`. */
  readonly type: string;
  readonly properties?: JsonObject;
  /** Properties that a workflow input or Helm supplies later. */
  readonly deferred?: readonly JsonPath[];
  /** Those of them that are written as a Helm expression, and were taken out. */
  readonly leftToHelm?: readonly JsonPath[];
  /** What its calls give back. */
  readonly returns?: JsonObject;
}

export interface ComponentInput {
  readonly owner: metadata.Owner;
  readonly context: Context;
  /** The component or policy, then each trait. */
  readonly uses: readonly [Use, ...Use[]];
  /** The component is made up, to show a trait on. */
  readonly isStandIn?: boolean;
}

export interface RenderedObject {
  readonly resource: Resource;
  /** The index in `uses` of what made it. */
  readonly stage: number;
  /** Its key in `outputs`. The workload has none. */
  readonly key?: string;
}

export interface RenderedComponent {
  /** Absent if KubeVela would fail. */
  readonly objects?: readonly RenderedObject[];
  /** The objects after each stage, without KubeVela's metadata. */
  readonly stages: PipelineResult["stages"];
  readonly findings: readonly StageFinding[];
  /** Sentences about all that only a cluster can know. */
  readonly unknowns: readonly string[];
  /** Of a template that was evaluated to its end, and then refused by its `errs` or for its patch. */
  readonly refused?: Evaluation;
}

export async function renderComponent(
  evaluator: Evaluator,
  input: ComponentInput,
): Promise<RenderedComponent> {
  const { owner, uses } = input;
  const codes = await Promise.all(
    uses.map(async ({ stored }) => stored.template && upgraded(evaluator, stored.template)),
  );
  const [component, ...traits] = uses.map((use, stage) => templateInput(evaluator, use, codes[stage]));
  const result = await evaluator.run(runPipeline, {
    name: owner.name,
    type: uses[0].type,
    context: neededContext(input, codes),
    component: isTerraform(uses[0].stored) ? undefined : component,
    traits,
  });
  const { stages, stoppedAt } = result;
  if (stoppedAt !== undefined) {
    const code = codes[stoppedAt];
    const findings: Finding[] = [];
    for (const failure of result.failures) {
      const plain = code ? explain(failure, code, uses[stoppedAt]?.properties) : [noTemplate];
      const isClash = failure.type === "patch" && !input.isStandIn;
      findings.push(...(isClash ? await withBothSides(evaluator, input, stages, failure, plain) : plain));
    }
    return {
      stages,
      unknowns: [],
      refused: result.failures.find((each) => each.type === "errs" || each.type === "patch")?.evaluation,
      findings: findings.map((each) => ({ ...each, stage: stoppedAt, severity: "error" })),
    };
  }

  const drafts = stages.at(-1)?.objects ?? [];
  const known = drafts
    .filter((draft) => !isWhollyUnknown(draft))
    .map((draft) => withAwaitedKind(draft, uses));
  const findings = known.flatMap((draft) => objectFindings(draft, codes[draft.stage]));
  const terraform = terraformStage(input);
  if (terraform && "cause" in terraform) findings.push(terraform);
  if (findings.some((each) => each.severity === "error")) return { stages, findings, unknowns: [] };

  findings.push(...(await replacedProperties(evaluator, input, stages)));

  const all = terraform && "json" in terraform ? [terraform, ...known] : known;
  const objects = finishObjects(all, input).map((object, _, [first]) => referToWorkload(object, first, uses));
  const failed = objects.filter((object) => "cause" in object);
  if (failed.length > 0) return { stages, findings: [...findings, ...failed], unknowns: [] };
  return {
    objects: objects.filter((object) => "resource" in object),
    stages,
    findings,
    unknowns: describeUnknowns(result, input),
  };
}

const noTemplate: Finding = {
  cause: "template",
  code: "missing-output",
  message: "It has no CUE template.",
  places: [],
};

function templateInput(
  evaluator: Evaluator,
  { stored, properties, deferred = [], returns }: Use,
  code: Code | undefined,
): TemplateInput {
  const text = code?.text ?? "";
  return {
    text,
    packages: "template",
    libraries: evaluator.librariesFor(text),
    properties,
    deferred,
    awaitsStatus: readsLiveStatus(stored),
    returns,
  };
}

/** Leaves out what describes other components if nothing reads it, so that editing them keeps this cached. */
function neededContext({ context, uses }: ComponentInput, codes: readonly (Code | undefined)[]): Context {
  const texts = codes.map((code) => code?.text ?? "");
  const needed = withoutUnread(context, ["components", "artifacts"], texts);
  const { properties, stored } = uses[0];
  const hasParameter = properties !== undefined && stored.definition.kind !== "policy";
  return { ...needed, ...(hasParameter && contextOf({ parameter: properties })) };
}

function terraformStage({ owner, uses: [use] }: ComponentInput): StageObject | StageFinding | undefined {
  if (!isTerraform(use.stored)) return undefined;
  const { namespace } = owner.application;
  const result = terraformWorkload({
    name: owner.name,
    namespace,
    properties: use.properties,
    definition: use.stored.resource,
  });
  if ("workload" in result) return { stage: 0, json: stringifyJson(result.workload), unknown: [] };
  const { path, message } = result.fault;
  return {
    stage: 0,
    severity: "error",
    cause: "properties",
    code: "invalid-property",
    message,
    property: path,
    places: [],
  };
}

function isWhollyUnknown({ json }: StageObject): boolean {
  return json === JSON.stringify(placeholder);
}

/** An object that is written out in the properties may get even its kind later. */
function withAwaitedKind(draft: StageObject, uses: readonly Use[]): StageObject {
  if (!uses[draft.stage]?.deferred?.some((path) => path.at(-1) === "kind")) return draft;
  const object = parseJson(draft.json);
  return isObject(object) ? { ...draft, json: stringifyJson({ kind: placeholder, ...object }) } : draft;
}

function finishObjects(drafts: readonly StageObject[], { owner, uses }: ComponentInput): RenderedObject[] {
  return drafts.map(({ stage, key, json }) => {
    const object = parseJson(json) as Resource;
    const { type, stored } = uses[stage] ?? uses[0];
    if (stored.definition.kind === "policy")
      return { stage, key, resource: metadata.finishPolicyObject(object, owner) };
    if (key === undefined) return { stage, resource: metadata.finishWorkload(object, owner, type) };
    return {
      stage,
      key,
      resource: metadata.finishOutput(object, json, owner, stage === 0 ? metadata.auxiliaryType : type, key),
    };
  });
}

function referToWorkload(
  object: RenderedObject,
  workload: RenderedObject | undefined,
  uses: readonly Use[],
): RenderedObject | StageFinding {
  const { stage } = object;
  // KubeVela takes the end of a type for a revision, so `a-b` goes by the definition of `a` if that is in use.
  const stem = uses[stage]?.type.replace(/-[^-]*$/, "");
  const use = uses.slice(1).find(({ type }) => type === stem) ?? uses[stage];
  const path = stringAt(use?.stored.resource, "spec", "workloadRefPath");
  if (stage === 0 || !path || workload === undefined) return object;
  const resource = withWorkloadReference(object.resource, path, workload.resource);
  if (resource) return { ...object, resource };
  const message = `The workloadRefPath ${JSON.stringify(path)} is no path to a field of outputs.${object.key}.`;
  return { stage, severity: "error", cause: "template", code: "invalid-metadata", message, places: [] };
}

/** For where the result is not what the controller applies. */
export function stageNote({ type, stored }: Use): string[] {
  const note =
    `${type} is shown as in vela dry-run. The controller renders a PostDispatch trait apart, ` +
    "without other traits, overrides and inputs, and as a rule drops its patch.";
  return isPostDispatch(stored) ? [note] : [];
}

function describeUnknowns({ stages }: PipelineResult, { uses }: ComponentInput): string[] {
  const calls = stages.flatMap(({ calls }, stage) =>
    calls
      .filter(({ ran }) => !ran)
      .map(({ path, action }) => `${uses[stage]?.type} calls ${action?.name} at ${path}, which was not run.`),
  );
  const holes = (stages.at(-1)?.objects ?? []).flatMap((object) =>
    object.unknown.map((path) =>
      path.length > 0
        ? `${formatPath(path)} of ${objectName(object)} is known only on a cluster.`
        : `${objectName(object)} depends on what is known only on a cluster.`,
    ),
  );
  const statuses = uses
    .filter(({ stored }) => readsLiveStatus(stored))
    .map(({ type }) => `${type} runs once the workload is healthy, and reads its status.`);
  return [...calls, ...statuses, ...holes];
}
