/** Gets the chart `vela-core` from a Helm repository. Failures are errors in plain words. */
import { parse } from "yaml";
import { type Json, listAt, stringAt } from "../base/json";
import { messageOf } from "../base/problem";
import { chooseChart, parseRelease } from "../vela/chart-version";
import { isAtLeast, parseVersion } from "../vela/version";
import type { ChartWish } from "../workspace/library";
import { httpGet } from "./http-get";

const official = "https://kubevela.github.io/charts";
const officialBefore19 = "https://charts.kubevela.net/core";

export interface DownloadLimits {
  readonly indexBytes: number;
  readonly archiveBytes: number;
  readonly timeoutMs: number;
}

export const downloadLimits: DownloadLimits = {
  indexBytes: 32 * 2 ** 20,
  archiveBytes: 10 * 2 ** 20,
  timeoutMs: 60_000,
};

class NotFound extends Error {}

/** The address that is given, else the environment's, else the official one for that version. */
export function repositoryFor(given: string | undefined, wish: ChartWish, env: NodeJS.ProcessEnv): string {
  const version = parseVersion(wish.pinned) ?? wish.version;
  return (
    given ||
    env.VELA_LS_CHART_REPOSITORY ||
    (version && !isAtLeast(version, "1.9") ? officialBefore19 : official)
  );
}

export async function downloadChart(
  repository: string,
  { pinned, version }: ChartWish,
  limits: DownloadLimits,
): Promise<{ version: string; archive: Buffer }> {
  const base = URL.canParse(repository) ? new URL(repository) : undefined;
  if (base === undefined || !/^https?:$/.test(base.protocol))
    throw new Error("The address of the chart repository must start with https:// or http://.");
  base.pathname = base.pathname.replace(/\/*$/, "/");
  const archiveAt = (url: URL): Promise<Buffer> => get(url, base, limits.archiveBytes, limits.timeoutMs);
  const usualPlace = (release: string): URL => new URL(`vela-core-${release}.tgz`, base);

  if (pinned !== undefined) {
    try {
      return { version: pinned, archive: await archiveAt(usualPlace(pinned)) };
    } catch (error) {
      if (!(error instanceof NotFound)) throw error;
    }
  }
  const index = new URL("index.yaml", base);
  const listed = releasesIn(await get(index, base, limits.indexBytes, limits.timeoutMs), index);
  const chosen = pinned ?? chooseChart([...listed.keys()], version);
  if (chosen === undefined || !listed.has(chosen)) {
    const other = chooseChart([...listed.keys()], parseVersion(pinned)) ?? chooseChart([...listed.keys()]);
    throw new Error(`${shown(base)} has no vela-core ${pinned ?? version}. It has ${other}, for one.`);
  }
  // A mirror's index may still name the original host, which is not the one that the user chose.
  const named = listed.get(chosen);
  return {
    version: chosen,
    archive: await archiveAt(named?.origin === base.origin ? named : usualPlace(chosen)),
  };
}

/** Each version of the chart, with its address if it has one. */
function releasesIn(bytes: Buffer, index: URL): Map<string, URL | undefined> {
  let entries: Json[] = [];
  try {
    const read = parse(bytes.toString(), {
      schema: "failsafe",
      logLevel: "error",
      uniqueKeys: false,
    }) as Json;
    entries = listAt(read, "entries", "vela-core");
  } catch {
    // It is reported below, like any other page that is no index.
  }
  const releases = new Map(
    entries.flatMap((entry) => {
      const release = parseRelease(stringAt(entry, "version") ?? "");
      const url = stringAt(entry, "urls", 0);
      return release
        ? [[release, url && URL.canParse(url, index.href) ? new URL(url, index) : undefined] as const]
        : [];
    }),
  );
  if (releases.size === 0) throw new Error(`${shown(index)} is no Helm index that lists vela-core.`);
  return releases;
}

async function get(url: URL, base: URL, maxBytes: number, timeoutMs: number): Promise<Buffer> {
  const signal = AbortSignal.timeout(timeoutMs);
  const failure = (reason: string): string => `Could not download ${shown(url)}. ${reason}`;
  try {
    const response = await httpGet(url, base, signal);
    const { statusCode = 0 } = response;
    if (statusCode < 200 || statusCode > 299) {
      response.destroy();
      throw new (statusCode === 404 ? NotFound : Error)(`The server answered ${statusCode}.`);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`It is larger than ${maxBytes / 2 ** 20} MB.`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const isCut = (error as NodeJS.ErrnoException).code === "ECONNRESET";
    const reason = isCut ? "The connection failed before the end." : messageOf(error);
    const message = failure(signal.aborted ? `It took more than ${timeoutMs / 1000} seconds.` : reason);
    throw new (error instanceof NotFound ? NotFound : Error)(message, { cause: error });
  }
}

/** Without a password or a token. */
function shown({ origin, pathname }: URL): string {
  return origin + pathname;
}
