/** What a command prints: results on stdout and diagnostics on stderr, or both as lines of JSON. */
import path from "node:path";
import { URI } from "vscode-uri";
import { type JsonObject, stringifyJson } from "../base/json";
import { distinct, type Outcome, type Problem } from "../base/problem";
import type { Location } from "../base/span";
import { atLevel } from "../features/levels";
import type { Answer } from "../features/text";
import { uriOf } from "../host/disk";
import { isWithin } from "../workspace/files";
import { lineOf, rangeOf } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";
import type { Reporter } from "./formats";
import { printable } from "./printable";
import type { CommandName } from "./run";

const excerptWidth = 160;
const mayPrintNothing: readonly string[] = ["fmt", "docs", "explore"];

export class Output {
  private readonly counts = { items: 0, printed: 0, error: 0, warning: 0, info: 0, hint: 0 };
  private hasPrintedCue = false;

  /** Files are named the way that `givenPaths` spell them. A `reporter` takes over the diagnostics. */
  constructor(
    private readonly workspace: Workspace,
    private readonly command:
      CommandName | "fmt" | "docs" | "apply" | "impact" | "test" | "explore" | "import",
    private readonly json: boolean,
    private readonly givenPaths: readonly string[],
    private readonly reporter?: Reporter,
  ) {}

  report(uri: string, name: string | null, { value, problems: all }: Outcome<Answer>): void {
    const problems = distinct(all);
    this.counts.items++;
    for (const { severity } of problems) this.counts[severity]++;
    if (this.json) {
      const diagnostics = problems.map((each) => this.diagnosticOf(each));
      process.stdout.write(
        `${stringifyJson({ file: this.nameOf(uri), name, result: value?.data ?? null, diagnostics })}\n`,
      );
      return;
    }
    if (value && (value.text !== "" || !mayPrintNothing.includes(this.command)))
      process.stdout.write(this.textOf(value));
    if (this.reporter) this.reporter.add(problems);
    else for (const each of problems) process.stderr.write(this.describe(each));
  }

  /** Reports each file at or below the roots that could not be read. */
  reportUnreadable(roots: readonly string[]): void {
    for (const failure of new Set(roots.flatMap((root) => this.workspace.failuresWithin(root)))) {
      const { uri } = failure.location;
      const problems = atLevel(failure, this.workspace.severitiesFor(uri)[failure.code] ?? failure.severity);
      if (problems.length > 0) this.report(uri, null, { problems });
    }
  }

  get hasErrors(): boolean {
    return this.counts.error > 0;
  }

  /** For what is worth knowing, but belongs to no result. */
  mention(problem: Problem): void {
    process.stderr.write(this.describe({ ...problem, severity: "warning" }));
  }

  /** Gives the exit code. */
  finish(): number {
    const { items, printed, error, warning } = this.counts;
    this.reporter?.finish();
    if (this.command === "convert" && this.hasPrintedCue && printed > 1)
      console.error(
        `A CUE file holds one definition, so save these ${printed} apart. With --json, each has a line of its own.`,
      );
    if (this.command === "fmt") {
      if (items === 0) console.error("No CUE was found.");
      return error > 0 ? 1 : 0;
    }
    if (items === 0) console.error("No KubeVela definition or Application for this command was found.");
    else if (this.command === "check" && !this.json)
      console.error(`${plural(error, "error")}, ${plural(warning, "warning")}.`);
    return error > 0 || (items === 0 && this.command !== "check") ? 1 : 0;
  }

  private textOf({ data, text }: Answer): string {
    if (this.command === "schema") return `${stringifyJson(data, 2)}\n`;
    const isCue = typeof data === "string";
    this.hasPrintedCue ||= isCue;
    const separator = isCue ? "\n" : "---\n";
    return (this.counts.printed++ > 0 ? separator : "") + text;
  }

  private diagnosticOf({ location, severity, code, message, related = [], example }: Problem): JsonObject {
    const links = related.map((each) => ({ ...this.rangeOf(each.location), message: each.message }));
    return {
      ...this.rangeOf(location),
      severity,
      code,
      message,
      ...(links.length > 0 && { related: links }),
      ...(example && { example }),
    };
  }

  private rangeOf(location: Location): JsonObject {
    const { start, end } = rangeOf(this.workspace.file(location.uri), location);
    const file = this.nameOf(location.uri);
    return {
      file,
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    };
  }

  private describe({ location, severity, code, message, related = [] }: Problem): string {
    const lines = [
      `${this.placeOf(location)}: ${severity}[${code}]: ${message}`,
      ...this.excerpt(location),
      ...related.map((each) => `  ${this.placeOf(each.location)}: ${each.message}`),
    ];
    return `${lines.map(printable).join("\n")}\n\n`;
  }

  private excerpt(location: Location): string[] {
    const file = this.workspace.file(location.uri);
    const { start, end } = rangeOf(file, location);
    const line = lineOf(file, start.line);
    if (line.trim() === "" || location.span.end === 0) return [];
    const from = Math.max(0, start.character - excerptWidth / 2);
    const until = Math.min(end.line === start.line ? end.character : line.length, from + excerptWidth);
    const shown = (text: string): string => text.replaceAll("\t", "  ");
    const indent = " ".repeat([...shown(line.slice(from, start.character))].length);
    const carets = "^".repeat(Math.max(1, [...shown(line.slice(start.character, until))].length));
    const number = String(start.line + 1);
    return [
      `  ${number} | ${shown(line.slice(from, from + excerptWidth))}`,
      `  ${" ".repeat(number.length)} | ${indent}${carets}`,
    ];
  }

  placeOf(location: Location): string {
    const { start } = rangeOf(this.workspace.file(location.uri), location);
    return `${this.nameOf(location.uri)}:${start.line + 1}:${start.character + 1}`;
  }

  nameOf(uri: string): string {
    const file = URI.parse(uri).fsPath;
    const given = this.givenPaths.find((each) => isWithin(uriOf(each), uri));
    if (given === undefined) return file;
    const below = path.relative(given, file);
    return below === "" ? given : path.join(given, below);
  }
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
