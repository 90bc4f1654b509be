import {
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  DiagnosticTag,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { Attached } from "../base/attached";
import type { ProblemCode } from "../base/codes";
import type { Problem, Severity } from "../base/problem";
import { Abandoned } from "../cue/engine/engine";
import { configurationProblems } from "../features/configuration";
import type { Core } from "../features/core";
import { diagnoseFile } from "../features/diagnostics";
import type { VelaFile } from "../vela/model";
import { isConfiguration } from "../workspace/configuration";
import { rangeOf } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";
import type { Revisions } from "./revisions";

export const diagnosticSource = "kubevela";

/** Editors fade these. */
const unnecessary: readonly ProblemCode[] = ["unused-import", "unused-parameter"];

/** Long enough to skip the middle of a word, short enough not to be noticed. */
const pause = 60;

const severities: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** Checks the open documents one at a time. A result for text that has changed since is dropped. */
export class DiagnosticsPublisher {
  private due = new Set<string>();
  private timer?: NodeJS.Timeout;
  private running = false;
  private readonly published = new Attached<VelaFile, readonly Problem[]>();
  private readonly checked = new Map<string, { revision: number; isReferable: boolean }>();
  private readonly sources: ((file: VelaFile) => readonly Problem[])[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly workspace: Workspace,
    private readonly revisions: Revisions,
    /** The URI of the folder that has a page for each code. */
    private readonly rulePages: string,
  ) {}

  /** Checks `edited` first, then the open documents that depend on it. Without one, it checks them all. */
  refresh(edited?: string): void {
    const dependent = this.documents.keys().filter((uri) => edited === undefined || this.isOutdated(uri));
    this.due = new Set([...(edited ? [edited] : []), ...this.due, ...dependent]);
    this.schedule();
  }

  /** For problems that checking the text does not find, such as a cluster's refusal. */
  addSource(source: (file: VelaFile) => readonly Problem[]): void {
    this.sources.push(source);
  }

  /** What was last sent for this very text. */
  lastOf(file: VelaFile): readonly Problem[] | undefined {
    return this.published.get(file);
  }

  /** A Policy or Workflow is checked against every Application that names it. */
  private isOutdated(uri: string): boolean {
    const checked = this.checked.get(uri);
    return checked?.revision !== this.workspace.revisionOf(uri) || checked.isReferable;
  }

  private schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.work(), pause);
  }

  clear(uri: string): void {
    this.due.delete(uri);
    this.checked.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async work(): Promise<void> {
    if (this.running) return;
    this.running = true;
    try {
      for (let [uri] = this.due; uri !== undefined; [uri] = this.due) await this.publish(uri);
    } catch (error) {
      if (!(error instanceof Abandoned)) throw error;
      this.schedule();
    } finally {
      this.running = false;
    }
  }

  private async publish(uri: string): Promise<void> {
    await this.workspace.ready;
    const file = this.workspace.file(uri);
    const version = this.documents.get(uri)?.version;
    const problems = await this.revisions.onCurrent(async (core) =>
      file && version !== undefined ? this.problemsOf(core, file) : [],
    );
    this.due.delete(uri);
    if (file === undefined || version === undefined) return;
    this.published.set(file, problems);
    this.checked.set(uri, {
      revision: this.workspace.revisionOf(uri),
      isReferable: file.referables.length > 0,
    });
    const added = this.sources.flatMap((source) => source(file));
    const diagnostics = [
      ...problems.filter((each) => !added.some((other) => supersedes(other, each))),
      ...added,
    ].map((each) =>
      this.diagnosticOf(each.location.uri === uri ? each : movedTo(file.applications[0]?.location, each)),
    );
    await this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  /** What is wrong in a copy from a cluster or a chart is not the user's to mend. */
  private async problemsOf(core: Core, file: VelaFile): Promise<readonly Problem[]> {
    if (isConfiguration(file.source.uri)) return configurationProblems(file, this.workspace);
    return this.workspace.isRemote(file.source.uri) ? [] : diagnoseFile(core, file);
  }

  private diagnosticOf({ location, severity, code, message, related = [] }: Problem): Diagnostic {
    const relatedInformation = related.map(({ location: { uri }, location, message }) => ({
      location: { uri, range: rangeOf(this.workspace.file(uri), location) },
      message,
    }));
    return {
      range: rangeOf(this.workspace.file(location.uri), location),
      severity: severities[severity],
      code,
      codeDescription: { href: `${this.rulePages}/${code}.md` },
      source: diagnosticSource,
      ...(unnecessary.includes(code) && { tags: [DiagnosticTag.Unnecessary] }),
      message,
      ...(related.length > 0 && { relatedInformation }),
    };
  }
}

/** One fault gives one message: the one that has the properties to prove it. */
function supersedes(added: Problem, { code, location: { span }, message }: Problem): boolean {
  const { start, end } = added.location.span;
  const isSameFault = added.example
    ? start <= span.end && span.start <= end
    : start === span.start && added.message === message;
  return added.code === code && isSameFault;
}

/** A fault in a Policy or Workflow of another file shows on the Application that it breaks. */
function movedTo(location: Problem["location"] | undefined, problem: Problem): Problem {
  return location
    ? { ...problem, location, related: [{ location: problem.location, message: "Here" }] }
    : problem;
}
