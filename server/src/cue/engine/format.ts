import type { Cue, CueError, Failable } from "./engine";

export interface Formatted extends Failable {
  readonly text?: string;
  /** Why `text` does not parse. CUE's formatter breaks the syntax around some comments. */
  readonly breakage: readonly CueError[];
}

/** A job. */
export async function formatChecked(cue: Cue, source: string): Promise<Formatted> {
  const { text, errors } = await cue("format", { text: source });
  const breakage = text === undefined ? [] : (await cue("parse", { name: "formatted", text })).errors;
  return { text, errors, breakage };
}
