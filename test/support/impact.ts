/** A component and its Applications, for the tests of impact. */
import { execFileSync } from "node:child_process";
import { folderWith } from "./cli";
import { definition } from "./sources";

export const web = definition(
  "component",
  "web",
  `output: {
    apiVersion: "apps/v1"
    kind: "Deployment"
    spec: {
      replicas: parameter.replicas
      selector: matchLabels: app: context.name
      template: {
        metadata: labels: {app: context.name, tier: "front"}
        spec: containers: [{
          name: "main"
          image: parameter.image
          imagePullPolicy: parameter.pull
          if parameter.folder != _|_ {workingDir: parameter.folder}
        }]
      }
    }
  }
  parameter: {
    image: string
    replicas: *1 | int
    pull: *"Always" | "Never"
    folder?: string
  }`,
);

/** `text` with each of the odd arguments replaced by the next. */
export function edited(text: string, ...pairs: string[]): string {
  if (pairs.length === 0) return text;
  if (!text.includes(pairs[0])) throw new Error(`There is no ${pairs[0]} to edit.`);
  return edited(text.replace(pairs[0], pairs[1]), ...pairs.slice(2));
}

/** `properties` and `more` are YAML in flow style. */
export function user(
  name: string,
  properties = "",
  { type = "web", more = "", spec = "", metadata = "" } = {},
) {
  return `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: ${name}, ${metadata}}
spec:
  components:
    - {name: ${name}, type: ${type}, properties: {image: "shop:1", ${properties}}, ${more}}
  ${spec}
`;
}

export function git(folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd: folder,
    env,
  });
}

/** Makes the folder a repository with one commit. */
export function commitAll(folder: string) {
  git(folder, "init", "--quiet", "--initial-branch=main");
  git(folder, "add", ".");
  git(folder, "commit", "--quiet", "--message=First");
}

export function repositoryWith(files: Record<string, string>) {
  const folder = folderWith(files);
  commitAll(folder);
  return folder;
}
