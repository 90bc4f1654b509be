import { messageOf } from "../base/problem";
import type { ChartWish } from "../workspace/library";
import { definitionsInChart } from "./chart-archive";
import { downloadChart, downloadLimits, repositoryFor } from "./chart-repository";
import type { DefinitionCache } from "./definition-cache";

export interface FetchedChart {
  readonly version: string;
  readonly folder: string;
  readonly definitions: number;
}

/** Puts the built-in definitions into the cache. It rejects in plain words, and then the cache is as it was. */
export async function fetchChart(
  cache: DefinitionCache,
  wish: ChartWish,
  repository?: string,
  limits = downloadLimits,
): Promise<FetchedChart> {
  const { version, archive } = await downloadChart(
    repositoryFor(repository, wish, process.env),
    wish,
    limits,
  );
  const definitions = await definitionsInChart(archive);
  const { folder, count } = await cache.storeChart(version, definitions).catch((error: unknown) => {
    throw new Error(`Could not write to ${cache.chartsFolder}. ${messageOf(error)}`);
  });
  return { version, folder, definitions: count };
}
