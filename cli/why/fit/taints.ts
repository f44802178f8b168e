import { taintText } from '../group/template.ts';
import type { Toleration } from '../kube/pod-spec.ts';
import type { Pod } from '../kube/pods.ts';
import { doubt, type ModelNode, type NodeTaint, type Reason } from './model-node.ts';

function isAbout({ key, effect }: Toleration, taint: NodeTaint): boolean {
  return (!key || key === taint.key) && (!effect || effect === taint.effect);
}

function tolerates(it: Toleration, taint: NodeTaint): boolean {
  return (
    isAbout(it, taint) &&
    (it.operator === 'Exists' || (['', 'Equal'].includes(it.operator) && it.value === taint.value))
  );
}

function fixFor({ key, value, effect }: NodeTaint, tolerations: readonly Toleration[]): string {
  // Quoted, since a pasted `true` would not be text.
  const match = value ? `value: ${JSON.stringify(value)}` : 'operator: Exists';
  const verb = tolerations.some((it) => it.key === key)
    ? `Change the pod's toleration of ${key} to`
    : 'Give the pod the toleration';
  return `${verb} {key: ${key}, ${match}, effect: ${effect}}.`;
}

export function taints({ spec: { tolerations }, mayTolerate }: Pod, node: ModelNode): Reason[] {
  const enforced = node.taints.filter(({ effect }) => effect === 'NoSchedule' || effect === 'NoExecute');
  const distinct = new Map(enforced.map((taint) => [taintText(taint), taint]));
  return [...distinct].flatMap(([text, taint]): Reason | [] => {
    if (tolerations.some((it) => tolerates(it, taint))) return [];
    if (taint.effect === 'NoSchedule' && mayTolerate?.includes(taint.key))
      return doubt(
        'taint',
        `the pod tolerates its taint ${text} only if the cluster adds that for a device, as EKS does`,
      );
    if (tolerations.some((it) => isAbout(it, taint) && ['Gt', 'Lt'].includes(it.operator)))
      return doubt('taint', `the pod tolerates its taint ${text} by Gt or Lt, which a feature gate decides`);
    return {
      kind: 'taint',
      says: `the pod does not tolerate its taint ${text}`,
      fix: fixFor(taint, tolerations),
      taint,
    };
  });
}
