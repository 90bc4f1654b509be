/** The command `vela-ls`. The engine takes longest to start, so it goes before all other code is loaded. */
import { EngineThread } from "../host/engine-thread";

/** `lsp` and `watch` start their engine when they first need one, and the others have none. */
const withoutEngine = /^(lsp|fetch|watch|help|-.*|)$/;

if (!withoutEngine.test(process.argv[2] ?? "")) EngineThread.prepare(__dirname);
void import("./program");
