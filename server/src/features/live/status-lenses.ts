/** What each status block gives in each state of the workload, in one line. */
import type { Span } from "../../base/span";
import { stateName } from "../../kubernetes/states";
import { withStored } from "../../vela/definition/stored";
import { type Definition, type StatusBlock, statusBlocks } from "../../vela/model";
import { statusField } from "../../vela/read/cue-form";
import { type StateStatus, statusInStates } from "../../vela/status/states";
import { entryAt } from "../../yaml/navigate";
import type { ChosenCase } from "../cases/chosen";
import { type Scene, sceneOf } from "../cases/scene";
import type { Core } from "../core";
import { shortened } from "./shorten";

export type StatusSummaries = Partial<Record<StatusBlock, string>>;

const longestResult = 32;
const longestError = 70;

/** The label of each block. This needs no evaluation, so it is right even in a broken file. */
export function statusLabels({ form, status }: Definition): { block: StatusBlock; span: Span }[] {
  return statusBlocks.flatMap((block) => {
    const span =
      form.language === "cue"
        ? statusField(form, block)?.label
        : entryAt(form.node, "spec", "status", block)?.keyLocation.span;
    return span && status[block] ? [{ block, span: { start: span.start, end: span.end } }] : [];
  });
}

/** There are none while the definition gives no preview. */
export async function summariseStatus(
  core: Core,
  definition: Definition,
  chosen?: ChosenCase,
): Promise<StatusSummaries | undefined> {
  const { value } = await withStored(core.evaluator, definition, async (stored) => {
    const { value: scene } = await sceneOf(core, stored, chosen);
    const summary = scene && (await summariser(core, scene));
    const entries = summary && statusBlocks.map((block) => [block, withoutIcons(summary(block))] as const);
    return { value: entries && Object.fromEntries(entries), problems: [] };
  });
  return value;
}

/** A case that has a state of its own gives the result in that one. */
async function summariser(
  { evaluator, environment }: Core,
  { subject, own }: Scene,
): Promise<((block: StatusBlock) => string) | undefined> {
  if (own) {
    const result = { ...own.status, errors: own.faults.map(({ message }) => message) };
    return (block) => `this case: ${resultOf(block, result)}`;
  }
  const { value } = await statusInStates(evaluator, subject, environment.kinds);
  return value && ((block) => summaryOf(block, value.states));
}

/** An editor would draw an icon for `$(name)`. A zero-width space keeps it text. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** States with the same result share an entry. The ready state leads, since the hints below show that one. */
function summaryOf(block: StatusBlock, states: readonly StateStatus[]): string {
  const groups = new Map<string, string[]>();
  const isReady = ({ state }: StateStatus): number => Number(state === "ready");
  for (const each of states.toSorted((a, b) => isReady(b) - isReady(a))) {
    const result = resultOf(block, each);
    groups.set(result, [...(groups.get(result) ?? []), stateName(each.state)]);
  }
  const entries = [...groups].map(([result, names], index) => {
    const isRest = groups.size === 2 && index === 1 && names.length > 2;
    return `${groups.size === 1 ? "always" : isRest ? "otherwise" : names.join(", ")}: ${result}`;
  });
  return entries.join(" · ");
}

function resultOf(
  block: StatusBlock,
  { healthy, message, details, errors }: Omit<StateStatus, "state">,
): string {
  const error = errors.find((each) => each.startsWith(`${block} `));
  if (error)
    return shortened(error.slice(block.length + 1).replace(/^fails: (.*)/s, "fails ($1)"), longestError);
  if (block === "healthPolicy") return healthy ? "healthy" : "unhealthy";
  if (block === "customStatus") return `"${shortened(message, longestResult)}"`;
  const pairs = Object.entries(details).map(([name, text]) => `${name}=${text}`);
  return shortened(pairs.join(" "), longestResult) || "none";
}
