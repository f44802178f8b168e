import { type Cluster, keyOf, type Resource } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import type { Claim, StorageClass, Volume } from '../kube/storage.ts';
import { certain, type Demand, holds, unmet, unmetTerms } from './match-labels.ts';
import { doubt, HOSTNAME, type ModelNode, type Reason } from './model-node.ts';

/** Fewer attach to every instance type that is not bare metal, beside its network interfaces. */
const VOLUMES_SURE_TO_ATTACH = 15;
const ZONE_LABEL = /^(?:topology|failure-domain\.beta)\.kubernetes\.io\/(?:zone|region)$/;

interface Context {
  node: ModelNode;
  cluster: Cluster;
  /** Spare volumes that the pod's other claims have taken. */
  taken: Set<Volume>;
}

function refusal(says: string, fix: string): Reason[] {
  return [{ kind: 'volume', says, fix }];
}

function absent(what: string, resource: Resource, { listed, forbidden }: Cluster): Reason[] {
  if (listed.has(resource)) return refusal(`${what} does not exist`, 'Create it, or correct its name.');
  return [doubt('volume', `${what} ${forbidden.has(resource) ? 'may not be read' : 'is not in the input'}`)];
}

function lyingWhere({ name }: Claim, verb: string): Demand {
  return {
    kind: 'volume',
    lead: `the volume of the claim ${name} ${verb}`,
    fix: ({ key, values }) =>
      key === HOSTNAME
        ? 'No new node helps: make room on that one, or recreate the claim and lose its data.'
        : `A volume cannot move. Add a group that lies in ${values[0] ?? 'its zone'} alone.`,
  };
}

function affinityFaults({ nodeAffinity }: Volume, claim: Claim, node: ModelNode): Reason[] {
  if (!nodeAffinity) return [];
  // The scheduler shows a volume only the node's labels, so a term of fields alone holds.
  if (nodeAffinity.some((it) => it.matchExpressions.length === 0 && it.matchFields.length > 0)) return [];
  const zones = nodeAffinity.map((term) => ({ ...term, matchFields: [] }));
  return unmetTerms(zones, node, lyingWhere(claim, 'needs'));
}

function boundFaults(claim: Claim, { node, cluster }: Context): Reason[] {
  const volume = cluster.volumes.get(claim.volumeName);
  if (!volume) return absent(`the volume ${claim.volumeName} of the claim ${claim.name}`, 'persistentvolumes', cluster);
  if (claim.accessModes.includes('ReadWriteOncePod') && cluster.claimsInUse.has(keyOf(claim)))
    return refusal(`the claim ${claim.name} is ReadWriteOncePod, and another pod has it`, 'End that pod first.');
  const byAffinity = affinityFaults(volume, claim, node);
  if (certain(byAffinity).length > 0) return byAffinity;
  const byLabel = [...volume.labels]
    .filter(([key]) => ZONE_LABEL.test(key))
    .map(([key, value]) => ({
      key: node.labels.has(key) ? key : key.replace('failure-domain.beta', 'topology'),
      operator: 'In',
      values: value.split('__'),
    }));
  const lies = lyingWhere(claim, 'is labelled');
  return [...byAffinity, ...unmet(byLabel, node, lies), ...driverDoubts(volume.driver, cluster, false)];
}

function driverDoubts(name: string, { drivers }: Cluster, isNew: boolean): Reason[] {
  const { preventPodSchedulingIfMissing, storageCapacity } = drivers.get(name) ?? {};
  const limit = preventPodSchedulingIfMissing
    ? 'the nodes that it has registered on'
    : isNew && storageCapacity && 'the room that it reports';
  return limit ? [doubt('volume', `the driver ${name} limits pods to ${limit}, which is not modelled`)] : [];
}

function canBind(volume: Volume, claim: Claim, { name }: StorageClass): boolean {
  if (volume.className !== name || volume.size < claim.size || volume.volumeMode !== claim.volumeMode) return false;
  if (volume.reservedFor) return volume.reservedFor === keyOf(claim);
  return (
    volume.isAvailable &&
    claim.accessModes.every((mode) => volume.accessModes.includes(mode)) &&
    (claim.selector ?? []).every((it) => holds(it, volume.labels))
  );
}

/** For a claim that waits for its pod: a spare volume, or else a new one. */
function bindingFaults(claim: Claim, storageClass: StorageClass, { node, cluster, taken }: Context): Reason[] {
  const { name, provisioner, allowed } = storageClass;
  const suitable = [...cluster.volumes.values()].filter((it) => !taken.has(it) && canBind(it, claim, storageClass));
  // One that is reserved for the claim rules out the others.
  const reserved = suitable.filter(({ reservedFor }) => reservedFor);
  const spares = (reserved.length > 0 ? reserved : suitable)
    .sort((a, b) => Number(a.size - b.size))
    .map((volume) => ({ volume, faults: affinityFaults(volume, claim, node) }));
  const usable = spares.find(({ faults }) => faults.length === 0);
  if (usable) {
    taken.add(usable.volume);
    return [];
  }
  const where: Demand = {
    kind: 'volume',
    lead: `the storage class ${name} makes volumes only for`,
    fix: () => 'Recreate the class with wider allowedTopologies, or add a group that lies there.',
  };
  const faults = provisioner
    ? [...(allowed.length > 0 ? unmetTerms(allowed, node, where) : []), ...driverDoubts(provisioner, cluster, true)]
    : refusal(
        `the storage class ${name} makes no volumes, and no spare one suits the claim ${claim.name} on a new node`,
        'Use a class with a provisioner, such as ebs.csi.aws.com.',
      );
  const maySuit = cluster.forbidden.has('persistentvolumes') || spares.some((it) => certain(it.faults).length === 0);
  return certain(faults).length > 0 && maySuit
    ? [doubt('volume', `whether a spare volume suits the claim ${claim.name} is not known`)]
    : faults;
}

function unboundFaults(claim: Claim, context: Context): Reason[] {
  const { cluster } = context;
  const about = `the claim ${claim.name}`;
  if (claim.selectedNode)
    return refusal(
      `the volume of ${about} is being made for the node ${claim.selectedNode}`,
      'Wait for it. If that node is gone, recreate the claim.',
    );
  const defaults = [...cluster.storageClasses.values()].filter(({ isDefault }) => isDefault);
  // A claim that exists has been given the default class already, if there is one.
  const className = claim.className ?? (claim.phase ? '' : defaults.sort((a, b) => b.createdAt - a.createdAt)[0]?.name);
  if (className === undefined && !cluster.listed.has('storageclasses'))
    return absent(`the default storage class, which ${about} takes,`, 'storageclasses', cluster);
  const storageClass = cluster.storageClasses.get(className ?? '');
  if (className && !storageClass)
    return absent(`the storage class ${className} of ${about}`, 'storageclasses', cluster);
  if (storageClass?.waitsForPod && !claim.volumeName) return bindingFaults(claim, storageClass, context);
  const state = claim.volumeName
    ? `waits for the volume ${claim.volumeName}`
    : className
      ? `has the class ${className}, which binds at once`
      : 'has no storage class';
  if (!claim.phase) return [doubt('volume', `${about} ${state}, so where its volume will lie is not known`)];
  return refusal(
    `${about} is not bound, and ${state}`,
    "No node helps: the claim's events say why. A class with WaitForFirstConsumer binds it for the pod's node.",
  );
}

function claimFaults(claim: Claim, context: Context): Reason[] {
  if (claim.isDeleted || claim.phase === 'Lost')
    return refusal(
      `the claim ${claim.name} ${claim.isDeleted ? 'is being deleted' : 'has lost its volume'}`,
      'Recreate the claim.',
    );
  // A manifest's claim that names its volume will bind to it.
  const isBound = claim.volumeName !== '' && claim.phase !== 'Pending';
  return isBound ? boundFaults(claim, context) : unboundFaults(claim, context);
}

export function volumes({ name: pod, namespace, uid, spec, status }: Pod, node: ModelNode, cluster: Cluster): Reason[] {
  const context = { node, cluster, taken: new Set<Volume>() };
  const faults = spec.volumes.flatMap(({ name: volume, persistentVolumeClaim, ephemeral }) => {
    if (!persistentVolumeClaim && !ephemeral) return [];
    const name = persistentVolumeClaim?.claimName ?? `${pod}-${volume}`;
    const existing = cluster.claims.get(keyOf({ namespace, name }));
    // A manifest that names no namespace may be applied to any.
    const mayMove = !existing && !uid && namespace === 'default';
    const namesake = mayMove && [...cluster.claims.values()].find((it) => it.name === name);
    if (namesake)
      return doubt(
        'volume',
        `the claim ${name} is in ${namesake.namespace}, and the manifest is not. Give its namespace`,
      );
    const toBeMade =
      ephemeral && !status ? { ...ephemeral.volumeClaimTemplate, name, namespace, phase: '' } : undefined;
    const claim = existing ?? toBeMade;
    return claim ? claimFaults(claim, context) : absent(`the claim ${name}`, 'persistentvolumeclaims', cluster);
  });
  const { length } = spec.volumes;
  const limits = `the pod has ${length} volumes, and how many a node can attach (CSI limits) is not modelled`;
  return length > VOLUMES_SURE_TO_ATTACH ? [...faults, doubt('volume', limits)] : faults;
}
