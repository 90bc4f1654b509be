/** The custom requests and notifications. This is all that the client imports from the server. */
import { NotificationType, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";

/** The client's `kubevela` settings, sent as `initializationOptions` and through `workspace/configuration`. */
export interface Settings {
  definitions?: { paths?: string[] };
}

export type PreviewView = "output" | "schema" | "status";

export interface PreviewParams {
  textDocument: TextDocumentIdentifier;
  /** The default is `output`. */
  view?: PreviewView;
}

export interface Preview {
  /** YAML. Comments in it say what is shown, and whether it is stale. */
  text: string;
  /** The file is broken now, and `text` is the last good result. */
  stale: boolean;
}

/** Answers for the newest text of the document. */
export const previewRequest = new RequestType<PreviewParams, Preview, void>("kubevela/preview");

/** Something that previews depend on has changed; ask again for those on show. */
export const previewsChangedNotification = new NotificationType<void>("kubevela/previewsChanged");

export interface FileContents {
  uri: string;
  definitions: number;
  applications: number;
}

/** Says what an open document holds, whenever that changes. It decides which buttons the editor shows. */
export const fileContentsNotification = new NotificationType<FileContents>("kubevela/fileContents");

/**
 * Clones the repositories of the document's `remote` Terraform definitions and reads their variables.
 * It runs git, so send it only when the user asks, in a trusted workspace.
 */
export const fetchTerraformRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  { fetched: number; failures: string[] },
  void
>("kubevela/fetchTerraformModules");
