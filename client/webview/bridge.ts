/** The page's side of `WebviewHost`. */
import type { FromPage, StoredPage, ToPage } from "../src/webview/messages";

declare function acquireVsCodeApi<State>(): {
  postMessage(message: unknown): void;
  getState(): State | undefined;
  setState(state: State): void;
};

export class Bridge<Model, Action, View> {
  private readonly api = acquireVsCodeApi<StoredPage<View>>();

  /** As last remembered, also from before a reload. */
  get view(): View | undefined {
    return this.api.getState()?.view;
  }

  remember(view: View): void {
    this.api.setState({ ...this.api.getState(), view });
  }

  act(action: Action): void {
    this.post({ action });
  }

  listen(draw: (model: Model) => void): void {
    window.addEventListener("message", ({ data, origin }: MessageEvent<ToPage<Model>>) => {
      if (origin !== window.origin) return;
      this.api.setState({ ...this.api.getState(), address: data.address });
      draw(data.model);
    });
    this.post({ ready: true });
  }

  private post(message: FromPage<Action>): void {
    this.api.postMessage(message);
  }
}
