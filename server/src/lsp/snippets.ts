import { snippetPlace } from "../features/snippet-place";
import { snippetPlaceRequest } from "../protocol";
import { type Handlers, openFile } from "./shell";

export const snippetHandlers: Handlers = (shell) => {
  shell.connection.onRequest(snippetPlaceRequest, async ({ textDocument, position }) => {
    const open = await openFile(shell, textDocument);
    return (open && snippetPlace(open.file, open.document.offsetAt(position), shell.workspace)) ?? null;
  });
  return {};
};
