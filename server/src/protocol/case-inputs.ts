/** How previews and "Save as case" name a case. */

/** A case in a `*.cases.yaml` file. */
export interface SavedCase {
  uri: string;
  name: string;
}

/** A case that is in no file yet: one entry of `cases`, as a YAML map. Text keeps large numbers exact. */
export interface DraftCase {
  yaml: string;
}

export type CaseChoice = SavedCase | DraftCase;

/** What the commands below take. */
export interface CaseCommandArguments<Choice extends CaseChoice = CaseChoice> {
  /** The file of the definition. */
  uri: string;
  /** Its name, for a file that has several. */
  definition: string;
  case: Choice;
}

/** Shows the definition's output for the case. */
export const previewCaseCommand = "kubevela.previewCase";

/** Asks for a name, and adds a `DraftCase` to the definition's cases. */
export const saveDraftCommand = "kubevela.saveDraftCase";
