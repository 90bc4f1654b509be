/** What the Application panel draws. Every string is plain text. */
import type { Graph, GraphNode } from "../../../server/src/protocol";

export interface Button {
  command: string;
  title: string;
  disabled?: boolean;
}

/** What is shown of a node once it is selected. */
export interface Details {
  id: string;
  title: string;
  lines: string[];
  buttons: Button[];
}

export type StepNode = GraphNode & { subSteps: StepNode[] };

export interface ApplicationPage {
  name: string;
  /** Its context, namespace and revision. */
  place: string;
  /** Why the rest is out of date, or missing. */
  notice?: string;
  stale: boolean;
  buttons: Button[];
  verdict?: Required<Pick<GraphNode, "title" | "state" | "mark">> & {
    reasons: string[];
    /** The controller's view, where it differs. */
    controller?: string;
    warnings: string[];
  };
  workflow?: { done: number; text: string; steps: StepNode[] };
  graphs: Graph[];
  details: Details[];
}

/** A button was pressed: one of the page's own, or one of a node's. */
export interface ApplicationAction {
  command: string;
  node?: string;
}
