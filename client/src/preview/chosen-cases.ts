import type { CaseInput } from "../../../server/src/protocol";

/** What each file's previews show in place of the sample, by URI. */
export const chosenCases = new Map<string, CaseInput>();
