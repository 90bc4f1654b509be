/** The command `vela-ls`. The engine takes longest to start, so it goes before all other code is loaded. */
import { EngineThread } from "../host/engine-thread";

/** The server starts its engine when it first needs one, and the others have none. */
const withoutEngine = /^(lsp|fetch|watch|help|-.*|)$/;

if (!withoutEngine.test(process.argv[2] ?? "")) EngineThread.prepare(__dirname);
void import("./program");
