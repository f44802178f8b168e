import { listed } from '../../../shared/basics/text.ts';
import { isLabelKey, isLabelValue } from '../../../shared/model/labels.ts';
import type { Labels, NodeTerm, Requirement } from '../kube/fields.ts';
import { doubt, HOSTNAME, type ModelNode, type Reason } from './model-node.ts';

function integer(text = ''): bigint | undefined {
  const value = /^[+-]?\d{1,63}$/.test(text) ? BigInt(text) : undefined;
  return value !== undefined && BigInt.asIntN(64, value) === value ? value : undefined;
}

/** The scheduler takes a term that it cannot parse as one that no node matches. */
function isValid({ key, operator, values }: Requirement): boolean {
  if (!isLabelKey(key) || !values.every(isLabelValue)) return false;
  if (operator === 'In' || operator === 'NotIn') return values.length > 0;
  if (operator === 'Exists' || operator === 'DoesNotExist') return values.length === 0;
  return (operator === 'Gt' || operator === 'Lt') && values.length === 1 && integer(values[0]) !== undefined;
}

export function holds({ key, operator, values }: Requirement, labels: Labels): boolean {
  const value = labels.get(key);
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  if (operator === 'In' || operator === 'NotIn') return values.includes(value) === (operator === 'In');
  if (operator !== 'Gt' && operator !== 'Lt') return operator === 'Exists';
  const [amount, bound] = [integer(value), integer(values[0])];
  if (amount === undefined || bound === undefined) return false;
  return operator === 'Gt' ? amount > bound : amount < bound;
}

function wish({ key, operator, values }: Requirement): string {
  if (operator === 'In') return values.length === 1 ? `${key}=${values[0]}` : `${key} in (${listed(values)})`;
  if (operator === 'NotIn') return `${key} not in (${listed(values)})`;
  if (operator === 'Exists' || operator === 'DoesNotExist') return `${operator === 'Exists' ? 'a' : 'no'} label ${key}`;
  return `${key} ${{ Gt: '>', Lt: '<' }[operator] ?? operator} ${listed(values)}`;
}

/** Who makes a demand on a node's labels. */
export interface Demand {
  kind: Reason['kind'];
  /** Such as "the pod selects". */
  lead: string;
  /** `own` is the node's value for the label. */
  fix(unmet: Requirement, own?: string): string;
}

export function unmet(requirements: readonly Requirement[], node: ModelNode, { kind, lead, fix }: Demand): Reason[] {
  return requirements.flatMap((it): Reason | [] => {
    if (node.blank?.label(it.key)) return doubt(kind, `${lead} ${wish(it)}, and ${node.blank.reason}`);
    if (holds(it, node.labels)) return [];
    const says = `${lead} ${wish(it)}`;
    const value = node.labels.get(it.key);
    const has =
      it.key === HOSTNAME
        ? 'a new node gets a new name'
        : `it has ${value === undefined ? 'no such label' : `${it.key}=${value}`}`;
    const need = it.operator === 'In' || it.operator === 'Exists' ? { ...it, says } : undefined;
    return { kind, says: `${says}, and ${has}`, fix: fix(it, it.key === HOSTNAME ? undefined : value), need };
  });
}

function faultsOf({ matchExpressions, matchFields }: NodeTerm, node: ModelNode, demand: Demand): Reason[] {
  const { kind, lead } = demand;
  if (matchExpressions.length + matchFields.length === 0)
    return [{ kind, says: `${lead} an empty term, which matches no node`, fix: 'Remove the empty term.' }];
  const invalid = matchExpressions.filter((it) => !isValid(it));
  // No name that a pod can give is a new node's.
  const named = matchFields.filter(({ operator, values }) => operator !== 'NotIn' || values.length !== 1);
  return [
    ...invalid.map(({ key, operator, values }) => ({
      kind,
      says: `${lead} "${key} ${operator} (${listed(values)})", which is not valid and so matches no node`,
      fix: 'Correct it: In and NotIn take values, Exists and DoesNotExist none, and Gt and Lt one whole number.',
    })),
    ...named.map(({ values }) => ({
      kind,
      says: `${lead} the node named ${listed(values)}, and a new node gets a new name`,
      fix: 'Select nodes by a label, and not by name.',
    })),
    ...unmet(matchExpressions.filter(isValid), node, demand),
  ];
}

export function certain(reasons: readonly Reason[]): Reason[] {
  return reasons.filter(({ isDoubt }) => !isDoubt);
}

/** Nothing if some term holds, and otherwise what the nearest one lacks. */
export function unmetTerms(terms: readonly NodeTerm[], node: ModelNode, demand: Demand): Reason[] {
  const all = terms.length > 0 ? terms : [{ matchExpressions: [], matchFields: [] }];
  const [nearest = []] = all
    .map((term) => faultsOf(term, node, demand))
    .sort((a, b) => certain(a).length - certain(b).length || a.length - b.length);
  const others = all.length > 1 ? ` (the nearest of ${all.length} alternatives)` : '';
  return nearest.map((reason) => ({ ...reason, says: reason.says + others }));
}
