/** What the editor can draw as a graph. Every string is plain text. */

export type GraphState = "ok" | "busy" | "waiting" | "warning" | "error";

export interface GraphNode {
  /** Unique on its page. A node that keeps its id across updates keeps the focus. */
  id: string;
  title: string;
  /** Lines below the title. */
  detail?: string[];
  state?: GraphState;
  /** A character to show in place of the state's own. */
  mark?: string;
  /** The node that is drawn as a box around this one. */
  group?: string;
  /** There is nothing to go to. */
  inert?: boolean;
}

export type GraphLine = "solid" | "dashed" | "dotted";

export interface GraphEdge {
  from: string;
  to: string;
  line: GraphLine;
  label?: string;
  faulty?: boolean;
}

export interface Graph {
  title: string;
  detail?: string;
  /** With one, the graph is drawn in a frame. Its title must say the same in words. */
  state?: GraphState;
  /** Branches stay in the order of `nodes`, even if edges then cross. In a tree they never do. */
  keepsOrder?: boolean;
  /** The default is `down`. */
  direction?: "down" | "right";
  /** In reading order, each group before its members. */
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface GraphPage {
  graphs: Graph[];
  /** What each kind of line means. */
  legend: Partial<Record<GraphLine, string>>;
  /** Why the graphs are stale, incomplete or absent. */
  notice?: string;
  /** The graphs are the last good ones. */
  stale: boolean;
}
