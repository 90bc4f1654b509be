import path from "node:path";
import { findConfigurations } from "../../../server/src/host/configurations";
import { DefinitionCache } from "../../../server/src/host/definition-cache";
import { disk, uriOf } from "../../../server/src/host/disk";
import { findDefinition } from "../../../server/src/vela/application/resolve";
import { Workspace } from "../../../server/src/workspace/workspace";
import { nodeAt } from "../../../server/src/yaml/navigate";
import { yamlComponent } from "../../support/charts";
import { folderWith } from "../../support/cli";
import { application } from "../../support/sources";

export const web = (mark: string, more = "") => yamlComponent("web", mark, "vela-system", more);

export const item = (mark: string, namespace = "vela-system") =>
  ({ kind: "component", name: "web", namespace, text: yamlComponent("web", mark, namespace) }) as const;

/** A workspace on the folder `work` among these files, with a cache of its own. */
export async function workspaceWith(files: Record<string, string>, paths: string[] = [], trusted = true) {
  const root = folderWith({ "work/.keep": "", ...files });
  const at = (name: string) => uriOf(path.join(root, name));
  const cache = new DefinitionCache(path.join(root, "cache"));
  const workspace = new Workspace(disk, undefined, cache);
  async function load() {
    const { configurations } = await findConfigurations([at("work")], { trusted, nested: true });
    await workspace.setRoots({ folders: [at("work")], definitionPaths: paths.map(at), configurations });
  }
  await load();

  /** `mark` is that of the component that answered. */
  function resolve(type = "web", { from = "work/app.yaml", metadata = "", before = "" } = {}) {
    const text = before + application(`\n  components: [{name: a, type: ${type}}]`, metadata);
    const { node } = workspace.open(at(from), text, "yaml").applications.at(-1)!.form;
    const nodes = [nodeAt(node, "spec", "components", 0)!] as const;
    const { value, problems } = findDefinition(workspace, "component", {
      name: "a",
      type: type.replaceAll('"', ""),
      nodes,
    });
    const mark = /mark: "(.*?)"/.exec(value?.template?.text ?? "")?.[1];
    return {
      mark,
      text,
      problems,
      codes: problems.map(({ code }) => code),
      source: value && workspace.sourceOf(value),
    };
  }
  return { workspace, cache, root, at, load, resolve };
}
