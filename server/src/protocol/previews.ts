import {
  NotificationType,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
} from "vscode-languageserver-protocol";
import type { CaseInput } from "./case-inputs";

export type PreviewView = "output" | "schema" | "status";

export interface PreviewParams extends CaseInput {
  textDocument: TextDocumentIdentifier;
  /** The default is `output`. */
  view?: PreviewView;
  /** Shows only this Application of the file: its name, or `name#2` for the second of that name. */
  application?: string;
  /** What one cluster and namespace get, such as `local/prod`. Without it, what `vela dry-run` prints. */
  placement?: string;
  /** Shows one component, with only its first `traits` traits. */
  stage?: PreviewStage;
}

/** The part of a file's output that a preview is narrowed to. */
export type PreviewPart = Pick<PreviewParams, "application" | "placement" | "stage">;

export interface PreviewStage {
  component: string;
  traits: number;
}

export interface Preview {
  /** YAML. Comments in it say what is shown, and whether it is stale. */
  text: string;
  /** The file is broken now, and `text` is the last good result. */
  stale: boolean;
}

/** Answers for the newest text of the document. */
export const previewRequest = new RequestType<PreviewParams, Preview, void>("kubevela/preview");

/** What the previews of one Application can be narrowed to. */
export interface ApplicationChoices {
  /** For `PreviewParams.application`. */
  application: string;
  range: Range;
  /** The line to offer its placements on. */
  anchor: Range;
  placements: PlacementChoice[];
  components: ComponentChoice[];
}

export interface PlacementChoice {
  /** For `PreviewParams.placement`. */
  id: string;
  description: string;
  /** The steps that deploy there. */
  steps: string[];
}

export interface ComponentChoice {
  name: string;
  range: Range;
  /** The line to offer its traits on. */
  anchor: Range;
  /** The traits that are written under it. */
  written: { type: string; range: Range }[];
  /** The types of its traits, in each placement. One that a dry run shows as it is deployed has one variant, with none. */
  variants: { placement?: string; traits: string[] }[];
}

export const previewChoicesRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  ApplicationChoices[],
  void
>("kubevela/previewChoices");

/** Something that previews depend on has changed; ask again for those on show. */
export const previewsChangedNotification = new NotificationType<void>("kubevela/previewsChanged");

/** What a status block's code lens runs, with the document's URI. */
export const previewStatusCommand = "kubevela.previewStatus";
