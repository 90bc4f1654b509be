/**
 * A kubeconfig's `exec` plugin. The client library's runner never ends one that hangs, and runs one for each
 * request if its token has no expiry.
 */
import type { ChildProcess } from "node:child_process";
import { homedir } from "node:os";
// On Windows, Node's own cannot start a plugin that is a script, such as gcloud.cmd.
import spawn from "cross-spawn";
import { type JsonObject, listAt, stringAt, stringsAt } from "../base/json";
import { objectIn } from "./json-text";
import type { Environment } from "./kubeconfig";

export interface Login {
  readonly token?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly expiry: number;
}

/** After two runs in a row that were no use, the next must wait. The pause doubles. */
const pauseMs = { first: 500, longest: 15_000 };

export class LoginPlugin {
  /** The last run. All callers share it, so that a plugin that waits for the user opens one login page. */
  private outcome?: Promise<Login>;
  private login?: Login;
  private goodUntil = 0;
  private endedAt = 0;
  private setbacks = 0;

  constructor(
    private readonly exec: JsonObject,
    private readonly info: JsonObject,
    private readonly env: Environment,
    private readonly limitMs: number,
  ) {}

  current(): Promise<Login> {
    if (this.outcome !== undefined && Date.now() < this.goodUntil) return this.outcome;
    this.goodUntil = Infinity;
    this.login = undefined;
    this.outcome = this.run().then(
      (login) => {
        this.endedAt = Date.now();
        this.goodUntil = Math.max(login.expiry, this.endedAt + pauseMs.first);
        return (this.login = login);
      },
      (error: unknown) => {
        this.goodUntil = Date.now() + this.nextPause();
        throw error;
      },
    );
    return this.outcome;
  }

  /** A token can be revoked before it expires. Of the many requests that find so, only the first counts. */
  judge(login: Login, isAccepted: boolean): void {
    if (login !== this.login) return;
    if (isAccepted) this.setbacks = 0;
    else [this.login, this.goodUntil] = [undefined, this.endedAt + this.nextPause()];
  }

  private nextPause(): number {
    return ++this.setbacks < 2 ? 0 : Math.min(pauseMs.first * 2 ** (this.setbacks - 2), pauseMs.longest);
  }

  private async run(): Promise<Login> {
    const own = listAt(this.exec, "env").map((each): [string, string] => [
      stringAt(each, "name") ?? "",
      stringAt(each, "value") ?? "",
    ]);
    const info = { apiVersion: this.exec.apiVersion, kind: "ExecCredential", spec: this.info };
    const env = {
      ...process.env,
      ...this.env,
      ...Object.fromEntries(own),
      KUBERNETES_EXEC_INFO: JSON.stringify(info),
    };
    const command = stringAt(this.exec, "command");
    if (!command) throw new Error("its login plugin has no command. Mend the kubeconfig.");
    const child = spawn(command, stringsAt(this.exec, "args"), {
      env,
      // On Windows the current folder is searched first, and the workspace must not supply the plugin.
      cwd: process.platform === "win32" ? homedir() : undefined,
      stdio: ["ignore", "pipe", "pipe"],
      // A group of its own lets us end what a script has started, too.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    const { code, stdout, stderr } = await outputOf(child, this.limitMs).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
        const hint = stringAt(this.exec, "installHint")?.trim() || "Install it, or put it on the PATH.";
        throw new Error(`its login plugin ${command} was not found. ${hint}`);
      },
    );
    if (code === 0) return loginIn(stdout);
    const secrets = own.filter(([name]) => /secret|token|password|key/i.test(name)).map(([, value]) => value);
    const said = withoutSecrets(stderr, secrets).trim().slice(-500).replace(/\.$/, "");
    throw new Error(`${said || "its login plugin failed"}. ${tryKubectl}`);
  }
}

export const tryKubectl = "Try kubectl in a terminal.";

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The child outlives neither the limit nor this process. */
function outputOf(
  child: ChildProcess,
  limitMs: number,
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      output[name] = (output[name] + text).slice(-1_000_000);
    });
  const kill = (): void => {
    try {
      if (child.pid) process.kill(process.platform === "win32" ? child.pid : -child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const passOn = (signal: NodeJS.Signals): void => {
    kill();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  process.once("exit", kill);
  for (const signal of endingSignals) process.prependOnceListener(signal, passOn);

  let deadline: NodeJS.Timeout;
  return new Promise<number | null>((resolve, reject) => {
    child.on("error", reject).on("close", resolve);
    deadline = setTimeout(() => {
      kill();
      reject(new Error(`its login plugin did not finish, and was ended. ${tryKubectl}`));
    }, limitMs);
  })
    .then((code) => ({ code, ...output }))
    .finally(() => {
      clearTimeout(deadline);
      process.off("exit", kill);
      for (const signal of endingSignals) process.off(signal, passOn);
    });
}

function loginIn(output: string): Login {
  const credential = objectIn(output);
  const field = (name: string): string | undefined => stringAt(credential, "status", name) || undefined;
  const [token, cert, key] = [field("token"), field("clientCertificateData"), field("clientKeyData")];
  if (!token && !cert) throw new Error(`its login plugin printed no credential. ${tryKubectl}`);
  return { token, cert, key, expiry: Date.parse(field("expirationTimestamp") ?? "") || Infinity };
}

/** A plugin that fails may print what it was given, or what it got. */
function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter(Boolean)
    .reduce((rest, secret) => rest.replaceAll(secret, "…"), text)
    .replace(/\beyJ[\w.-]{16,}/g, "…")
    .replace(/(\bBearer |(?:token|secret|password)(?:"\s*:\s*"|=))[^\s"&]+/gi, "$1…");
}
