/** A real etcd and kube-apiserver on loopback. Until a test starts the controller, it writes each status itself. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import https from "node:https";
import { type AddressInfo, createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { corpusMissing, corpusPath } from "./corpus";
import { Kubelet } from "./kubelet";
import { findProgram } from "./programs";
import { suiteNeeding } from "./skip";

const absent = ["etcd", "kube-apiserver", "kubectl"].filter((name) => findProgram(name) === undefined);

export const clusterMissing =
  absent.length > 0 ? `${absent.join(", ")} on the PATH or in TEST_PARTS` : corpusMissing;

export function clusterSuite(title: string, body: (this: Mocha.Suite) => void) {
  suiteNeeding(title, clusterMissing, body);
}

/** A suite that needs KubeVela's controller. No registry has that program, so without `VELA_CORE` there is none. */
export function controllerSuite(title: string, body: (this: Mocha.Suite) => void) {
  if (process.env.VELA_CORE) clusterSuite(title, body);
}

export class TestCluster {
  readonly home = mkdtempSync(path.join(os.tmpdir(), "vela-cluster-"));
  /** Its current context, `test`, is an administrator. The user of `guest` has no rights until given some. */
  readonly kubeconfig = this.file("kubeconfig");
  /** For every process under test, so that none can find the developer's own clusters. */
  readonly env = { HOME: this.home, KUBECONFIG: this.kubeconfig };
  readonly tokens = { admin: randomUUID(), guest: randomUUID() };
  readonly server: string;
  private etcd?: ChildProcess;
  private apiServer?: ChildProcess;
  private readonly controllers: ChildProcess[] = [];
  private kubelet?: Kubelet;
  private agent?: https.Agent;

  private constructor(private readonly ports: number[]) {
    this.server = `https://127.0.0.1:${ports[0]}`;
  }

  static async start({ kubeVela = true } = {}) {
    const cluster = new TestCluster(await freePorts(3));
    try {
      cluster.writeCredentials();
      cluster.startEtcd();
      await cluster.startApiServer();
      if (kubeVela) await cluster.installKubeVela();
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  async stop() {
    this.kubelet?.stop();
    this.agent?.destroy();
    await Promise.all([...this.controllers, this.apiServer, this.etcd].map((each) => end(each, "SIGKILL")));
    rmSync(this.home, { recursive: true, force: true });
  }

  /** The CRDs, and the namespace of definitions. */
  async installKubeVela() {
    await this.kubectl(["apply", "--server-side", "-f", corpusPath("crds")]);
    await eventually(() => this.kubectl(["wait", "--for=condition=Established", "crd", "--all"]));
    const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "vela-system" } };
    await this.kubectl(["apply", "--server-side", "-f", "-"], namespace);
  }

  /** Kubernetes' own controllers, which make a Deployment's pods, and a stand-in that runs those. */
  startWorkloads() {
    if (this.kubelet) return this.kubelet;
    const manager = this.launch("kube-controller-manager", [
      `--kubeconfig=${this.kubeconfig}`,
      "--secure-port=0",
      "--leader-elect=false",
      "--controllers=deployment,replicaset,garbagecollector,namespace",
    ]);
    this.controllers.push(manager);
    return (this.kubelet = new Kubelet(this));
  }

  /** As `startWorkloads`, with the controller that `VELA_CORE` names and these built-in definitions. */
  async startController(definitions = ["webservice"]) {
    const kubelet = this.startWorkloads();
    await this.installDefinitions(...definitions);
    const [port] = await freePorts(1);
    const args = [
      "--metrics-addr=0",
      `--health-addr=127.0.0.1:${port}`,
      "--use-webhook=false",
      // As in its chart.
      "--feature-gates=ZstdResourceTracker=true,ZstdApplicationRevision=true",
    ];
    this.controllers.push(this.launch("vela-core", args, path.resolve(process.env.VELA_CORE!)));
    await this.untilReady("vela-core", async () => {
      const response = await fetch(`http://127.0.0.1:${port}/readyz`);
      if (!response.ok) throw new Error(await response.text());
    });
    return kubelet;
  }

  /** Built-in ones, by name. */
  async installDefinitions(...names: string[]) {
    for (const name of names) {
      const chartFile = readFileSync(corpusPath("definitions/1.10", `${name}.yaml`), "utf8");
      await this.kubectl(
        ["apply", "--server-side", "-f", "-"],
        chartFile.replace(/\{\{.*\}\}/, "vela-system"),
      );
    }
  }

  /** One request by the administrator, which is far quicker than kubectl. A PATCH is a merge patch. */
  async api(method: string, apiPath: string, body?: object) {
    this.agent ??= new https.Agent({ keepAlive: true, ca: this.tls.cert });
    const headers = {
      Authorization: `Bearer ${this.tokens.admin}`,
      "Content-Type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    };
    const request = https.request(this.server + apiPath, { method, headers, agent: this.agent });
    const [response] = await once(request.end(body && JSON.stringify(body)), "response");
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${apiPath}: ${answer}`);
    return JSON.parse(answer);
  }

  /** The API server's own, which is good for any port of 127.0.0.1. */
  get tls() {
    const [cert, key] = ["crt", "key"].map((ending) => readFileSync(this.file(`certs/apiserver.${ending}`)));
    return { cert, key };
  }

  async kubectl(args: string[], input?: object | string) {
    const running = promisify(execFile)(findProgram("kubectl")!, args, { env: this.env, maxBuffer: 2 ** 26 });
    running.child.stdin!.end(typeof input === "object" ? JSON.stringify(input) : input);
    return (await running).stdout;
  }

  async get(kind: string, name: string, namespace = "default") {
    return JSON.parse(await this.kubectl(["get", kind, name, "-n", namespace, "-o", "json"]));
  }

  /** Merges `status` into an Application's. As the controller does, it stamps the generation observed. */
  async patchStatus(name: string, status: object, namespace = "default") {
    const observedGeneration = (await this.get("application", name, namespace)).metadata.generation;
    const patch = JSON.stringify({ status: { observedGeneration, ...status } });
    const how = ["--subresource=status", "--type=merge", "-p", patch];
    await this.kubectl(["patch", "application", name, "-n", namespace, ...how]);
  }

  /** Creates a namespace, in which alone the user of the context `guest` may work with Applications. */
  async admitGuest(namespace: string) {
    const create = (...args: string[]) => this.kubectl(["create", ...args, "-n", namespace]);
    await create("namespace", namespace);
    await create("role", "guest", "--verb=get,list,watch,create,patch", "--resource=applications");
    await create("rolebinding", "guest", "--role=guest", "--user=guest");
    await this.kubectl(["config", "set-context", "guest", "--namespace", namespace]);
    await eventually(() => this.kubectl(["--context=guest", "get", "applications"]));
  }

  async stopApiServer(signal: NodeJS.Signals = "SIGTERM") {
    await end(this.apiServer, signal);
  }

  async startApiServer() {
    this.apiServer = this.launch("kube-apiserver", [
      `--etcd-servers=http://127.0.0.1:${this.ports[1]}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      `--secure-port=${this.ports[0]}`,
      "--endpoint-reconciler-type=none",
      `--cert-dir=${this.file("certs")}`,
      `--token-auth-file=${this.file("tokens.csv")}`,
      "--authorization-mode=RBAC",
      `--service-account-key-file=${this.file("signing.key")}`,
      `--service-account-signing-key-file=${this.file("signing.key")}`,
      "--service-account-issuer=https://127.0.0.1",
      "--service-cluster-ip-range=10.0.0.0/24",
      "--disable-admission-plugins=ServiceAccount",
      // The watch cache needs a newer etcd than some distributions have.
      "--watch-cache=false",
      // Otherwise an open watch delays the shutdown by a minute.
      "--shutdown-watch-termination-grace-period=1s",
    ]);
    await this.untilReady("kube-apiserver", async () => {
      await this.kubectl(["get", "--raw", "/readyz"]);
      await this.kubectl(["get", "--raw", "/api/v1/namespaces/default"]);
    });
  }

  async restartApiServer() {
    await this.stopApiServer();
    await this.startApiServer();
  }

  private async untilReady(program: string, check: () => Promise<void>) {
    try {
      await eventually(check, 90_000);
    } catch (cause) {
      const log = readFileSync(this.file(`${program}.log`), "utf8").slice(-2000);
      throw new Error(`${program} did not become ready. Its log ends:\n${log}`, { cause });
    }
  }

  private startEtcd() {
    const [clients, peers] = this.ports.slice(1).map((port) => `http://127.0.0.1:${port}`);
    this.etcd = this.launch("etcd", [
      `--data-dir=${this.file("etcd")}`,
      `--listen-client-urls=${clients}`,
      `--advertise-client-urls=${clients}`,
      `--listen-peer-urls=${peers}`,
      `--initial-advertise-peer-urls=${peers}`,
      `--initial-cluster=default=${peers}`,
    ]);
  }

  private writeCredentials() {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    writeFileSync(this.file("signing.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
    const { admin, guest } = this.tokens;
    writeFileSync(this.file("tokens.csv"), `${admin},admin,1,system:masters\n${guest},guest,2\n`);
    const cluster = { server: this.server, "certificate-authority": this.file("certs/apiserver.crt") };
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster }],
      users: Object.entries(this.tokens).map(([name, token]) => ({ name, user: { token } })),
      contexts: [
        { name: "test", context: { cluster: "test", user: "admin" } },
        { name: "guest", context: { cluster: "test", user: "guest" } },
      ],
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config));
  }

  private launch(program: string, args: string[], file = findProgram(program)!) {
    const log = openSync(this.file(`${program}.log`), "a");
    const child = spawn(file, args, { env: this.env, stdio: ["ignore", log, log] });
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    child.once("exit", () => process.off("exit", kill));
    return child;
  }

  private file(name: string) {
    return path.join(this.home, name);
  }
}

/** The status that the controller writes while it deploys these components, and once all are healthy. */
export function statusOf(revision: string, services: { name: string; healthy: boolean; message?: string }[]) {
  const done = services.every((service) => service.healthy);
  return {
    status: done ? "running" : "runningWorkflow",
    latestRevision: { name: revision, revision: Number(revision.replace(/.*-v/, "")) },
    services,
    workflow: {
      appRevision: revision,
      mode: "DAG-DAG",
      status: done ? "succeeded" : "executing",
      suspend: false,
      terminated: false,
      finished: done,
      steps: services.map(({ name, healthy }) => ({
        id: name,
        name,
        type: "apply-component",
        phase: healthy ? "succeeded" : "running",
      })),
    },
  };
}

/** Tries `check` until it no longer throws. The limit only ends a test that has failed. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 45_000): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (let pause = 10; ; pause = Math.min(pause * 2, 400)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function end(child: ChildProcess | undefined, signal: NodeJS.Signals) {
  if (child === undefined || child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}
