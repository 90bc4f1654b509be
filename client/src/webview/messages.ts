/** What passes between the extension and a webview's script. Both sides import this. */

export interface ToPage<Model> {
  model: Model;
  /** The page stores it, and the panel's serializer gets it back after a reload. */
  address: unknown;
}

export type FromPage<Action> = { ready: true } | { action: Action };

export interface StoredPage<View> {
  address?: unknown;
  /** The page's own, such as its scroll position. */
  view?: View;
}

export interface GraphAction {
  /** The id of the node that was clicked, or had the focus on Enter. */
  activate: string;
}
