/** What Go links into the engine, and its licences. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { requireTerms, termsIn, type Work } from "./work";

/** `env` must be that of the build, since the target decides which packages are linked. */
export function linkedWorks(bridge: string, env: NodeJS.ProcessEnv): Work[] {
  function go(...args: string[]): string[] {
    const { status, stdout, stderr } = spawnSync("go", args, { cwd: bridge, env, encoding: "utf8" });
    if (status !== 0) throw new Error(`Go could not say what the engine links. ${stderr}`);
    return stdout.split(/\r?\n/).filter(Boolean);
  }

  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const modules = [...new Set(go("list", "-deps", "-f", format, "."))].map((line) => {
    const [name = "", folder = ""] = line.split("\t");
    return requireTerms(name, folder);
  });
  const [version = "", goRoot = ""] = go("env", "GOVERSION", "GOROOT");
  return [runtimeWork(`Go's runtime and standard library, ${version}`, goRoot), ...modules];
}

/** Systems that package Go move its licence: Homebrew beside the root, others under /usr/share. */
function runtimeWork(name: string, goRoot: string): Work {
  const places = [goRoot, path.dirname(goRoot), "/usr/share/licenses/go", "/usr/share/licenses/golang"];
  // The Go project's vendored modules have the very same terms, and stay in the tree.
  const vendored = path.join(goRoot, "src/vendor/golang.org/x/net");
  const isGos = (folder: string): boolean => existsSync(folder) && /Go Authors/.test(termsIn(folder) ?? "");
  return requireTerms(name, [...places, vendored].find(isGos) ?? goRoot);
}
