import { MappedText } from "../base/mapped-text";
import { lineAt, startOf } from "../base/span";
import { guarded } from "../cue/engine/evaluator";
import { importRequest, type ImportResult } from "../protocol/import";
import type { Handlers } from "./shell";

export const importHandlers: Handlers = ({ connection, revisions }) => {
  connection.onRequest(importRequest, async ({ text, name }): Promise<ImportResult> => {
    const { definitionNameFault, importManifests } = await import("../features/import");
    const fault = name === undefined ? undefined : definitionNameFault(name);
    if (fault) return { remarks: [{ severity: "error", message: fault }] };

    const source = MappedText.ofFile("untitled:manifests", text);
    const { value, problems } = await revisions.onNewest((core) =>
      guarded(startOf(source.uri), () => importManifests(core, [source], name)),
    );
    return {
      definition: value && { name: value.name, text: value.text },
      remarks: problems.map(({ severity, code, message, location }) => ({
        severity,
        message,
        line: code === "nothing-found" ? undefined : lineAt(text, location.span.start),
      })),
    };
  });
  return {};
};
