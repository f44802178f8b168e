import * as z from 'zod';
import { conditions, type Labels, labels, list, metadata, optional, part, text } from './fields.ts';
import { type PodSpec, podSpec, podTerms } from './pod-spec.ts';
import { claimSchema } from './storage.ts';

const DELAY = 'cluster-autoscaler.kubernetes.io/pod-scale-up-delay';
const MIRROR = 'kubernetes.io/config.mirror';
const DAEMON = 'cluster-autoscaler.kubernetes.io/daemonset-pod';

const containerStates = list(z.object({ state: part({ waiting: part({ reason: text }) }) }));

// A container's message can quote its command, so only the reason is read.
const podStatus = part({
  phase: text,
  nominatedNodeName: text,
  conditions,
  initContainerStatuses: containerStates,
  containerStatuses: containerStates,
});

/** A pod, or the pod that a workload would make. */
export interface Pod {
  kind: string;
  namespace: string;
  name: string;
  /** Empty in a manifest that was never applied. */
  uid: string;
  /** What made it, or the workload itself. */
  owner?: { kind: string; name: string };
  labels: Labels;
  spec: PodSpec;
  /** Absent until the API server has made the pod. */
  status?: z.output<typeof podStatus>;
  createdAt?: number;
  isDeleted?: boolean;
  scaleUpDelay?: string;
  /** Keys of taints that it tolerates if its cluster is EKS, where that is not known. */
  mayTolerate?: string[];
}

export const podSchema = z
  .object({ metadata: metadata(DELAY), spec: podSpec, status: podStatus })
  .transform(({ metadata: it, spec, status }): Pod => {
    const owner = it.ownerReferences.find(({ controller }) => controller) ?? it.ownerReferences[0];
    const hash = `-${it.labels.get('pod-template-hash')}`;
    const isOfDeployment = owner?.kind === 'ReplicaSet' && owner.name.endsWith(hash);
    return {
      kind: 'Pod',
      namespace: it.namespace,
      name: it.name || it.generateName,
      uid: it.uid,
      owner: isOfDeployment ? { kind: 'Deployment', name: owner.name.slice(0, -hash.length) } : owner,
      labels: it.labels,
      spec,
      status: status.phase || status.conditions.length > 0 ? status : undefined,
      createdAt: it.creationTimestamp,
      isDeleted: it.deletionTimestamp !== undefined,
      scaleUpDelay: it.annotations[DELAY],
    };
  });

/** The little that matters of most pods, which run already. It is all that is checked of them. */
export const glanceSchema = z
  .object({
    metadata: part({
      name: text,
      namespace: text.transform((value) => value || 'default'),
      deletionTimestamp: text,
      annotations: part({ [MIRROR]: text, [DAEMON]: text }),
      ownerReferences: list(z.object({ kind: text })),
    }),
    spec: z.object({
      nodeName: text,
      affinity: optional(z.object({ podAntiAffinity: podTerms })),
      volumes: list(z.object({ persistentVolumeClaim: optional(z.object({ claimName: text })) })),
    }),
    status: part({ phase: text }),
  })
  .transform(({ metadata: { name, namespace, annotations, ownerReferences, deletionTimestamp }, spec, status }) => ({
    name,
    namespace,
    node: spec.nodeName,
    phase: status.phase,
    comesWithNode:
      !deletionTimestamp &&
      (ownerReferences.some(({ kind }) => kind === 'DaemonSet') ||
        annotations[MIRROR] !== '' ||
        annotations[DAEMON] === 'true'),
    antiAffinity: spec.affinity?.podAntiAffinity ?? [],
    claims: spec.volumes.flatMap((it) => it.persistentVolumeClaim?.claimName ?? []),
  }));

const templated = z.object({
  template: z.object({ metadata: part({ labels }), spec: podSpec }),
  volumeClaimTemplates: list(claimSchema),
});

export function workloadSchema(kind: string): z.ZodType<Pod> {
  const spec =
    kind === 'CronJob'
      ? z.object({ jobTemplate: z.object({ spec: templated }) }).transform((it) => it.jobTemplate.spec)
      : templated;
  return z
    .object({ metadata: metadata(), spec })
    .transform(({ metadata: it, spec: { template, volumeClaimTemplates } }) => {
      const name = it.name || it.generateName;
      // A StatefulSet's claim template replaces a volume of its name, and is made only if the claim is not there yet.
      const made = volumeClaimTemplates.map((claim) => ({
        name: claim.name,
        persistentVolumeClaim: { claimName: `${claim.name}-${name}-0` },
        ephemeral: { volumeClaimTemplate: claim },
      }));
      const own = template.spec.volumes.filter((volume) => !made.some((other) => other.name === volume.name));
      return {
        kind,
        namespace: it.namespace,
        name,
        uid: it.uid,
        owner: it.ownerReferences.find(({ controller }) => controller) ?? { kind, name },
        labels: template.metadata.labels,
        spec: { ...template.spec, volumes: [...made, ...own] },
      };
    });
}
