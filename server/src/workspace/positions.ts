import { type Range, TextDocument } from "vscode-languageserver-textdocument";
import { Attached } from "../base/attached";
import type { Location } from "../base/span";
import type { VelaFile } from "../vela/model";

const documents = new Attached<VelaFile, TextDocument>();

/** Lines and UTF-16 columns, counted from 0. A file that could not be read has only its start. */
export function rangeOf(file: VelaFile | undefined, { span }: Location): Range {
  const document = documentOf(file);
  return { start: document.positionAt(span.start), end: document.positionAt(span.end) };
}

export function lineOf(file: VelaFile | undefined, line: number): string {
  const text = documentOf(file).getText({
    start: { line, character: 0 },
    end: { line: line + 1, character: 0 },
  });
  return text.replace(/[\r\n]+$/, "");
}

function documentOf(file: VelaFile | undefined): TextDocument {
  const known = file && documents.get(file);
  const document = known ?? TextDocument.create(file?.source.uri ?? "", "", 0, file?.source.text ?? "");
  if (file) documents.set(file, document);
  return document;
}
