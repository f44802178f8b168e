import type { Cluster } from '../kube/cluster.ts';
import type { PodTerm } from '../kube/pod-spec.ts';
import type { Pod } from '../kube/pods.ts';
import { holds, unmet } from './match-labels.ts';
import { doubt, HOSTNAME, type ModelNode, type Reason } from './model-node.ts';

// Where other pods run is not modelled. These rules are decided only where a new node settles them alone.

type Labelled = Pick<Pod, 'namespace' | 'labels'>;

function mayMatch(term: Partial<PodTerm>, home: string, { namespace, labels }: Labelled): boolean {
  const { labelSelector, namespaces = [], namespaceSelector } = term;
  const isThere = namespaceSelector !== undefined || (namespaces.length > 0 ? namespaces : [home]).includes(namespace);
  return isThere && labelSelector?.every((it) => holds(it, labels)) === true;
}

export function otherPods(pod: Pod, node: ModelNode, cluster: Cluster): Reason[] {
  const { topologySpreadConstraints, affinity } = pod.spec;
  const depends = (rule: string, key: string): Reason[] => [
    doubt('topology', `${rule} over ${key} depends on where other pods run, which is not modelled`),
  ];
  const mayHave = (key: string): boolean => node.labels.has(key) || node.blank?.label(key) === true;
  /** A new node holds nothing but its residents. */
  const isAlone = (term: Pick<PodTerm, 'topologyKey' | 'labelSelector'>): boolean =>
    term.topologyKey === HOSTNAME && !node.residents.some((it) => mayMatch(term, pod.namespace, it));
  const withoutLabel = (rule: string, key: string): Reason[] =>
    unmet([{ key, operator: 'Exists', values: [] }], node, {
      kind: 'topology',
      lead: `${rule} needs`,
      fix: () => `Use topology.kubernetes.io/zone as the topologyKey, or give the group the label ${key}.`,
    });

  const spread = topologySpreadConstraints
    .filter((it) => it.whenUnsatisfiable !== 'ScheduleAnyway' && !isAlone(it))
    .map((it) => ["the pod's spread", it.topologyKey] as const);
  const together = affinity.podAffinity.map((it) => ["the pod's affinity to other pods", it.topologyKey] as const);
  const against = [
    ...cluster.antiAffinity.values(),
    ...node.residents.flatMap(({ namespace, antiAffinity }) => antiAffinity.map((term) => ({ namespace, term }))),
  ].find(({ namespace, term }) => mayHave(term.topologyKey) && mayMatch(term, namespace, pod));
  return [
    ...[...spread, ...together].flatMap(([rule, key]) => (mayHave(key) ? depends(rule, key) : withoutLabel(rule, key))),
    ...affinity.podAntiAffinity
      .filter((it) => mayHave(it.topologyKey) && !isAlone(it))
      .flatMap((it) => depends("the pod's anti-affinity", it.topologyKey)),
    ...(against ? depends("a running pod's anti-affinity", against.term.topologyKey) : []),
  ];
}
