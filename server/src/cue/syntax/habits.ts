/** Syntax errors that come from writing CUE as YAML or another language is written. */
import type { MappedText } from "../../base/mapped-text";
import type { Fix } from "../../base/problem";
import type { Span } from "../../base/span";
import type { Node, ParseError, SourceFile } from "./ast";
import { scan } from "./scanner";
import { pathTo } from "./tree";

/** What to write in place of a fault. */
export interface Mend {
  readonly title: string;
  readonly text: string;
}

interface Words {
  readonly message: string;
  readonly mends?: readonly Mend[];
}

interface Habit {
  /** For a line without its comment, and with `"` for each character of a string. */
  readonly pattern: RegExp;
  /** How many further characters of the line may have the error. */
  readonly reach?: number;
  readonly advise: (written: string) => Words;
}

const comments = "A comment in CUE starts with //, and ends with its line.";
const lists = 'A list in CUE stands in brackets, as in ["sh", "-c"] or [{name: "a"}].';
const templates = 'CUE has no {{ }}. Write parameter.name, or in a string "\\(parameter.name)".';

const operators: Readonly<Record<string, string>> = { and: "&&", or: "||", not: "!", "=": "==" };

const habits: readonly Habit[] = [
  {
    pattern: /(?<![^\s,{}[\]])#+(?!\S)/g,
    reach: Infinity,
    advise: () => ({ message: comments, mends: [{ title: "Start the comment with //", text: "//" }] }),
  },
  { pattern: /\/\*/g, reach: Infinity, advise: () => ({ message: comments }) },
  {
    pattern: /(?<=^\s*|[{,:]\s*)[\w$]+(?:[-./][\w$]+)+(?=[?!]?:)/g,
    reach: "?:".length,
    advise: onLabel,
  },
  {
    pattern: /(?<=[:,] |\[)(?:\d[\d.]*[a-z%]|\d+\.\d+\.|\/\w)[\w./%-]*(?= *(?:[,}\]]|$))/gi,
    advise: (value) => ({
      message: `${value} is no number. As text, it needs quotes.`,
      mends: [quoting(value)],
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
    pattern: /(?<=^\s*if (?:.* )?)(?:and|or|not|=)(?= )/g,
    reach: 2,
    advise: (word) => respelling(operators[word] ?? word),
  },
  {
    pattern: /(?<=^\s*)-(?= [\w"]+:)/g,
    reach: Infinity,
    advise: () => ({ message: lists }),
  },
  {
    pattern: /\{\{-? *(?:\.\w|(?:if|range|with|include|toYaml) [."$])/g,
    reach: Infinity,
    advise: () => ({ message: templates }),
  },
  {
    pattern: /\[\](?:string|int|bool)\b/g,
    advise: (type) => respelling(`[...${type.slice(2)}]`),
  },
  {
    pattern: /(?<=\| )default(?= \S)/g,
    reach: 2,
    advise: () => ({ message: 'In CUE a star marks the value to prefer: *parameter.tag | "latest".' }),
  },
  {
    pattern: /import +(?:\w+ +)?"+(?= *$)/g,
    advise: () => ({ message: "An import belongs at the top, before any field." }),
  },
];

function respelling(text: string): Words {
  return { message: `In CUE, write ${text} for this.`, mends: [changing(text)] };
}

const fileName = /^\w+\.(conf|cfg|ini|toml|ya?ml|json|xml|txt|html|sh|crt|pem)$/;

function onLabel(label: string): Words {
  if (/[-/]/.test(label) || fileName.test(label))
    return { message: `The label ${label} needs quotes.`, mends: [quoting(label)] };
  const nested = label.replaceAll(".", ": ");
  return {
    message: `Write ${nested}: for nested fields. As one label, ${label} needs quotes.`,
    mends: [changing(nested), quoting(label)],
  };
}

export function changing(text: string): Mend {
  return { title: `Change to ${text}`, text };
}

export function quoting(text: string): Mend {
  return { title: `Put ${text} in quotes`, text: `"${text}"` };
}

export function fixesOf(mends: readonly Mend[], span: Span, code: MappedText): Fix[] {
  return mends.flatMap(({ title, text }) => {
    const edit = code.editInFile({ span, text });
    return edit ? { title, edits: [edit] } : [];
  });
}

/** The habit behind an error, or else the error. */
export function withAdvice(text: string, file: SourceFile, error: ParseError): Span & Words {
  // What starts a line and cannot be read is reported at the end of the line before.
  const at = /^\s*\/\*/.test(text.slice(error.end)) ? text.indexOf("/*", error.end) : error.start;
  const from = text.slice(0, at).lastIndexOf("\n") + 1;
  const isInText = ({ kind, start, end }: Node): boolean =>
    (kind === "string" || kind === "interpolation") && start < from && from < end;
  if (pathTo(file, from).some(isInText)) return error;
  const line = bareLine(text.slice(from));
  for (const { pattern, reach = 0, advise } of habits)
    for (const { 0: written, index } of line.matchAll(pattern)) {
      const [start, end] = [from + index, from + index + written.length];
      if (start <= at && at < end + reach) return { start, end, ...advise(written) };
    }
  return error;
}

/** `- sh` and `{{- end }}` parse, and fail only for their name. `before` is its line up to there. */
export function adviceOnName(before: string): string | undefined {
  if (/^\s*- -*$/.test(before)) return lists;
  return /\{\{-? +$/.test(before) ? templates : undefined;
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
