/** What each status block gives in each state of the workload, in one line. */
import type { Span } from "../../base/span";
import { stateName } from "../../kubernetes/states";
import { withStored } from "../../vela/definition/stored";
import { type Definition, type StatusBlock, statusBlocks } from "../../vela/model";
import { statusField } from "../../vela/read/cue-form";
import { renderAlone } from "../../vela/render/alone";
import { type StateStatus, statusInStates, subjectAlone } from "../../vela/status/states";
import { entryAt } from "../../yaml/navigate";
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
  { evaluator }: Core,
  definition: Definition,
): Promise<StatusSummaries | undefined> {
  const { value } = await withStored(evaluator, definition, async (stored) => {
    const { value: rendered } = await renderAlone(evaluator, stored);
    return rendered ? statusInStates(evaluator, subjectAlone(stored, rendered)) : { problems: [] };
  });
  return value && Object.fromEntries(statusBlocks.map((block) => [block, summaryOf(block, value.states)]));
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
  // An editor would draw an icon for `$(name)`. A zero-width space keeps it text.
  return entries.join(" · ").replaceAll("$(", "$\u200b(");
}

function resultOf(block: StatusBlock, { healthy, message, details, errors }: StateStatus): string {
  const error = errors.find((each) => each.startsWith(`${block} `));
  if (error)
    return shortened(error.slice(block.length + 1).replace(/^fails: (.*)/s, "fails ($1)"), longestError);
  if (block === "healthPolicy") return healthy ? "healthy" : "unhealthy";
  if (block === "customStatus") return `"${shortened(message, longestResult)}"`;
  const pairs = Object.entries(details).map(([name, text]) => `${name}=${text}`);
  return shortened(pairs.join(" "), longestResult) || "none";
}
