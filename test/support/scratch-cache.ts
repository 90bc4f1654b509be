/** Keeps every test, and all that it starts, away from the developer's cached definitions and the real repository. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const folder = mkdtempSync(path.join(tmpdir(), "vela-cache-"));
process.env.XDG_CACHE_HOME = folder;
process.env.VELA_LS_CHART_REPOSITORY = "none";
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
