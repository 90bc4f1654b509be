/** Charts made in memory, and a Helm repository on the loopback address. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { Header, type HeaderData } from "tar";

export const chartFolder = "vela-core/templates/defwithtemplate";

/** A component in YAML whose output says which copy it is. `more` is further lines of `spec`. */
export function yamlComponent(name: string, mark: string, namespace = "vela-system", more = "") {
  return `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  name: ${name}
  namespace: ${namespace}
spec:
  ${more}
  workload: {definition: {apiVersion: v1, kind: ConfigMap}}
  schematic:
    cue:
      template: |
        output: {apiVersion: "v1", kind: "ConfigMap", data: {mark: "${mark}", text: parameter.text}}
        parameter: {
          // +usage=What it says
          text: *"hello" | string
          unused?: int
        }
`;
}

export function archiveOf(entries: (HeaderData & { text?: string | Buffer })[]) {
  const blocks = entries.flatMap(({ text = "", ...data }) => {
    const body = Buffer.from(text);
    const header = new Header({ type: "File", mode: 0o644, size: body.length, ...data });
    header.encode();
    return [header.block!, body, Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function chartOf(version: string, ...more: Parameters<typeof archiveOf>[0]) {
  const text = yamlComponent("webservice", version, '{{ include "systemDefinitionNamespace" . }}');
  return archiveOf([
    { path: "vela-core/Chart.yaml", text: `version: ${version}` },
    { path: `${chartFolder}/webservice.yaml`, text },
    ...more,
  ]);
}

type Page = string | Buffer | ((request: IncomingMessage, response: ServerResponse) => void);

export async function startRepository(versions: string[]) {
  const entries = versions.map((version) => ({ version, urls: [`vela-core-${version}.tgz`] }));
  const pages = new Map<string, Page>([
    ["index.yaml", JSON.stringify({ entries: { "vela-core": entries } })],
    ...versions.map((version) => [`vela-core-${version}.tgz`, chartOf(version)] as const),
  ]);
  const server = createServer((request, response) => {
    const page = pages.get(request.url!.replace("/charts/", ""));
    if (typeof page === "function") page(request, response);
    else response.writeHead(page === undefined ? 404 : 200).end(page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/charts`,
    pages,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Repository = Awaited<ReturnType<typeof startRepository>>;
