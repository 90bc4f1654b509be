/** What the editor draws into the source from the preview. It outlives a broken file, as the preview does. */
import type { Span } from "../../base/span";
import { storeDefinition } from "../../vela/definition/stored";
import type { VelaFile } from "../../vela/model";
import { caseFor, type ChosenCase } from "../cases/chosen";
import type { Core } from "../core";
import { annotate, type Annotations } from "./annotations";
import { carriedOver } from "./carry-over";
import { statusLabels, type StatusSummaries, summariseStatus } from "./status-lenses";

export interface Lens {
  readonly span: Span;
  readonly title: string;
}

export class LiveSource {
  private readonly lastAnnotations = new Map<string, { text: string; annotations: Annotations }>();
  private readonly lastSummaries = new Map<string, readonly (StatusSummaries | undefined)[]>();

  /** Through a syntax error the last ones stay, so that the text does not jump at each key. */
  async annotations(
    core: Core,
    { source: { uri, text }, definitions }: VelaFile,
    chosen?: ChosenCase,
  ): Promise<Annotations> {
    const parts: Annotations[] = [];
    let isBroken = false;
    for (const definition of definitions) {
      isBroken ||= (await storeDefinition(core.evaluator, definition)).value === undefined;
      const part = await annotate(core, definition, caseFor(definition, chosen));
      if (part) parts.push(part);
    }
    const fresh = {
      hints: parts.flatMap(({ hints }) => hints),
      skipped: parts.flatMap(({ skipped }) => skipped),
    };
    const last = isBroken ? this.lastAnnotations.get(uri) : undefined;
    const annotations =
      last === undefined
        ? fresh
        : last.text === text
          ? last.annotations
          : carriedOver(last.annotations, last.text, text);
    this.lastAnnotations.set(uri, { text, annotations });
    return annotations;
  }

  /** Each block always has one, because a lens that came and went would move the lines below it. */
  async lenses(core: Core, { source: { uri }, definitions }: VelaFile, chosen?: ChosenCase): Promise<Lens[]> {
    const known = this.lastSummaries.get(uri);
    const last = known?.length === definitions.length ? [...known] : definitions.map(() => undefined);
    const lenses: Lens[] = [];
    for (const [index, definition] of definitions.entries()) {
      const labels = statusLabels(definition);
      const fresh =
        labels.length > 0 ? await summariseStatus(core, definition, caseFor(definition, chosen)) : undefined;
      for (const { block, span } of labels) {
        const stale = last[index]?.[block];
        lenses.push({ span, title: fresh?.[block] ?? (stale ? `(stale) ${stale}` : "No result yet") });
      }
      last[index] = fresh ?? last[index];
    }
    this.lastSummaries.set(uri, last);
    return lenses;
  }

  forget(uri: string): void {
    this.lastAnnotations.delete(uri);
    this.lastSummaries.delete(uri);
  }
}
