import { RequestType, type TextDocumentPositionParams } from "vscode-languageserver-protocol";

/** Where a status block has effect, or where a parameter is declared. A trait's status has no `context.output`. */
export type SnippetPlace = "status" | "traitStatus" | "parameter";

/** What a field would be that took the place of the word that starts at the position. */
export const snippetPlaceRequest = new RequestType<TextDocumentPositionParams, SnippetPlace | null, void>(
  "kubevela/snippetPlace",
);
