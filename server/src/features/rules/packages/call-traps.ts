/** Actions that accept a call, and then do something other than what it says. */
import type { Unit } from "../../../vela/analysis/unit";
import type { CodeFix, Finding } from "../rule";
import { type ActionCall, builtInAction, givenFor, named } from "./action-call";

/** By import path and action: the input, and what to do instead. */
const ignoredInputs = new Map([
  ["vela/kube #Apply", ["patch", "Use #Patch."]],
  ["vela/oam #LoadPolicies", ["app", "It always loads this Application's."]],
  ["vela/oam #ApplyComponent", ["waitHealthy", "Its handler looks for it beside $params."]],
]);

export function trapsIn(call: ActionCall, unit: Unit): Finding[] {
  if (unit.place !== "workflow-step" || builtInAction(call, unit) === undefined) return [];
  const title = unit.textOf(call.node);
  const params = givenFor(call.given, "$params");
  const warning = { span: call.node, severity: "warning" } as const;

  const method =
    call.path === "vela/http" ? /^#HTTP(Post|Put|Delete)$/.exec(call.name)?.[1]?.toUpperCase() : undefined;
  if (method && params.isComplete && named(params, "method").length === 0) {
    const message = `${title} sends a GET, because it sets its method beside $params. Set $params.method to "${method}".`;
    return [{ ...warning, message, fixes: [settingMethod(call, method, unit)] }];
  }
  if (call.path === "vela/query" && call.name === "#GetApplicationTree")
    return [
      {
        ...warning,
        message: `${title} declares no $params, but its handler reads them. Use the one in vela/ql.`,
      },
    ];

  const [input, advice] = ignoredInputs.get(`${call.path} ${call.name}`) ?? [];
  // What is ignored but true anyway, or also stands where it counts, does no harm.
  const isHeeded = input === "waitHealthy" && named(call.given, input).length > 0;
  const fields =
    input && !isHeeded ? named(params, input).filter(({ value }) => unit.textOf(value) !== "true") : [];
  return fields.map(({ label }) => ({
    ...warning,
    span: label,
    message: `${title} ignores $params.${input}. ${advice}`,
  }));
}

/** On a line of its own where `$params` has lines, and else in a struct of its own. */
function settingMethod({ node, given }: ActionCall, method: string, unit: Unit): CodeFix {
  const [params, ...repeats] = named(given, "$params");
  const inside = params?.value.kind === "struct" && repeats.length === 0 ? params.value.inside : undefined;
  const newLine = inside && /^\r?(\n[ \t]*)/.exec(unit.textOf(inside))?.[1];
  const [at, text] = newLine
    ? [inside.start, `${newLine}method: "${method}"`]
    : [node.end, ` & {$params: method: "${method}"}`];
  return { title: `Set the method to ${method}`, edits: [{ span: { start: at, end: at }, text }] };
}
