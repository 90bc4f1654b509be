/** The case that a preview shows, and "Save as case". */
import {
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
} from "vscode-languageserver-protocol";
import type { LiveUse } from "./actions";
import type { ClusterTarget } from "./cluster";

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

/** Takes the place of a definition's sample. */
export interface CaseInput {
  case?: CaseChoice;
  /** Which definition gets it, in a file that has several. The default is the one that it is for, or the first. */
  definition?: string;
}

/** Makes a document's inlay hints, dimmed branches and status lenses follow a case, or else the sample. */
export const chooseCaseRequest = new RequestType<
  CaseInput & { textDocument: TextDocumentIdentifier },
  void,
  void
>("kubevela/chooseCase");

/** What a document has to do with cases. */
export interface CaseOffers {
  definitions: DefinitionCases[];
  /** Of a case file. */
  cases: { range: Range; preview: CaseCommandArguments<SavedCase> }[];
  /** Of an Application: the first lines of each part that can be saved as a case. */
  entries: { range: Range; type: string }[];
}

export interface DefinitionCases {
  definition: string;
  range: Range;
  cases: SavedCase[];
  /** What was chosen, by the name that it has now. */
  shown?: CaseChoice;
}

export const caseOffersRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, CaseOffers, void>(
  "kubevela/caseOffers",
);

/** `refusal` says why there is no value, in a sentence for the user. */
export type Refusable<T> = { value: T; refusal?: undefined } | { value?: undefined; refusal: string };

/** A case that passes today, and where it belongs. */
export interface CaseProposal extends CaseCommandArguments<DraftCase> {
  /** The case file, which may not exist yet. */
  file: string;
  /** For a file that names the definition's kind too. */
  kind?: string;
  /** One that the file does not have. */
  name: string;
  /** Those that it has. */
  taken: string[];
  /** What the user should know about the case, once it is saved. */
  notes: string[];
}

export interface ProposeCaseParams extends CaseInput {
  /** A definition, or with `position` an Application. */
  textDocument: TextDocumentIdentifier;
  position?: Position;
  /** Take the live input of the status preview, if it has one. */
  live?: boolean;
}

export const proposeCaseRequest = new RequestType<ProposeCaseParams, Refusable<CaseProposal>, void>(
  "kubevela/proposeCase",
);

export const proposeLiveCaseRequest = new RequestType<
  { target: ClusterTarget; use: LiveUse },
  Refusable<CaseProposal>,
  void
>("kubevela/cluster/proposeCase");

export interface NewCase {
  definition: string;
  kind?: string;
  name: string;
  case: DraftCase;
}

/** Adds it to the case file on disk, which it makes if need be. The value is the case's line, counted from 0. */
export const writeCaseRequest = new RequestType<NewCase & { file: string }, Refusable<number>, void>(
  "kubevela/writeCase",
);

export interface AddCaseParams extends NewCase {
  /** Of the case file. */
  text: string;
}

/** Offsets count UTF-16 units of the text that was sent, byte-order mark and line breaks as they are. */
export interface CaseAddition {
  edits: { span: { start: number; end: number }; text: string }[];
  /** Where the case then starts, counted from 0. */
  line: number;
}

/** For a file with unsaved edits. It writes nothing. */
export const addCaseRequest = new RequestType<AddCaseParams, Refusable<CaseAddition>, void>(
  "kubevela/addCase",
);
