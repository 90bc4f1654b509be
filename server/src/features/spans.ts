/** How two places lie to each other. */
import type { Location, Span } from "../base/span";

/** A span also encloses itself. */
export function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function startTogether(a: Location, b: Location): boolean {
  return a.uri === b.uri && a.span.start === b.span.start;
}
