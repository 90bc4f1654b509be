/** A definition's health, message and details, and the errors behind them. */
import type { JsonObject } from "../../base/json";
import type { Location, Span } from "../../base/span";
import type { Symptom } from "../../base/symptom";
import type { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { faultsOf, locationsOf } from "../../cue/engine/faults";
import { wantsMoreData } from "../../cue/engine/messages";
import { symptomOf } from "../../cue/engine/symptom";
import { describeFault } from "../../cue/engine/wording";
import { Shapes } from "../../cue/shapes/infer";
import { trailOf } from "../analysis/references";
import { upgraded } from "../definition/older-syntax";
import type { Stored } from "../definition/stored";
import { type StatusBlock, statusBlocks } from "../model";
import { type Absence, absenceIn, describeAbsence } from "../render/absent";
import { evaluateStatus, type Status, statusFile, type Swallowed } from "./evaluate";

export interface StatusFault {
  readonly block: StatusBlock;
  /** The one detail that it spoils. */
  readonly detail?: string;
  readonly location: Location;
  /** What went wrong, as in "customStatus fails: …". */
  readonly message: string;
  readonly symptom?: Symptom;
  /** What the controller reports instead. */
  readonly fallback: string;
  /** It is about a field that the objects lack, and so depends on how well we know them. */
  readonly readsAbsentField: boolean;
  /** That field may lie below a `spec`. */
  readonly readsSpec: boolean;
}

export interface StatusResult {
  readonly status: Status;
  readonly faults: readonly StatusFault[];
}

const fallbacks: Readonly<Record<StatusBlock, string>> = {
  details: "no details",
  healthPolicy: "unhealthy",
  customStatus: "an empty message",
};

export function hasStatusBlocks({ status }: Stored): boolean {
  return Object.keys(status).length > 0;
}

export async function statusOf(
  evaluator: Evaluator,
  stored: Pick<Stored, "status">,
  context: JsonObject,
  properties: JsonObject | undefined,
): Promise<StatusResult> {
  const codes: Stored["status"] = {};
  const blocks: Partial<Record<StatusBlock, string>> = {};
  for (const block of statusBlocks) {
    const code = stored.status[block];
    if (code?.text.trim()) blocks[block] = (codes[block] = await upgraded(evaluator, code)).text;
  }
  const { status, swallowed } = await evaluator.run(evaluateStatus, { blocks, context, properties });
  const faults = swallowed.flatMap((each) => {
    const code = codes[each.block];
    return code ? explain(each, code) : [];
  });
  return { status, faults };
}

function explain({ block, detail, errors }: Swallowed, code: Code): StatusFault[] {
  const fallback = detail === undefined ? fallbacks[block] : `_|_ for ${detail}`;
  return faultsOf(errors, statusFile).map((fault) => {
    const absent = absenceIn(fault, code);
    const firstWord = Buffer.byteLength(/^\s*/.exec(code.text)?.[0] ?? "");
    const location = absent?.place ?? locationsOf(fault, code)[0] ?? code.locate(firstWord);
    const reason = absent ? describeAbsence(fault, absent, code) : describeFault(fault);
    const lack = absent
      ? lackBehind(absent, code)
      : { readsAbsentField: fault.errors.some(({ message }) => wantsMoreData(message)), readsSpec: false };
    const symptom = absent?.symptom ?? symptomOf(fault);
    return {
      block,
      detail,
      location,
      message: `${block} fails: ${reason}`,
      symptom,
      fallback,
      ...lack,
    };
  });
}

function lackBehind(
  { node, key }: Absence,
  { text, syntax }: Code,
): Pick<StatusFault, "readsAbsentField" | "readsSpec"> {
  const shapes = new Shapes(text, syntax);
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const { root, steps = [] } = trailOf({ shapes, syntax, textOf, isStatus: true }, node.target) ?? {};
  if (root) {
    const readsAbsentField = root === "context" && /^outputs?$/.test(steps[0] ?? key);
    return { readsAbsentField, readsSpec: steps.includes("spec") };
  }
  // What cannot be followed may be any part of an object, unless the block spells out its fields.
  const isUnlisted = shapes.of(node.target).some(({ fields, open }) => !fields || open);
  return { readsAbsentField: isUnlisted, readsSpec: isUnlisted && key !== "status" };
}
