/** `vela-ls fetch`: gets KubeVela's built-in definitions into the cache. */
import { messageOf } from "../base/problem";
import { findConfigurations } from "../host/configurations";
import { DefinitionCache } from "../host/definition-cache";
import { uriOf } from "../host/disk";
import { fetchChart } from "../host/fetch-chart";
import { parseRelease } from "../vela/chart-version";
import { parseVersion } from "../vela/version";
import type { ChartWish } from "../workspace/library";
import { printable } from "./printable";
import { UsageError } from "./usage-error";

export interface FetchOptions {
  repository?: string;
  json?: boolean;
}

/** Gives the exit code. */
export async function runFetch(
  asked: string | undefined,
  { repository, json }: FetchOptions,
): Promise<number> {
  const wish = asked === undefined ? await configuredWish() : wishOf(asked);
  try {
    const fetched = await fetchChart(new DefinitionCache(), wish, repository);
    const { version, definitions, folder } = fetched;
    console.log(
      json
        ? JSON.stringify(fetched)
        : `Fetched ${definitions} definition${definitions === 1 ? "" : "s"} of vela-core ${version} into ${folder}`,
    );
    return 0;
  } catch (error) {
    console.error(`vela-ls: ${printable(messageOf(error))}`);
    return 1;
  }
}

function wishOf(asked: string): ChartWish {
  const pinned = parseRelease(asked);
  if (pinned === undefined && !/^v?\d+\.\d+$/.test(asked))
    throw new UsageError("The version must be a line such as 1.10, or a release such as 1.10.9.");
  return { pinned, version: parseVersion(asked) };
}

/** A mistake in the file may be in the very version, so nothing is fetched on a guess. */
async function configuredWish(): Promise<ChartWish> {
  const [configuration] = (await findConfigurations([uriOf(".")])).configurations;
  const wish = { pinned: configuration?.chart, version: configuration?.version };
  const mistake = configuration?.file.problems.find(({ severity }) => severity === "error");
  if (mistake && wish.pinned === undefined && wish.version === undefined)
    throw new UsageError(`Mend .vela-ls.yaml, or name a version. ${mistake.message}`);
  return wish;
}
