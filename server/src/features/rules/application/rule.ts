import type { Fix, Problem, RelatedLocation, Severity } from "../../../base/problem";
import { encloses, type Location } from "../../../base/span";
import { requoted } from "../../../yaml/write";
import type { Explanation } from "../rule";
import type { Subject } from "./subject";

/** A diagnostic on an Application, Policy or Workflow that needs no evaluating. */
export interface ApplicationRule extends Explanation {
  check(subject: Subject): Iterable<Remark>;
}

/** One whose code is explained elsewhere, because the engine reports it too. */
export type Check = Pick<ApplicationRule, "code" | "severity" | "check">;

export interface Remark {
  readonly location: Location;
  readonly message: string;
  /** Where this case departs from the rule's own. */
  readonly severity?: Severity;
  readonly fixes?: readonly Fix[];
  readonly related?: readonly RelatedLocation[];
  /** Whether a problem of the engine only follows from this fault. It is then merged into it. */
  readonly causes?: (other: Problem) => boolean;
  /** Takes the place of a message that is untrue once such a problem is an error. */
  readonly messageIfRefused?: string;
}

/** Writes `name` in place of a key or a scalar. What was quoted stays so, since the file may be JSON. */
export function rewriting(
  { source }: Subject,
  { span }: Location,
  name: string,
  title = `Change to ${name}`,
): Fix[] {
  return [{ title, edits: [{ span, text: requoted(name, source.text.slice(span.start, span.end)) }] }];
}

export function sourceAt({ source }: Subject, { span }: Location): string {
  return source.text.slice(span.start, span.end);
}

export function contains(outer: Location, inner: Location): boolean {
  return outer.uri === inner.uri && encloses(outer.span, inner.span);
}
