/** Between an output preview and its sources, in both directions. */
import { MarkupKind, type Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI, Utils } from "vscode-uri";
import type { Location, Span } from "../base/span";
import { EngineFailure } from "../cue/engine/engine";
import type { Core } from "../features/core";
import { link } from "../features/markdown";
import { originsAt, type Places } from "../features/provenance/origins";
import { productsAt } from "../features/provenance/products";
import { type ShownObject, shownObjects } from "../features/provenance/shown";
import { type Origins, originsRequest, productsRequest, type ShownPreview } from "../protocol";
import { lineOf, rangeOf } from "../workspace/positions";
import { previewPartOf } from "./preview-part";
import type { Handlers } from "./shell";

const outOfDate: Origins = {
  hover: { contents: "This preview is out of date, so its fields cannot be traced." },
  locations: [],
};

export const provenanceHandlers: Handlers = ({ connection, workspace, revisions, chosenCases }) => {
  const rangeIn = (location: Location): Range => rangeOf(workspace.file(location.uri), location);
  const places: Places = {
    link(location) {
      const line = rangeIn(location).start.line + 1;
      return link(`${Utils.basename(URI.parse(location.uri))}:${line}`, `${location.uri}#L${line}`);
    },
    line: (location) => lineOf(workspace.file(location.uri), rangeIn(location).start.line),
  };

  /** `answer` gets no objects if the preview is out of date. */
  function trace<Answer>(
    { preview: { textDocument, view, application, placement, stage, ...input }, text }: ShownPreview,
    answer: (core: Core, shown: ShownObject[] | undefined) => Promise<Answer | null>,
  ): Promise<Answer | null> {
    const part = previewPartOf({ application, placement, stage });
    return revisions.onNewest(async (core) => {
      const file = workspace.file(textDocument.uri);
      if (file === undefined || (view ?? "output") !== "output") return null;
      try {
        const chosen = chosenCases.find(file, input);
        return await answer(core, await shownObjects(core, file, part, text, chosen));
      } catch (error) {
        if (error instanceof EngineFailure) return null;
        throw error;
      }
    });
  }

  connection.onRequest(originsRequest, (params) =>
    trace(params, async (core, shown) => {
      if (shown === undefined) return outOfDate;
      const preview = documentOf(params.text);
      const found = await originsAt(core, shown, preview.offsetAt(params.position), places);
      if (found === undefined) return null;
      return {
        hover: {
          contents: { kind: MarkupKind.Markdown, value: found.markdown },
          range: rangeAt(preview, found.span),
        },
        locations: found.targets.map((target) => ({ uri: target.uri, range: rangeIn(target) })),
      };
    }),
  );

  connection.onRequest(productsRequest, (params) =>
    trace(params, async (core, shown) => {
      if (shown === undefined) return null;
      const file = workspace.file(params.cursor.textDocument.uri);
      if (file === undefined) return [];
      const offset = documentOf(file.source.text).offsetAt(params.cursor.position);
      const preview = documentOf(params.text);
      return (await productsAt(core, shown, file, offset)).map((span) => rangeAt(preview, span));
    }),
  );

  return {};
};

function documentOf(text: string): TextDocument {
  return TextDocument.create("", "", 0, text);
}

/** Without the line break that ends a block. */
function rangeAt(document: TextDocument, { start, end }: Span): Range {
  const { length } = document.getText().slice(start, end).trimEnd();
  return { start: document.positionAt(start), end: document.positionAt(start + length) };
}
