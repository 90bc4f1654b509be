/** What stands at the start of a line. */
import { lineStart } from "../yaml/lines";

/** The part of its line that lies before an offset. */
export function lineBefore(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), offset);
}

/** Whether only indentation stands before an offset. */
export function isFirstOnLine(text: string, offset: number): boolean {
  return lineBefore(text, offset).trim() === "";
}

/** The indentation of the line that has this offset. */
export function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
}
