/** Syntax errors that come from writing CUE as YAML or another language is written. */
import type { Span } from "../../base/span";
import type { ParseError } from "./ast";
import { scan } from "./scanner";

/** What to write in place of a fault. */
export interface Mend {
  readonly title: string;
  readonly text: string;
}

export interface Advice extends ParseError {
  readonly mend?: Mend;
}

interface Habit {
  /** For a line without its comment, and with `"` for each character of a string. */
  readonly pattern: RegExp;
  /** How many further characters of the line may have the error. */
  readonly reach?: number;
  advise(written: string): Omit<Advice, keyof Span>;
}

const comments = "A comment in CUE starts with //, and ends with its line.";

const habits: readonly Habit[] = [
  {
    pattern: /(?<![^\s,{}[\]])#+(?!\S)/g,
    reach: Infinity,
    advise: () => ({ message: comments, mend: { title: "Start the comment with //", text: "//" } }),
  },
  { pattern: /\/\*/g, reach: Infinity, advise: () => ({ message: comments }) },
  {
    pattern: /(?<![^\s{,])[\w$]+(?:[-./][\w$]+)+(?=[?!]?:)/g,
    reach: "?:".length,
    advise: (label) => ({ message: `The label ${label} needs quotes.`, mend: quoting(label) }),
  },
  {
    pattern: /(?<=[:,] |\[)[\d/][\w./%-]*(?= *(?:[,}\]]|$))/g,
    advise: (value) => ({
      message: `${value} is no number. As text, it needs quotes.`,
      mend: quoting(value),
    }),
  },
  {
    pattern: /(?<![^\s}])else(?= *(?:\{|if\b))/g,
    reach: Infinity,
    advise: () => ({ message: "CUE has no else. Write another if, with the opposite condition." }),
  },
  {
    pattern: /(?<= )\?(?= .*:)/g,
    reach: Infinity,
    advise: () => ({ message: "CUE has no a ? b : c. Write two ifs, or [if a {b}, c][0]." }),
  },
  {
    pattern: /import +(?:\w+ +)?"+(?= *$)/g,
    advise: () => ({ message: "An import belongs at the top, before any field." }),
  },
];

export function quoting(text: string): Mend {
  return { title: `Put ${text} in quotes`, text: `"${text}"` };
}

/** The habit behind an error, or else the error. */
export function withAdvice(text: string, error: ParseError): Advice {
  // What starts a line and cannot be read is reported at the end of the line before.
  const at = /^\s*\/\*/.test(text.slice(error.end)) ? text.indexOf("/*", error.end) : error.start;
  const from = text.slice(0, at).lastIndexOf("\n") + 1;
  const line = bareLine(text.slice(from));
  for (const { pattern, reach = 0, advise } of habits)
    for (const { 0: written, index } of line.matchAll(pattern)) {
      const [start, end] = [from + index, from + index + written.length];
      if (start <= at && at < end + reach) return { start, end, ...advise(written) };
    }
  return error;
}

/** Longer lines are not written by hand. */
const firstLine = /^.{0,500}/;

function bareLine(text: string): string {
  const [line = ""] = firstLine.exec(text) ?? [];
  const { tokens, comments, errors } = scan(line);
  const isClosed = ({ start }: Span): boolean => !errors.some((error) => error.start === start);
  return tokens
    .filter(({ kind }) => kind.startsWith("string"))
    .reduce(
      (bare, token) =>
        bare.slice(0, token.start) +
        (isClosed(token) ? '"' : "'").repeat(token.text.length) +
        bare.slice(token.end),
      line.slice(0, comments[0]?.start),
    );
}
