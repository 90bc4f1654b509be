/** The command `vela-ls`. The engine takes longest to start, so it goes before all other code is loaded. */
import { EngineThread } from "../host/engine-thread";

const evaluating = ["check", "schema", "render", "status", "convert", "test", "explore", "docs"];

if (evaluating.includes(process.argv[2] ?? "")) EngineThread.prepare(__dirname);
void import("./program");
