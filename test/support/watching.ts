/** The two ways in which users watch a cluster, each through the built program. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import {
  applicationsNotification,
  contextsRequest,
  focusRequest,
  unwatchRequest,
  watchApplicationsRequest,
} from "../../server/src/protocol";
import { program } from "./cli";
import { eventually } from "./cluster";
import { FeedRecorder } from "./feed";
import { startServer } from "./lsp";

/** `vela-ls watch NAME --json`. */
export function watchByCli(name: string, env: NodeJS.ProcessEnv, ...args: string[]) {
  const child = spawn(process.execPath, [program, "watch", name, "--json", ...args], { env });
  const ended = once(child, "exit");
  const watch = {
    child,
    /** With the exit code and the signal. */
    ended,
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- as printed
    results: [] as any[],
    errors: "",
    /** Waits until the newest result passes. */
    until: (check: (result) => void) =>
      eventually(() => {
        assert.ok(watch.results.length > 0, watch.errors);
        check(watch.results.at(-1));
        return watch.results.at(-1);
      }),
    shows: (health: string, staleKind?: string) =>
      watch.until((result) =>
        assert.deepEqual([result.health, result.stale?.kind], [health, staleKind], JSON.stringify(result)),
      ),
    stop: () => (child.kill(), ended),
  };
  createInterface(child.stdout).on("line", (line) => watch.results.push(JSON.parse(line).result));
  child.stderr.on("data", (text) => (watch.errors += text));
  return watch;
}

/** The language server, watching the current context. */
export async function watchByLsp(env: NodeJS.ProcessEnv, root?: string) {
  const server = await startServer({ env, root });
  const { connection } = server;
  const seen = new FeedRecorder();
  const { targets, current } = await connection.sendRequest(contextsRequest, {});
  connection.onNotification(applicationsNotification, (changes) => seen.record(changes));
  const target = targets.find(({ context }) => context === current)!;
  await connection.sendRequest(watchApplicationsRequest, { id: 1, target });
  return {
    ...server,
    seen,
    focus: (names: string[], others: boolean) =>
      connection.sendRequest(focusRequest, {
        id: 1,
        applications: names.map((name) => ({ namespace: "default", name })),
        others,
      }),
    unwatch: () => connection.sendRequest(unwatchRequest, { id: 1 }),
  };
}
