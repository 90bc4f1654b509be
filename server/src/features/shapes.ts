/** Questions that several features ask of a shape. */
import { union } from "../cue/shapes/combine";
import type { Member, Shape } from "../cue/shapes/shape";

/** Whether some alternative lists the field. Unlike `memberOf`, this counts no pattern that admits it. */
export function listsField(shape: Shape, name: string): boolean {
  return shape.some(({ fields }) => fields?.has(name));
}

/** Whether some alternative may have fields that it does not list. */
export function takesUnlistedFields(shape: Shape): boolean {
  return shape.some(({ kind, open, patterns }) => kind === "any" || open || patterns?.length);
}

/** What its patterns, such as `[string]: int`, allow. There is none without a pattern. */
export function mapValuesOf(shape: Shape): Shape | undefined {
  const patterns = shape.flatMap((variant) => variant.patterns ?? []);
  return patterns.length > 0 ? union(patterns.map((pattern) => pattern.value())) : undefined;
}

/** The condition of each declaration, as in `a && b`, without repeats. It is empty for one that has none. */
export function conditionTexts({ declarations }: Member): string[] {
  return [...new Set(declarations.map(({ conditions }) => conditions.map(({ text }) => text).join(" && ")))];
}
