/** Renders a definition without an Application, from given properties or from a sample. */
import { isObject, type Json, type JsonObject, type JsonPath, mergedOver, parseJson } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { locateValue } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { internalPolicies, referenceType } from "../built-in";
import { contextOf } from "../context";
import { upgraded } from "../definition/older-syntax";
import { isApplicationScoped, isTerraform, type Stored } from "../definition/stored";
import type { PackageSet } from "../packages";
import type { Call } from "../packages/calls";
import { sampleProperties } from "../sample";
import { choicesIn, mayHaveChoices } from "../sample/choices";
import { replacementFor } from "../sample/replacement";
import { sampleVariables } from "../terraform/sample";
import {
  type ComponentInput,
  renderComponent,
  type RenderedComponent,
  type RenderedObject,
  stageNote,
  type Use,
} from "./component";
import { explain, type StageFinding } from "./findings";
import type { Owner } from "./metadata";
import { isBoundInPatch, isPatchHole } from "./patch-holes";
import type { Stage } from "./pipeline";
import { sampleContext, sampleOwner } from "./sample-context";
import { type StandIn, standInsFor } from "./stand-in";
import { runStep } from "./step";
import type { Evaluation } from "./template";

export interface RenderedAlone {
  readonly properties: JsonObject;
  readonly sampled: boolean;
  readonly objects: readonly RenderedObject[];
  /** For a trait: each object of the stand-in, before and after, without KubeVela's metadata. */
  readonly patched?: readonly { readonly key?: string; readonly before: Json; readonly after: Json }[];
  /** For a workflow step. */
  readonly calls?: readonly Call[];
  /** For a policy that transforms the Application. */
  readonly transform?: Json;
  readonly notes: readonly string[];
  /** How the definition's own template was evaluated. */
  readonly evaluation?: Evaluation;
  /** What `objects` were rendered from, and what they were after each stage. */
  readonly input?: ComponentInput;
  readonly stages?: RenderedComponent["stages"];
}

/** What stands in for the Application and the cluster. Each part has a sample. */
export interface Setting {
  readonly owner?: Owner;
  /** Merged over the sample's. */
  readonly context?: JsonObject;
  /** What calls give back. */
  readonly returns?: JsonObject;
  /** For a trait: the component, and the traits before it. */
  readonly workload?: Pick<ComponentInput, "uses" | "isStandIn">;
}

export async function renderAlone(
  evaluator: Evaluator,
  stored: Stored,
  given?: YamlNode,
): Promise<Outcome<RenderedAlone>> {
  const attempt = await attemptAlone(evaluator, stored, isObject(given?.value) ? given.value : undefined);
  const problems = attempt.findings.map((finding) => blame(finding, stored, given));
  return { value: attempt.result && { ...attempt.result, sampled: given === undefined }, problems };
}

export interface Attempt {
  readonly result?: Omit<RenderedAlone, "sampled">;
  readonly findings: readonly StageFinding[];
  readonly refused?: RenderedComponent["refused"];
}

export function attemptAlone(
  evaluator: Evaluator,
  stored: Stored,
  given: JsonObject | undefined,
  setting: Setting = {},
): Promise<Attempt> | Attempt {
  const { definition, template } = stored;
  if (isTerraform(stored))
    return renderObjects(evaluator, stored, given ?? sampleVariables(stored.resource), setting);
  if (template === undefined) return nothing(given, "It has no CUE template, so there is nothing to render.");
  if (definition.kind === "component" && definition.name === referenceType) {
    return nothing(given, "KubeVela hands this component objects that it copies from a cluster.");
  }
  if (definition.kind === "trait") return renderTrait(evaluator, stored, template, given, setting);
  if (definition.kind === "workflow-step" || isApplicationScoped(stored))
    return renderCalls(evaluator, stored, template, given, setting);
  return renderOwner(evaluator, stored, template, given, setting);
}

function nothing(properties: JsonObject | undefined, note: string): Attempt {
  return { result: { properties: properties ?? {}, objects: [], notes: [note] }, findings: [] };
}

function contextIn({ owner, context = {} }: Setting, stored: Stored): JsonObject {
  return mergedOver(sampleContext(stored, owner), context);
}

async function sampleFor(
  evaluator: Evaluator,
  template: Code,
  set: PackageSet,
  context: JsonObject,
): Promise<JsonObject> {
  const libraries = evaluator.librariesFor(template.text);
  const choices = mayHaveChoices(template.text) ? choicesIn(template.syntax) : [];
  return evaluator.run(sampleProperties, { template: template.text, set, libraries, context, choices });
}

/** A value that `parameter` takes at `path`, beside the other properties. */
export async function replacementAlone(
  evaluator: Evaluator,
  stored: Stored,
  properties: JsonObject,
  path: JsonPath,
  context: JsonObject,
): Promise<Json | undefined> {
  if (stored.template === undefined) return undefined;
  const set = packageSetOf(stored);
  const { text } = set === "workflow" ? stored.template : await upgraded(evaluator, stored.template);
  const subject = { template: text, set, libraries: evaluator.librariesFor(text), context };
  return evaluator.run(replacementFor, { subject, properties, path });
}

function packageSetOf(stored: Stored): PackageSet {
  if (stored.definition.kind === "workflow-step") return "workflow";
  return isApplicationScoped(stored) ? "application-policy" : "template";
}

/** A component, a workload or an ordinary policy. */
async function renderOwner(
  evaluator: Evaluator,
  stored: Stored,
  template: Code,
  given: JsonObject | undefined,
  setting: Setting,
): Promise<Attempt> {
  const { kind, name } = stored.definition;
  const properties =
    given ??
    (await sampleFor(evaluator, await upgraded(evaluator, template), "template", contextIn(setting, stored)));
  const attempt = withoutWorkload(await renderObjects(evaluator, stored, properties, setting));
  if (kind !== "policy" || !attempt.findings.some(({ code }) => code === "missing-output")) return attempt;
  if (internalPolicies.has(name))
    return nothing(properties, "KubeVela reads this policy's properties itself, and renders nothing.");
  // Such a definition can still serve to describe a policy's properties.
  const findings = attempt.findings.map((finding) => ({ ...finding, severity: "warning" as const }));
  return { ...nothing(properties, "It has no output, so an Application that uses it fails."), findings };
}

/** Only a trait is put on a workload, so any other template that reads one is at fault itself. */
function withoutWorkload(attempt: Attempt): Attempt {
  const findings = attempt.findings.map((each) =>
    each.cause === "workload" ? { ...each, cause: "template" as const } : each,
  );
  return { ...attempt, findings };
}

/** Renders the definition as the last stage, after the setting's workload if there is one. */
async function renderObjects(
  evaluator: Evaluator,
  stored: Stored,
  properties: JsonObject,
  setting: Setting,
): Promise<Attempt> {
  const { owner = sampleOwner, workload, returns } = setting;
  const own: Use = { stored, type: stored.definition.name, properties, returns };
  const input: ComponentInput = {
    owner,
    context: contextOf(contextIn(setting, stored)),
    uses: workload ? [...workload.uses, own] : [own],
    isStandIn: workload?.isStandIn ?? false,
  };
  const { objects, stages, findings, unknowns, refused } = await renderComponent(evaluator, input);
  if (objects === undefined) return { findings, refused };
  const [last, before] = stages.toReversed();
  const result = {
    properties,
    objects,
    evaluation: last?.evaluation,
    input,
    stages,
    notes: [...unknowns, ...stageNote(own)],
  };
  return { result: before && last ? { ...result, patched: pairsOf(before, last) } : result, findings };
}

function pairsOf(before: Stage, after: Stage): RenderedAlone["patched"] {
  return before.objects.map(({ key, json }, index) => ({
    key,
    before: parseJson(json),
    after: parseJson(after.objects[index]?.json ?? json),
  }));
}

async function renderTrait(
  evaluator: Evaluator,
  stored: Stored,
  template: Code,
  given: JsonObject | undefined,
  setting: Setting,
): Promise<Attempt> {
  if (setting.workload) return renderOnWorkload(evaluator, stored, given ?? {}, setting);
  const code = await upgraded(evaluator, template);
  const tryOn = async ({ use, workload }: StandIn): Promise<Attempt> => {
    const context = {
      ...contextIn(setting, stored),
      componentType: use.type,
      output: workload,
      parameter: use.properties ?? {},
    };
    const properties = given ?? (await sampleFor(evaluator, code, "template", context));
    return renderOnWorkload(evaluator, stored, properties, {
      ...setting,
      workload: { uses: [use], isStandIn: true },
    });
  };
  const [first, ...others] = standInsFor(stored, setting.owner ?? sampleOwner);
  const attempt = await tryOn(first);
  if (attempt.result || attempt.findings.some(({ cause }) => cause !== "workload")) return attempt;
  // A patch that conflicts with one kind would merely miss another, whose pods lie elsewhere.
  const conflicts = attempt.findings.some(({ code }) => code === "patch-conflict");
  for (const other of others.filter(({ workload }) => !conflicts || workload.kind === first.workload.kind)) {
    const next = await tryOn(other);
    if (next.result) return next;
  }
  return attempt;
}

/** A hole in the patch is the stand-in's lack if it is a bound. */
async function renderOnWorkload(
  evaluator: Evaluator,
  stored: Stored,
  properties: JsonObject,
  setting: Setting,
): Promise<Attempt> {
  const attempt = await renderObjects(evaluator, stored, properties, setting);
  if (!setting.workload?.isStandIn) return attempt;
  const findings = attempt.findings.map((each) =>
    isPatchHole(each) && isBoundInPatch(each, stored.definition)
      ? { ...each, cause: "workload" as const }
      : each,
  );
  return { ...attempt, findings };
}

/** A workflow step, or a policy that transforms the Application. */
async function renderCalls(
  evaluator: Evaluator,
  stored: Stored,
  written: Code,
  given: JsonObject | undefined,
  setting: Setting,
): Promise<Attempt> {
  const isStep = stored.definition.kind === "workflow-step";
  const code = isStep ? written : await upgraded(evaluator, written);
  const packages = packageSetOf(stored);
  const context = contextIn(setting, stored);
  const properties = given ?? (await sampleFor(evaluator, code, packages, context));
  const libraries = evaluator.librariesFor(code.text);
  const template = {
    text: code.text,
    packages,
    libraries,
    properties,
    deferred: [],
    returns: setting.returns,
  };
  const {
    calls,
    output = {},
    failures,
  } = await evaluator.run(runStep, { template, context: contextOf(context) });
  const findings = failures.flatMap((failure) => explain(failure, code, properties));
  if (findings.length > 0)
    return { findings: findings.map((finding) => ({ ...finding, stage: 0, severity: "error" })) };
  const evaluation: Evaluation = { input: template, context: contextOf(context), role: "other" };
  return {
    result: {
      properties,
      objects: [],
      evaluation,
      notes: [],
      ...(isStep ? { calls } : { transform: output }),
    },
    findings: [],
  };
}

/** Only a fault of the template itself is certain; the rest is owed to what it was given. */
function blame(
  { severity, cause, code, message, symptom, property, places }: StageFinding,
  { definition }: Stored,
  given: YamlNode | undefined,
): Problem {
  const [location = definition.location, ...others] = places;
  const linked = (list: typeof places, text: string): Problem["related"] =>
    list.slice(0, 3).map((each) => ({ location: each, message: text }));
  if (given && property) {
    return {
      ...problem(severity, code, locateValue(given, property), message),
      related: linked(places, "Declared here"),
    };
  }
  if (given || cause === "template" || severity !== "error") {
    return {
      ...problem(severity, code, location, message),
      symptom,
      related: linked(others, "Also involved"),
    };
  }
  const setting = cause === "workload" ? "On the stand-in workload" : "With sample properties";
  return problem(severity, "sample-failed", location, `${setting}: ${message}`);
}
