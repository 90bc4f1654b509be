import type { StaticFeature } from "vscode-languageclient/node";

/** Lets the server have a completion open the next list, as after `type: `. */
export const suggestingAgain: StaticFeature = {
  fillClientCapabilities(capabilities) {
    const others = capabilities.experimental as object | undefined;
    capabilities.experimental = { ...others, commands: ["editor.action.triggerSuggest"] };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};
