/** The end of `npm start`: runs the main job on examples/, then says how to see it in the editor. */
import { spawnSync } from "node:child_process";
import path from "node:path";
import { name } from "../package.json";

const root = path.resolve(__dirname, "..");
const component = "examples/definitions/web.cue";

for (const command of ["schema", "render", "status"]) {
  const args = [command, "examples/app.yaml", "--defs", "examples/definitions"];
  console.log(`\n$ vela-ls ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, ["dist/vela-ls.js", ...args], {
    cwd: root,
    stdio: "inherit",
  });
  if (status !== 0) process.exit(status ?? 1);
}

console.log(`
To see the same follow your typing in VS Code:

  code --install-extension ${name}.vsix
  code examples ${component}

Then run "KubeVela: Open All Previews" from the Command Palette.`);
