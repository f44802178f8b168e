import type { Cause } from './causes.ts';
import type { Verdict } from './verdict.ts';

/** A group that the pod asks for by its labels is nearer than one that it does not. */
const COSTS: Record<Cause['kind'] | NonNullable<Cause['fault']>, number> = {
  picture: 0.5,
  typo: 1,
  taint: 2,
  port: 3,
  topology: 3,
  resource: 3,
  zones: 3,
  untagged: 3.5,
  volume: 4,
  selector: 5,
};

/** The lower, the less has to change. */
export function distanceOf({ fits, causes, risks, node, candidate: { blockers } }: Verdict): number {
  const costOf = ({ kind, fault, resource }: Cause): number =>
    // A device that it lacks altogether is as far off as a label.
    COSTS[fault ?? (resource && !node.allocatable.get(resource) ? 'selector' : kind)];
  const misfit = fits === false ? causes.reduce((total, it) => total + costOf(it), 2) : Number(fits === null);
  return misfit + (blockers.length > 0 ? 1.5 : 0) + (risks.length > 0 ? 0.25 : 0);
}
