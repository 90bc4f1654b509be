import type {
  ClientCapabilities,
  Connection,
  Range,
  ServerCapabilities,
  TextDocumentIdentifier,
  TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { maxFileSize } from "../base/file-size";
import type { Span } from "../base/span";
import type { LiveInput } from "../features/live-status";
import type { VelaFile } from "../vela/model";
import type { Workspace } from "../workspace/workspace";
import type { ChosenCases } from "./chosen-cases";
import type { DiagnosticsPublisher } from "./diagnostics";
import type { Revisions } from "./revisions";

/** What each group of request handlers is given. */
export interface Shell {
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly workspace: Workspace;
  readonly revisions: Revisions;
  readonly diagnostics: DiagnosticsPublisher;
  readonly chosenCases: ChosenCases;
  /** By document. The cluster's handlers keep them up to date, and the status previews read them. */
  readonly liveInputs: Map<string, LiveInput>;
  /** To be called when something other than a document has changed. */
  changed(): void;
  /** Calls `listener` after each change of a document or of anything else. */
  onChanged(listener: () => void): void;
  /** The connection itself takes only one listener. */
  readonly onShutdown: (listener: () => void) => void;
  /** Empty until the client has introduced itself. */
  readonly client: ClientCapabilities;
}

/** Registers a group of handlers, and says what to announce for them. That is read once the client is known. */
export type Handlers = (shell: Shell) => ServerCapabilities;

export interface OpenFile {
  readonly document: TextDocument;
  readonly file: VelaFile;
  rangeOf(span: Span): Range;
}

/** A definition is understood alone, so only another file waits until the workspace has been read. */
export async function openFile(
  { documents, workspace }: Shell,
  { uri }: TextDocumentIdentifier,
): Promise<OpenFile | undefined> {
  const known = workspace.file(uri);
  if (known && (known.definitions.length === 0 || known.applications.length > 0)) await workspace.ready;
  const document = documents.get(uri);
  const file = workspace.file(uri);
  if (document === undefined || file === undefined || document.getText().length > maxFileSize)
    return undefined;
  return {
    document,
    file,
    rangeOf: ({ start, end }) => ({ start: document.positionAt(start), end: document.positionAt(end) }),
  };
}
