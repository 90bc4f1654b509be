import { failureOf } from "../../cluster/failure";
import type { Attempt } from "../../protocol";

export async function attempt<T>(work: () => Promise<T>): Promise<Attempt<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
