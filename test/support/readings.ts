import { beginObserving } from '../../shared/sources/observe.ts';
import { readForEachAmi } from '../../shared/user-data/read-user-data.ts';

/** One group, with nothing left to read later. */
export async function observeOne(...what: Parameters<typeof beginObserving>) {
  const observation = await beginObserving(...what);
  return observation && { ...observation.group, ...(await observation.readRest()) };
}

/** What a node registers with, on one of EKS's AMIs or on the user's own. */
export function readUserData(base64: string | undefined, ami?: string) {
  const { config, configOn } = readForEachAmi(base64);
  return configOn?.[ami] ?? config;
}
