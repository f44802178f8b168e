import type { Cluster } from '../kube/cluster.ts';
import type { Amounts, Labels } from '../kube/fields.ts';
import type { PodTerm } from '../kube/pod-spec.ts';
import type { Pod } from '../kube/pods.ts';

export const HOSTNAME = 'kubernetes.io/hostname';
/** The autoscaler gives each simulated node a random name, which no pod can ask for. */
export const NEW_NAME = '(a new name)';

export interface NodeTaint {
  key: string;
  value: string;
  effect: string;
}

export interface HostPort {
  port: number;
  protocol: string;
  address: string;
}

/** A pod that comes with every new node. */
export interface Resident {
  /** Of its DaemonSet, where it has one. */
  name: string;
  namespace: string;
  labels: Labels;
  requests: Amounts;
  ports: HostPort[];
  antiAffinity: PodTerm[];
  /** False where it depends on a label that is not known. */
  isCertain: boolean;
}

/** What could not be read of a node, and why. */
export interface Blank {
  reason: string;
  label(key: string): boolean;
  resource(name: string): boolean;
  /** It may have more taints, or the autoscaler may have no model at all, so nothing is sure to fit. */
  spoilsFit: boolean;
}

/** The node on which the autoscaler tries a pod. */
export interface ModelNode {
  /** The real node that it copies. Absent for a template. */
  copyOf?: string;
  labels: Labels;
  taints: readonly NodeTaint[];
  allocatable: Amounts;
  residents: readonly Resident[];
  /** Neither DaemonSets nor their pods may be read. */
  hidesResidents?: boolean;
  /** About how much of a template's memory a real node would not offer. */
  reservedMemory?: bigint;
  blank?: Blank;
}

/** A label that a node must have, with any value if none is listed. */
export interface Need {
  key: string;
  values: readonly string[];
  /** Such as "the pod selects team=ml". */
  says: string;
}

export function meets({ values }: Need, value: string | undefined): boolean {
  return value !== undefined && (values.length === 0 || values.includes(value));
}

export interface Reason {
  kind: 'taint' | 'selector' | 'resource' | 'port' | 'volume' | 'topology';
  /** A clause, in which "it" is the group. */
  says: string;
  /** The smallest change, as a sentence. */
  fix?: string;
  resource?: string;
  taint?: NodeTaint;
  need?: Need;
  /** It may or may not keep the pod off. */
  isDoubt?: boolean;
}

export type Filter = (pod: Pod, node: ModelNode, cluster: Cluster) => Reason[];

export function doubt(kind: Reason['kind'], says: string, resource?: string): Reason {
  return { kind, says, resource, isDoubt: true };
}
