/** A small Application that uses a definition. Each candidate is checked as the user's own file would be. */
import type { JsonObject } from "../../base/json";
import type { Problem } from "../../base/problem";
import { withStored } from "../../vela/definition/stored";
import type { Definition } from "../../vela/model";
import { readVelaFile } from "../../vela/read";
import { renderAlone } from "../../vela/render/alone";
import { writeYaml } from "../../yaml/write";
import type { Core } from "../core";
import { diagnoseFile } from "../diagnostics";

export interface Example {
  readonly text: string;
  /** The errors and warnings that `check` has for it, if no candidate was without. */
  readonly faults: readonly Problem[];
}

const name = "example";
const usualHost = "webservice";
const maxHosts = 12;

export async function exampleOf(core: Core, definition: Definition): Promise<Example> {
  const entry = await entryFor(core, definition);
  const { kind, location } = definition;
  if (kind === "component" || kind === "workload")
    return checked(core, definition, { components: [{ name, ...entry }] });

  const named = { name: definition.name, ...entry };
  const applying = { name: "apply", type: "apply-component", properties: { component: name } };
  const around = (component: JsonObject, earlier: JsonObject[] = []): JsonObject => ({
    components: [{ name, ...component, ...(kind === "trait" && { traits: [entry] }) }],
    ...(kind === "policy" && { policies: [named] }),
    ...(kind === "workflow-step" && { workflow: { steps: [...earlier, named] } }),
  });
  const hosts = core.environment
    .list("component", location.uri)
    .toSorted((a, b) => Number(b.name === usualHost) - Number(a.name === usualHost));

  const tried: Example[] = [];
  // Only a trait depends on its component.
  for (const host of hosts.slice(0, kind === "trait" ? maxHosts : 2)) {
    const component = await entryFor(core, host);
    const alone = await checked(core, definition, around(component));
    const isIdle = kind === "workflow-step" && alone.faults.some(({ code }) => code === "unused-component");
    const example = isIdle ? await checked(core, definition, around(component, [applying])) : alone;
    if (example.faults.length === 0) return example;
    tried.push(example);
  }
  if (kind !== "trait" && tried[0]) return tried[0];
  const builtIn = await checked(
    core,
    definition,
    around({ type: usualHost, properties: { image: "nginx" } }),
  );
  return tried.reduce((best, each) => (weight(each) < weight(best) ? each : best), builtIn);
}

function weight({ faults }: Example): number {
  return faults.reduce((sum, { severity }) => sum + (severity === "error" ? 100 : 1), 0);
}

async function entryFor({ evaluator }: Core, definition: Definition): Promise<JsonObject> {
  const { value } = await withStored(evaluator, definition, (stored) => renderAlone(evaluator, stored));
  const properties = value?.properties ?? {};
  // KubeVela refuses a policy without properties.
  const isWritten = Object.keys(properties).length > 0 || definition.kind === "policy";
  return { type: definition.name, ...(isWritten && { properties }) };
}

async function checked(core: Core, { location }: Definition, spec: JsonObject): Promise<Example> {
  const text = writeYaml({
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    metadata: { name },
    spec,
  });
  const problems = await diagnoseFile(core, readVelaFile(`${location.uri}.example.yaml`, text, "yaml"));
  return { text, faults: problems.filter(({ severity }) => severity === "error" || severity === "warning") };
}
