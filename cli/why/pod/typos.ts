import { distance } from 'fastest-levenshtein';
import { type ModelNode, meets, type Reason } from '../fit/model-node.ts';

/** Names that differ only in a number or a last letter, such as zones and `pool-a`, are siblings and not slips. */
function isSlipFor(typed: string, real: string): boolean {
  const [a, b] = [typed.toLowerCase(), real.toLowerCase()];
  if (a === b) return typed !== real;
  const stem = (text: string): string => text.replace(/(?<=[\d_.-])[a-z]$/, '').replace(/\d+/g, '');
  if (Math.abs(a.length - b.length) > 2 || stem(a) === stem(b)) return false;
  const isSwap = a.length > 1 && [...a].sort().join() === [...b].sort().join() && distance(a, b) === 2;
  return isSwap || distance(a, b) <= Math.min(Math.floor(b.length / 4), 2);
}

/** What the pod most likely meant to ask of this node. What some group really has is no slip. */
export function likelyTypo({ need, resource }: Reason, node: ModelNode, all: readonly ModelNode[]): string | undefined {
  if (resource && !all.some(({ allocatable }) => allocatable.has(resource)))
    return [...node.allocatable].find(([name, amount]) => amount > 0n && isSlipFor(resource, name))?.[0];
  if (!need || all.some(({ labels }) => meets(need, labels.get(need.key)))) return undefined;
  const { key, values } = need;
  const own = node.labels.get(key);
  if (own !== undefined) {
    // m5.large is a slip of the finger from m5.xlarge, and another type.
    const isType = /instance-type$|\/arch$/.test(key);
    return values.some((it) => (isType ? it.toLowerCase() === own : isSlipFor(it, own))) ? `${key}=${own}` : undefined;
  }
  const name = (text: string): string =>
    text
      .slice(text.indexOf('/') + 1)
      .replace(/[-_]/g, '')
      .toLowerCase();
  const meant = [...node.labels].find(
    ([other, value]) => meets(need, value) && (isSlipFor(key, other) || name(key) === name(other)),
  );
  return meant?.join('=');
}
