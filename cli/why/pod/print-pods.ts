import { once } from 'node:events';
import { indent, jsonText, print } from '../../output/terminal.ts';
import type { Pod } from '../kube/pods.ts';
import { addToBatches, type Batch, isStuck } from './batches.ts';
import type { Explanation } from './explain-pods.ts';
import { candidateJson, podJson } from './pod-json.ts';
import { podText } from './pod-text.ts';

// Each of these tells whether some pod has no group that can start.

export function printPodText(pods: readonly Pod[], explanation: Explanation, footer: string): boolean {
  const batches = new Map<string, Batch>();
  for (const pod of pods) addToBatches(batches, explanation.explain(pod));
  print(...podText(batches.values(), explanation), footer);
  return [...batches.values()].some((it) => it.isStuck);
}

/** Pod by pod, since the whole can be longer than a string may be. */
export async function printPodJson(pods: readonly Pod[], explanation: Explanation, envelope: object): Promise<boolean> {
  const {
    autoscaler: { state, installation, other },
    candidates,
    notes,
  } = explanation;
  const autoscaler = { state, version: installation?.version ?? null, otherProvisioner: other ?? null };
  const whole = jsonText({ ...envelope, groups: candidates.map(candidateJson), autoscaler, notes });
  const place = whole.indexOf('"pods": [') + '"pods": ['.length;
  let isAnyStuck = false;
  process.stdout.write(whole.slice(0, place));
  for (const [at, pod] of pods.entries()) {
    const explained = explanation.explain(pod);
    isAnyStuck ||= isStuck(explained);
    const text = `\n${indent(jsonText(podJson(explained)), 4)}${at < pods.length - 1 ? ',' : '\n  '}`;
    if (!process.stdout.write(text) && process.stdout.writableNeedDrain)
      await once(process.stdout, 'drain').catch(() => undefined);
  }
  print(whole.slice(place));
  return isAnyStuck;
}
