import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import {
  createProtocolConnection,
  type Diagnostic,
  type InitializeResult,
  type LogMessageParams,
  MessageType,
  type PublishDiagnosticsParams,
} from "vscode-languageserver-protocol/node";
import { program } from "./cli";

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The built server in a process of its own, initialised, with a plain LSP client. */
export async function startServer(
  options: {
    root?: string;
    rootUri?: string;
    env?: NodeJS.ProcessEnv;
    settings?: object;
    capabilities?: object;
  } = {},
) {
  const env = { ...process.env, ...options.env };
  const child = spawn(process.execPath, [program, "lsp", "--stdio"], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const versions = new Map<string, number>();
  const published = new Map<string, PublishDiagnosticsParams>();
  const listeners = new Set<() => void>();
  connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
    published.set(params.uri, params);
    listeners.forEach((listener) => listener());
  });
  /** The server logs there each exception that nothing caught. */
  const loggedErrors: string[] = [];
  connection.onNotification("window/logMessage", ({ type, message }: LogMessageParams) => {
    if (type === MessageType.Error) loggedErrors.push(message);
  });
  connection.listen();
  const { capabilities } = await connection.sendRequest<InitializeResult>("initialize", {
    processId: process.pid,
    rootUri: options.root ? pathToFileURL(options.root).href : (options.rootUri ?? null),
    capabilities: options.capabilities ?? {},
    initializationOptions: options.settings,
  });
  await connection.sendNotification("initialized", {});

  return {
    connection,
    capabilities,
    loggedErrors,
    pid: child.pid!,

    /** Opens the document, or replaces its text if it is open. */
    async open(uri: string, text: string) {
      const version = (versions.get(uri) ?? 0) + 1;
      versions.set(uri, version);
      const languageId = uri.endsWith(".cue") ? "cue" : "yaml";
      await (version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { uri, languageId, version, text },
          })
        : connection.sendNotification("textDocument/didChange", {
            textDocument: { uri, version },
            contentChanges: [{ text }],
          }));
    },

    async close(uri: string) {
      versions.delete(uri);
      published.delete(uri);
      await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
    },

    /** Waits for diagnostics of the newest text that are `wanted`. */
    diagnostics(uri: string, wanted: (diagnostics: Diagnostic[]) => boolean = () => true) {
      return new Promise<Diagnostic[]>((resolve) => {
        const look = () => {
          const latest = published.get(uri);
          if (latest === undefined || latest.version !== versions.get(uri) || !wanted(latest.diagnostics))
            return;
          listeners.delete(look);
          resolve(latest.diagnostics);
        };
        listeners.add(look);
        look();
      });
    },

    /** Gives the exit code. */
    async stop() {
      const exited = once(child, "exit");
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      const [code] = await exited;
      connection.dispose();
      return code;
    },
  };
}
