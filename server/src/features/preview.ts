/** The text of the editor's previews, which outlives a broken file. */
import { distinct, type Outcome, type Problem } from "../base/problem";
import { guarded } from "../cue/engine/evaluator";
import type { Preview, PreviewPart, PreviewView } from "../protocol";
import type { Definition, VelaFile } from "../vela/model";
import { caseFor, type ChosenCase, isGone } from "./cases/chosen";
import { caseHeading, caseText } from "./cases/preview";
import type { Core, Item } from "./core";
import { looseProblems } from "./loose-problems";
import { type LiveInput, liveStatus } from "./live-status";
import { itemsOfPart, renderPart } from "./preview-part";
import { render } from "./render";
import { schema } from "./schema";
import { status } from "./status";
import { type Answer, comment, documents, notes } from "./text";

const views = { output: render, schema, status };

export function isPreviewView(view: string): view is PreviewView {
  return Object.hasOwn(views, view);
}

function answer(
  core: Core,
  item: Item,
  view: PreviewView,
  part: PreviewPart,
  chosen?: ChosenCase,
): Promise<Outcome<Pick<Answer, "text" | "partial">>> {
  if (chosen && view !== "schema") return caseText(core, chosen, view);
  return view === "output" && item.type === "application"
    ? renderPart(core, item, part)
    : views[view](core, item);
}

/** The live result comes first, and stands even if the template cannot be rendered with samples. */
async function statusWithLive(
  core: Core,
  definition: Definition,
  live: LiveInput,
  chosen?: ChosenCase,
): Promise<Outcome<Pick<Answer, "text" | "partial">>> {
  const now = await liveStatus(core, definition, live);
  const samples = await answer(core, definition, "status", {}, chosen);
  if (now.value === undefined) return samples;
  const text = documents([now.value, samples.value?.text ?? comment("The sample states cannot be shown.")]);
  return { value: { text }, problems: [...now.problems, ...samples.problems] };
}

export class Previews {
  /** By file, and then by view and part. */
  private readonly lastGood = new Map<string, Record<string, string>>();

  /** `describe` says a problem in one line, with its place. */
  constructor(private readonly describe: (problem: Problem) => string) {}

  /** `live` is an input for the status of one of the file's definitions, and `chosen` one in place of its sample. */
  async show(
    core: Core,
    file: VelaFile,
    view: PreviewView,
    part: PreviewPart = {},
    live?: LiveInput,
    chosen?: ChosenCase,
  ): Promise<Preview> {
    if (chosen === undefined || view === "schema") return this.body(core, file, view, part, live);
    const { text, stale } = await this.body(core, file, view, part, live, chosen);
    return { text: (await caseHeading(core, chosen)) + text, stale };
  }

  private async body(
    core: Core,
    file: VelaFile,
    view: PreviewView,
    part: PreviewPart,
    live?: LiveInput,
    chosen?: ChosenCase,
  ): Promise<Preview> {
    const { uri } = file.source;
    const key = JSON.stringify([
      view,
      part.application,
      part.placement,
      part.stage?.component,
      part.stage?.traits,
      (view === "status" && live?.origin) || null,
      chosen && !isGone(chosen) ? chosen.choice : null,
    ]);
    const items = itemsOfPart(file, part);
    const outcomes = [];
    for (const item of items) {
      const isLive =
        view === "status" &&
        item.type === "definition" &&
        item.kind === live?.kind &&
        item.name === live.name;
      const input = item.type === "definition" ? caseFor(item, chosen) : undefined;
      outcomes.push(
        await guarded(item.location, () =>
          isLive ? statusWithLive(core, item, live, input) : answer(core, item, view, part, input),
        ),
      );
    }
    const problems = distinct([
      ...(await looseProblems(core, file)),
      ...outcomes.flatMap((each) => each.problems),
    ]);
    const text = documents(outcomes.flatMap(({ value }) => value?.text || []));
    const errors = problems.filter(({ severity }) => severity === "error");
    const isWhole = items.length > 0 && outcomes.every(({ value }) => value && !value.partial);

    if (isWhole && !errors.some(({ code }) => code === "syntax-error")) {
      // A half-typed word often still gives a schema, with a warning that is not worth keeping.
      const isFlawed = problems.some(({ code }) => code === "schema-unavailable");
      const known = this.lastGood.get(uri);
      if (!isFlawed || known?.[key] === undefined) this.lastGood.set(uri, { ...known, [key]: text });
      return { text: this.listed(errors, "KubeVela would refuse this:") + text, stale: false };
    }
    const last = this.lastGood.get(uri)?.[key];
    if (items.length === 0 && errors.length === 0 && part.application !== undefined)
      return { text: notes(`This file has no Application ${part.application}.`), stale: false };
    const reasons = errors.length > 0 ? errors : problems.filter(({ severity }) => severity === "info");
    if (last !== undefined) {
      return {
        text:
          comment("STALE: this is the last good result.") +
          (this.listed(reasons, "Now:") || comment("")) +
          last,
        stale: true,
      };
    }
    if (items.length === 0 && errors.length === 0)
      return { text: comment("This file has no KubeVela definition or Application."), stale: false };
    return {
      text: this.listed(reasons, text ? "Not all can be shown:" : "Nothing can be shown yet:") + text,
      stale: false,
    };
  }

  forget(uri: string): void {
    this.lastGood.delete(uri);
  }

  private listed(problems: readonly Problem[], title: string): string {
    if (problems.length === 0) return "";
    const more = problems.length > 3 ? [`  and ${problems.length - 3} more`] : [];
    return notes(title, ...problems.slice(0, 3).map((each) => `  ${this.describe(each)}`), ...more, "");
  }
}
