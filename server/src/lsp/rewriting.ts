/** Formatting and conversion. */
import { type Disposable, DocumentFormattingRequest, type TextEdit } from "vscode-languageserver";
import type { Outcome } from "../base/problem";
import { convert } from "../features/convert";
import type { Core } from "../features/core";
import { formatEmbedded, formatFile } from "../features/format";
import { editsBetween } from "../features/format/edits";
import { convertRequest, type FormatEmbeddedResult, formatEmbeddedRequest } from "../protocol";
import type { VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import type { Handlers } from "./shell";

export const rewritingHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, revisions } = shell;

  /** The edits are for the text that was asked about, even if it has changed since. */
  async function format(
    file: VelaFile | undefined,
    work: (core: Core, file: VelaFile) => Promise<Outcome<string>>,
  ): Promise<FormatEmbeddedResult> {
    if (file === undefined) return { edits: [], errors: [] };
    const { uri, text } = file.source;
    const { value = text, problems } = await revisions.onNewest((core) => work(core, file));
    const edits = editsBetween(text, value).map((edit): TextEdit => ({
      range: rangeOf(file, { uri, span: edit.span }),
      newText: edit.text,
    }));
    return { edits, errors: problems.map(({ message }) => message) };
  }

  connection.onDocumentFormatting(async ({ textDocument }) => {
    const file = workspace.file(textDocument.uri);
    const isOurs = file?.language === "cue" && !workspace.options.besideCueExtension;
    return isOurs ? (await format(file, formatFile)).edits : null;
  });

  connection.onRequest(formatEmbeddedRequest, ({ textDocument }) =>
    format(workspace.file(textDocument.uri), formatEmbedded),
  );

  connection.onRequest(convertRequest, ({ textDocument: { uri }, position }) =>
    revisions.onNewest(async (core) => {
      const file = workspace.file(uri);
      const offset = (position && documents.get(uri)?.offsetAt(position)) ?? 0;
      const definition =
        file?.definitions.findLast(
          ({ form }) => form.language === "yaml" && form.node.location.span.start <= offset,
        ) ?? file?.definitions[0];
      if (definition === undefined) return { errors: ["This file has no KubeVela definition."], losses: [] };
      const { value, problems } = await convert(core, definition);
      const language = definition.form.language === "cue" ? ("yaml" as const) : ("cue" as const);
      return {
        converted: value && { language, text: value.text },
        errors: problems.filter(({ severity }) => severity === "error").map(({ message }) => message),
        losses: problems.filter(({ code }) => code === "conversion-loss").map(({ message }) => message),
      };
    }),
  );

  // A registration can name its language and be withdrawn, so the editor never asks which formatter to use.
  const canRegister = (): boolean => shell.client.textDocument?.formatting?.dynamicRegistration ?? false;
  let registration: Promise<Disposable | undefined> | undefined;
  shell.onChanged(() => {
    if (workspace.options.besideCueExtension) {
      void registration?.then((each) => each?.dispose());
      registration = undefined;
    } else if (canRegister() && documents.keys().length > 0) {
      // An open document shows that the client has finished starting, and so heeds a registration.
      registration ??= connection.client
        .register(DocumentFormattingRequest.type, {
          documentSelector: [
            { language: "cue", scheme: "file" },
            { language: "cue", scheme: "untitled" },
          ],
        })
        .catch(() => undefined);
    }
  });

  return {
    get documentFormattingProvider() {
      return !canRegister();
    },
  };
};
