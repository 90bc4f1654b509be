import type { Problem } from "../base/problem";
import { Code } from "../cue/engine/code";
import { guarded } from "../cue/engine/evaluator";
import { syntaxErrors } from "../cue/engine/syntax-errors";
import type { VelaFile } from "../vela/model";
import { type Core, itemsOf } from "./core";

/** The problems that belong to no definition or Application, perhaps because they keep one from being recognised. */
export async function looseProblems({ evaluator }: Core, file: VelaFile): Promise<Problem[]> {
  const items = itemsOf(file);
  if (file.language === "yaml") {
    const owned = new Set(items.flatMap(({ form }) => (form.language === "yaml" ? form.problems : [])));
    return file.problems.filter((each) => !owned.has(each));
  }
  if (items.length > 0) return [];
  const start = file.source.locate({ start: 0, end: 0 });
  const { problems } = await guarded(start, async () => ({
    problems: await syntaxErrors(evaluator, Code.of(file.source)),
  }));
  return [...(problems.length > 0 ? problems : file.problems)];
}
