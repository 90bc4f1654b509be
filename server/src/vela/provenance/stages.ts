/** Explains the objects of a component after each of its traits. */
import { type JsonPath, parseJson, startsWith } from "../../base/json";
import { encloses, type Location, type Span } from "../../base/span";
import type { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { upgraded } from "../definition/older-syntax";
import type { Use } from "../render/component";
import type { Stage } from "../render/pipeline";
import type { Evaluation } from "../render/template";
import { distinctSources, type Explained, partAt, type Source, uniformly } from "./explained";
import { afterPatch, type Patch } from "./patch";
import { type Traced, traceTemplate } from "./trace";
import type { Root } from "./trace/trail";

/** By their keys in `outputs`. The workload has none. */
export type ExplainedObjects = readonly { readonly key?: string; readonly explained: Explained }[];

/** In the order of the last stage's objects. */
export async function explainStages(
  evaluator: Evaluator,
  uses: readonly Use[],
  stages: readonly Stage[],
): Promise<ExplainedObjects> {
  let objects: ExplainedObjects = [];
  for (const [stage, { evaluation, objects: results }] of stages.entries()) {
    const before = objects;
    const template = await explainTemplate(evaluator, uses[stage], stage, evaluation, before);
    objects = results.map(({ key, json }, index) => {
      const value = parseJson(json);
      const made =
        before[index]?.explained ?? template.object(key) ?? uniformly(value, [{ kind: "template", stage }]);
      const patch = stage > 0 ? template.patch(key) : undefined;
      return { key, explained: patch ? afterPatch(made, patch, value) : made };
    });
  }
  return objects;
}

export interface ExplainedTemplate {
  object(key: string | undefined): Explained | undefined;
  patch(key: string | undefined): Patch | undefined;
}

/** `before` has the objects that the template finds in its context. */
export async function explainTemplate(
  evaluator: Evaluator,
  use: Use | undefined,
  stage: number,
  evaluation: Evaluation | undefined,
  before: ExplainedObjects,
): Promise<ExplainedTemplate> {
  const code = use?.stored.template && (await upgraded(evaluator, use.stored.template));
  const traced = code && evaluation ? await traceTemplate(evaluator, code, evaluation) : {};
  const reader = code && new TrailReader(code, stage, before);
  const below = (whole: Traced | undefined, path: JsonPath, kind: LineKind): Patch | undefined => {
    const part = path.reduce((each, key) => each?.parts.get(key), whole);
    return part && reader?.read(part, kind);
  };
  return {
    object: (key) =>
      key === undefined ? below(traced.output, [], "template") : below(traced.outputs, [key], "template"),
    patch: (key) =>
      key === undefined
        ? below(traced.patch, [], "patch")
        : below(traced.patchOutputs, key.split("."), "patch"),
  };
}

type LineKind = "template" | "patch";

/** Turns the trails of one template into sources. */
class TrailReader {
  private readonly locations = new Map<Span, Location>();

  constructor(
    private readonly code: Code,
    private readonly stage: number,
    private readonly before: ExplainedObjects,
  ) {}

  read({ value, trail, weak, replaces, parts, rest }: Traced, kind: LineKind): Patch {
    const { stage } = this;
    const line = { kind, stage, location: trail.place && this.locate(trail.place) };
    const isElsewhere = (root: Root): boolean =>
      root.kind !== "literal" || !trail.place || !encloses(trail.place, root.span);
    const made = trail.roots.filter(isElsewhere).flatMap((root) => this.sourcesOf(root));
    const conditions = trail.deciders
      .flatMap((root) => this.sourcesOf(root))
      .filter((source) => source.kind === "property" && !made.some((each) => isInside(each, source)))
      .map((source) => ({ ...source, kind: "condition" as const }));
    const copied = trail.roots.flatMap((root) => this.earlier(root)?.code ?? []);
    return {
      value,
      weak,
      replaces,
      sources: distinctSources([line, ...made, ...conditions]),
      code: [...trail.spans.map((span) => this.locate(span)), ...copied],
      parts: new Map([...parts].map(([key, part]) => [key, this.read(part, kind)])),
      rest: rest && this.read(rest, kind),
    };
  }

  private sourcesOf(root: Root): readonly Source[] {
    const { stage } = this;
    switch (root.kind) {
      case "literal":
        return [{ kind: "template", stage, location: this.locate(root.span) }];
      case "default":
        return [{ kind: "default", stage, path: root.path, location: this.locate(root.span) }];
      case "property": {
        const { path, isKey, declared } = root;
        return [{ kind: "property", stage, path, isKey, declaration: declared && this.locate(declared) }];
      }
      case "context": {
        const [field, ...path] = root.path;
        const behind = field === "parameter" ? [{ kind: "property" as const, stage: 0, path }] : [];
        return [
          { kind: "context", stage, path: root.path, isKey: root.isKey },
          ...(root.isKey ? [] : (this.earlier(root)?.sources ?? behind)),
        ];
      }
    }
  }

  /** What a trait reads as `context.output` or `context.outputs`. */
  private earlier(root: Root): Explained | undefined {
    const [field, ...path] = root.kind === "context" ? root.path : [];
    if (field !== "output" && field !== "outputs") return undefined;
    const wanted = field === "output" ? undefined : (path.shift() ?? "");
    return partAt(this.before.findLast(({ key }) => key === wanted)?.explained, path);
  }

  private locate(span: Span): Location {
    const location = this.locations.get(span) ?? this.code.source.locate(span);
    this.locations.set(span, location);
    return location;
  }
}

/** Whether one property is the other, or a part of it. */
function isInside(part: Source, whole: Source): boolean {
  const { kind, stage, path = [] } = whole;
  return part.kind === kind && part.stage === stage && startsWith(part.path ?? [], path);
}
