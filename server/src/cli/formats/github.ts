/** Workflow commands, which GitHub Actions shows as annotations on the lines. */
import { URI } from "vscode-uri";
import type { Problem, RelatedLocation } from "../../base/problem";
import type { Workspace } from "../../workspace/workspace";
import { printable } from "../printable";
import type { Reporter } from ".";
import { pathInCheckout, regionOf } from "./places";

const commands = { error: "error", warning: "warning", info: "notice", hint: "notice" } as const;

export class GitHubReporter implements Reporter {
  constructor(private readonly workspace: Workspace) {}

  add(problems: readonly Problem[]): void {
    for (const each of problems) process.stdout.write(`${this.commandFor(each)}\n`);
  }

  finish(): void {}

  private commandFor({ location, severity, code, message, related = [] }: Problem): string {
    const { startLine, startColumn, endLine, endColumn } = regionOf(this.workspace, location);
    const properties = {
      file: nameOf(location.uri),
      line: startLine,
      endLine,
      // GitHub refuses columns on an annotation of several lines.
      ...(startLine === endLine && { col: startColumn, endColumn }),
      title: code,
    };
    const list = Object.entries(properties).map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
    const text = [message, ...related.map((each) => this.describe(each))].join("\n");
    return `::${commands[severity]} ${list.join(",")}::${escapeData(text)}`;
  }

  private describe({ location, message }: RelatedLocation): string {
    return `${nameOf(location.uri)}:${regionOf(this.workspace, location).startLine}: ${message}`;
  }
}

function nameOf(uri: string): string {
  return pathInCheckout(uri) ?? URI.parse(uri).fsPath;
}

/** A line break would let a file's text start a command of its own. */
function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
