import type { Installation } from '../autoscaler/deployment.ts';
import type { Status } from '../autoscaler/status.ts';
import type { Resident } from '../fit/model-node.ts';
import type { LimitRange, Node, PodEvent, PriorityClass, RuntimeClass } from './objects.ts';
import type { PodTerm } from './pod-spec.ts';
import type { Pod } from './pods.ts';
import type { Claim, Driver, StorageClass, Volume } from './storage.ts';

/** What is read, by kubectl's names, and what is left unknown without it. */
export const RESOURCES = {
  pods: "other pods' anti-affinity, and what runs on real nodes",
  nodes: 'what real nodes are like, so each group is judged by its template',
  daemonsets: 'how much of a new node is left for the pod',
  deployments: 'whether the autoscaler is installed, its version and its flags',
  configmaps: 'whether the autoscaler is alive, which groups it has found, and its back-off',
  events: 'what the autoscaler said of the pod',
  persistentvolumeclaims: "where a pod's volumes are",
  persistentvolumes: "where a pod's volumes are",
  storageclasses: 'where a new volume can be made',
  csidrivers: 'whether a storage driver limits the nodes that it serves',
  limitranges: "the default requests of a manifest's containers",
  runtimeclasses: "what a manifest's runtime class adds to it",
  priorityclasses: "a manifest's priority",
};
export type Resource = keyof typeof RESOURCES;

export function keyOf({ namespace = '', name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** What `why` keeps of a cluster. Maps are by `keyOf`, and the object that was read last wins. */
export class Cluster {
  /** Those to explain. */
  readonly pods = new Map<string, Pod>();
  /** From files alone, by kind and key. */
  readonly workloads = new Map<string, Pod>();
  readonly daemonSets = new Map<string, Pod>();
  readonly nodes = new Map<string, Node>();
  /** By node, and then by pod: the DaemonSet and mirror pods, which a new node would have too. */
  readonly residents = new Map<string, Map<string, Resident>>();
  /** Those that hold a pod with a node, so that their pods were not left out. */
  readonly namespaces = new Set<string>();
  /** Each distinct rule by which running pods keep others out of more than their own node. */
  readonly antiAffinity = new Map<string, { namespace: string; term: PodTerm }>();
  readonly claimsInUse = new Set<string>();
  /** Every pod with no node. */
  readonly waiting = new Set<string>();
  /** Pending, though they have a node. */
  readonly starting = new Set<string>();
  /** The autoscaler's latest about each pod. */
  readonly events = new Map<string, PodEvent>();
  readonly claims = new Map<string, Claim>();
  readonly volumes = new Map<string, Volume>();
  readonly storageClasses = new Map<string, StorageClass>();
  readonly drivers = new Map<string, Driver>();
  readonly limitRanges = new Map<string, LimitRange>();
  readonly runtimeClasses = new Map<string, RuntimeClass>();
  readonly priorityClasses = new Map<string, PriorityClass>();
  readonly installations = new Map<string, Installation>();
  readonly statuses = new Map<string, Status>();

  /** Read whole by kubectl, so what is absent does not exist. Files may be partial. */
  readonly listed = new Set<Resource>();
  readonly forbidden = new Set<Resource>();
  /** Kinds in the files that hold a pod's template, and are not understood. */
  readonly unjudgedKinds = new Set<string>();
  /** Where only one namespace's pods could be read. */
  isOneNamespace = false;
  isLive = false;
  /** Whether the files hold a pod that the API server has made, and so are a dump. */
  hasSavedPods = false;
  runsKarpenter = false;
  serverVersion?: string;
}

export function unknowns({ forbidden, isOneNamespace, unjudgedKinds }: Cluster): string[] {
  return [
    ...[...forbidden].sort().map((it) => `It is forbidden to read ${it}, which leaves unknown ${RESOURCES[it]}.`),
    ...[...unjudgedKinds].map((kind) => `The pods that a ${kind} would make are not judged.`),
    ...(isOneNamespace
      ? [`It is forbidden to read other namespaces' pods, which leaves unknown ${RESOURCES.pods}.`]
      : []),
  ];
}
