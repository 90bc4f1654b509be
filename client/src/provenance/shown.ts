import type * as vscode from "vscode";
import type { ShownPreview } from "../../../server/src/protocol";
import { parsePreviewUri, previewParams } from "../preview/address";

/** Undefined for any document but an output preview. */
export function shownPreview(document: vscode.TextDocument): ShownPreview | undefined {
  const address = parsePreviewUri(document.uri);
  return address?.view === "output"
    ? { preview: previewParams(address), text: document.getText() }
    : undefined;
}
