/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span of a file. */
export interface Location {
  readonly uri: string;
  readonly span: Span;
}

/** True at both edges too, where a cursor still touches the span. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

/** True for equal spans too. */
export function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function startOf(uri: string): Location {
  return { uri, span: { start: 0, end: 0 } };
}

/** Counted from 0. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}

export function startTogether(a: Location, b: Location): boolean {
  return a.uri === b.uri && a.span.start === b.span.start;
}
