import type { Amounts } from '../kube/fields.ts';
import type { Container, PodSpec } from '../kube/pod-spec.ts';

const NOTHING: Amounts = new Map();
const IN_BYTES = /^(?:memory|ephemeral-storage|hugepages-.*)$/;
const POD_LEVEL = /^(?:cpu|memory|hugepages-.*)$/;

function merged(a: Amounts, b: Amounts, join: (a: bigint, b: bigint) => bigint): Amounts {
  const all = new Map(a);
  for (const [name, amount] of b) all.set(name, join(all.get(name) ?? 0n, amount));
  return all;
}

const plus = (a: Amounts, b: Amounts): Amounts => merged(a, b, (x, y) => x + y);
const larger = (a: Amounts, b: Amounts): Amounts => merged(a, b, (x, y) => (x - y > 0n ? x : y));

/** The scheduler counts CPU in thousandths, and all else in whole units. */
export function counted(amounts: Amounts): Amounts {
  return new Map([...amounts].map(([name, it]) => [name, name === 'cpu' ? it : (it + 999n) / 1000n]));
}

/**
 * What the scheduler sets aside for a pod. The API server fills a missing request from the limit, but only in a pod:
 * the autoscaler makes a DaemonSet's pod by itself, so that one is not `isDefaulted`.
 */
export function requestsOf(spec: PodSpec, isDefaulted = true): Amounts {
  const of = ({ resources: { requests, limits } }: Container): Amounts =>
    isDefaulted ? new Map([...limits, ...requests]) : requests;
  // A sidecar runs beside the init containers that follow it, and beside the application.
  let [sidecars, startUp] = [NOTHING, NOTHING];
  for (const container of spec.initContainers) {
    const running = plus(sidecars, of(container));
    if (container.restartPolicy === 'Always') sidecars = running;
    startUp = larger(startUp, running);
  }
  const containers = larger(spec.containers.map(of).reduce(plus, sidecars), startUp);

  const { requests, limits } = spec.resources;
  const fromLimits = [...limits].filter(
    ([name]) => isDefaulted && (!containers.has(name) || name.startsWith('hugepages-')),
  );
  const own = [...fromLimits, ...requests].filter(([name]) => POD_LEVEL.test(name));
  return counted(plus(new Map([...containers, ...own]), spec.overhead));
}

const UNITS = [
  ['Gi', 2n ** 30n],
  ['Mi', 2n ** 20n],
  ['G', 10n ** 9n],
  ['M', 10n ** 6n],
  ['Ki', 2n ** 10n],
] as const;

const MIB = 2n ** 20n;

/** Rounded down to whole MiB, if it is so many bytes that nobody would write them out. */
export function rounded(name: string, amount: bigint): bigint {
  return IN_BYTES.test(name) && amount > MIB && amount % 10n ** 6n !== 0n ? amount - (amount % MIB) : amount;
}

/** A counted amount as it would be written in a manifest. */
export function amountText(name: string, amount: bigint): string {
  if (name === 'cpu') return amount % 1000n === 0n ? String(amount / 1000n) : `${amount}m`;
  const isBytes = amount > 0n && IN_BYTES.test(name);
  const unit = isBytes ? UNITS.find(([, size]) => amount % size === 0n) : undefined;
  return unit ? `${amount / unit[1]}${unit[0]}` : String(amount);
}
