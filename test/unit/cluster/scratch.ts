import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

/** Gives each test of the calling suite an empty home folder, and an environment that points only there. */
export function scratchHome() {
  const home = {
    folder: "",
    env: { HOME: "", KUBECONFIG: "" },
    write(name: string, content: object | string) {
      const file = path.join(home.folder, name);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
      return file;
    },
  };
  setup(() => {
    home.folder = mkdtempSync(path.join(os.tmpdir(), "vela-home-"));
    home.env = { HOME: home.folder, KUBECONFIG: path.join(home.folder, "kubeconfig") };
  });
  teardown(() => rmSync(home.folder, { recursive: true }));
  return home;
}

/** A kubeconfig with one context, whose cluster and user have its name. */
export function kubeconfigOf(name: string, server: string, { user = {}, namespace = "" } = {}) {
  return {
    "current-context": name,
    clusters: [{ name, cluster: { server } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
  };
}
