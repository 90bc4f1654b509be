/** Finds the branches that many evaluations take between them. Only those not yet taken are watched, which is far quicker. */
import type { JsonObject } from "../../base/json";
import { encloses, type Location } from "../../base/span";
import type { Code } from "../../cue/engine/code";
import type { HiddenField } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { type Definition, statusBlocks } from "../model";
import type { Evaluation } from "../render/template";
import { asWritten } from ".";
import { coverageOf, type Decision } from "./coverage";
import { instrument, type Instrumented } from "./instrument";
import { readStatus, readTemplate } from "./jobs";
import { type Branch, observationsOf } from "./readings";

export class Reach {
  readonly all: readonly Decision[];
  private readonly codes = new Map<Decision["block"], Code>();
  /** By where each starts. */
  private readonly outcomes = new Map<number, Branch["outcome"]>();

  constructor(
    private readonly evaluator: Evaluator,
    definition: Definition,
  ) {
    this.all = coverageOf(definition, []);
    for (const block of ["template", ...statusBlocks] as const) {
      const source = block === "template" ? definition.template : definition.status[block];
      if (source?.text.trim()) this.codes.set(block, asWritten(source));
    }
  }

  get missed(): Decision[] {
    return this.all.filter(({ location }) => !this.isTaken(location));
  }

  isTaken({ span }: Location): boolean {
    return this.outcomes.get(span.start) === "taken";
  }

  /** Whether its clauses were ever seen to come out false, as opposed to staying open. */
  wasSkipped({ span }: Location): boolean {
    return this.outcomes.get(span.start) === "skipped";
  }

  /** An error leaves nothing to watch, but shows that the bodies around it were entered. */
  noteErrorAt({ span }: Location): void {
    for (const { location, body } of this.all)
      if (encloses(body.span, span)) this.outcomes.set(location.span.start, "taken");
  }

  async watchTemplate(evaluation: Evaluation): Promise<void> {
    if (!this.missed.some(({ block }) => block === "template")) return;
    const probed = this.probed("template");
    if (probed === undefined) return;
    const input = { ...evaluation.input, text: probed.text };
    this.note(probed, await this.evaluator.run(readTemplate, { ...evaluation, input }));
  }

  async watchStatus(context: JsonObject, properties: JsonObject): Promise<void> {
    const last = statusBlocks.findLastIndex((each) => this.missed.some(({ block }) => block === each));
    // A block sees the results of those before it.
    const probed = statusBlocks.slice(0, last + 1).flatMap((block) => {
      const each = this.probed(block);
      return each ? [{ ...each, block }] : [];
    });
    if (probed.length === 0) return;
    const blocks = Object.fromEntries(probed.map(({ block, text }) => [block, text]));
    const { records } = await this.evaluator.run(readStatus, { blocks, context, properties });
    for (const each of probed) this.note(each, records[each.block] ?? []);
  }

  private probed(block: Decision["block"]): (Instrumented & { code: Code }) | undefined {
    const code = this.codes.get(block);
    if (code === undefined || code.syntax.errors.length > 0) return undefined;
    return {
      code,
      ...instrument(code.text, code.syntax, undefined, (node) => !this.isTaken(code.source.locate(node))),
    };
  }

  private note({ code, probes }: Instrumented & { code: Code }, fields: readonly HiddenField[]): void {
    for (const { location, outcome } of observationsOf(code, probes, fields).branches)
      if (outcome !== "unknown" && !this.isTaken(location)) this.outcomes.set(location.span.start, outcome);
  }
}
