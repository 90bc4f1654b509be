/** A definition's health, message and details, and the errors behind them. */
import type { JsonObject } from "../../base/json";
import type { Location } from "../../base/span";
import type { Symptom } from "../../base/symptom";
import type { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { faultsOf, locationsOf } from "../../cue/engine/faults";
import { wantsMoreData } from "../../cue/engine/messages";
import { symptomOf } from "../../cue/engine/symptom";
import { describeFault } from "../../cue/engine/wording";
import { Shapes } from "../../cue/shapes/infer";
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
    const readsAbsentField = absent
      ? mayLieInObject(absent, code)
      : fault.errors.some(({ message }) => wantsMoreData(message));
    // An alias may stand for a `spec`.
    const readsSpec =
      absent !== undefined && absent.key !== "status" && /\.spec[.[]|^(?!context\b)/.test(absent.reference);
    const symptom = absent?.symptom ?? symptomOf(fault);
    return {
      block,
      detail,
      location,
      message: `${block} fails: ${reason}`,
      symptom,
      fallback,
      readsAbsentField,
      readsSpec,
    };
  });
}

/** A local name may stand for a part of an object, unless the block spells out its fields. */
function mayLieInObject({ node, reference }: Absence, code: Code): boolean {
  if (/^(parameter|context)\b/.test(reference)) return reference.startsWith("context.output");
  return new Shapes(code.text, code.syntax).of(node.target).some(({ fields, open }) => !fields || open);
}
