import type { Shape } from "../cue/shapes/shape";

/** What Kubernetes knows of the kinds of objects. */
export interface Kinds {
  /** The fields of a kind, status included. An unknown kind has none. */
  shapeOf(apiVersion: string, kind: string): Shape | undefined;
}
