import { Evaluator } from "../cue/engine/evaluator";
import type { Core } from "../features/core";
import { librariesFor } from "../vela/packages/libraries";
import { Workspace } from "../workspace/workspace";
import { builtInsIn } from "./built-in-kinds";
import { DefinitionCache } from "./definition-cache";
import { disk } from "./disk";
import { GitTerraformModules } from "./terraform-modules";
import { WorkerEngine, type WorkerOptions } from "./worker-engine";

/** The core on this machine's disk. `engineFolder` holds the engine, which starts only when first needed. */
export function createCore(
  engineFolder: string,
  options: WorkerOptions = {},
): { core: Core; workspace: Workspace } {
  const workspace = new Workspace(disk, builtInsIn(engineFolder), new DefinitionCache());
  const evaluatorOn = (engine: WorkerEngine): Evaluator =>
    new Evaluator(engine, (text) => librariesFor(workspace, text));
  const core = {
    evaluator: evaluatorOn(new WorkerEngine(engineFolder, options)),
    background: evaluatorOn(new WorkerEngine(engineFolder, { idleMilliseconds: 20_000 })),
    environment: workspace,
    modules: new GitTerraformModules(),
  };
  return { core, workspace };
}
