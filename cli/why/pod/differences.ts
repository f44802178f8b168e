import type { ModelNode } from '../fit/model-node.ts';
import { amountText, rounded } from '../fit/requests.ts';
import { taintText } from '../group/template.ts';
import type { Candidate } from './candidate.ts';

/** What AWS and the tools put on every node, and pods seldom select. One that does gets a warning of its own. */
const PLUMBING =
  /^(?:beta\.kubernetes\.io\/(?:os|arch)|eks\.amazonaws\.com\/(?:nodegroup-image|sourceLaunchTemplate\w+)|k8s\.io\/cloud-provider-aws|alpha\.eksctl\.io\/(?:instance-id|cluster-name)|topology\.k8s\.aws\/.+)$/;
const ZONAL = /\/(?:zone|region)$/;

/** Where the template is not like a real node, in phrases. That is what changes once the group is empty. */
export function differences(real: ModelNode, template: ModelNode): string[] {
  const [realTaints, simulated] = [real.taints.map(taintText), template.taints.map(taintText)];
  const labels = [...real.labels].flatMap(([key, value]) => {
    const own = template.labels.get(key);
    if (own === value || PLUMBING.test(key) || ZONAL.test(key) || key.startsWith('beta.') || template.blank?.label(key))
      return [];
    return own === undefined ? `no label ${key}=${value}` : `${key}=${own}, not ${value}`;
  });
  const resources = [...real.allocatable].sort().flatMap(([name, amount]) => {
    const own = template.allocatable.get(name) ?? 0n;
    if (own === amount || name.startsWith('attachable-volumes-') || template.blank?.resource(name)) return [];
    return own === 0n
      ? `no ${name}`
      : `${amountText(name, own)} ${name}, not ${amountText(name, rounded(name, amount))}`;
  });
  return [
    ...realTaints.filter((it) => !simulated.includes(it)).map((it) => `no taint ${it}`),
    ...simulated.filter((it) => !realTaints.includes(it)).map((it) => `an extra taint ${it}`),
    ...labels,
    ...resources,
  ];
}

export function realNodeOf({ copies: [real], template }: Candidate): {
  realNode?: string;
  templateDifferences?: string[];
} {
  return real ? { realNode: real.copyOf, templateDifferences: differences(real, template) } : {};
}
