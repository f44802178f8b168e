import { InputError } from '../../../shared/basics/input-error.ts';
import { indexBy } from '../../../shared/basics/list.ts';
import { count, listed } from '../../../shared/basics/text.ts';
import { clustersNamed, discoveryClusters, isWorker, managedNodegroup } from '../../../shared/model/cluster-tags.ts';
import type { Asg } from '../../../shared/model/resources.ts';
import { assertFiltersMatch } from '../../scope.ts';
import { type Autoscaler, provisionerOf } from '../autoscaler/autoscaler.ts';
import { isDiscovered } from '../autoscaler/blockers.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Node } from '../kube/objects.ts';
import type { Inquiry, Located } from '../sources/inquiry.ts';

const EKS_CONTEXT = /^arn:[\w-]+:eks:[\w-]+:\d+:cluster\/(.+)$/;

/** By instance id. Saved files may be of different moments, so there a node's labels serve as well. */
export function nodeFinder(
  { nodes, isLive }: Cluster,
  { isDump }: Inquiry,
  all: readonly Located[],
): (asg: Asg) => Node[] {
  const owners = new Map(all.flatMap(({ asg }) => asg.instances.map(({ id }) => [id, asg.name] as const)));
  const byGroup = indexBy([...nodes.values()], ({ instance = '', labels }) => {
    const nodegroup = labels.get('eks.amazonaws.com/nodegroup');
    return owners.get(instance) ?? (nodegroup && (isDump || !isLive) ? `nodegroup ${nodegroup}` : []);
  });
  return ({ name, tags }) => [
    ...(byGroup.get(name) ?? []),
    ...(byGroup.get(`nodegroup ${managedNodegroup(tags)?.name}`) ?? []),
  ];
}

function clusterOf({ asg }: Located): string | undefined {
  return clustersNamed(asg.tags)[0];
}

function placesOf(groups: readonly Located[]): string[] {
  return [...new Set(groups.flatMap((it) => (clusterOf(it) ? `${clusterOf(it)} in ${it.region}` : [])))].sort();
}

function isMeantForAGroup(node: Node): boolean {
  return !provisionerOf(node) && !/^(?:fargate|hybrid)$/.test(node.labels.get('eks.amazonaws.com/compute-type') ?? '');
}

interface Question {
  inquiry: Inquiry;
  cluster: Cluster;
  autoscaler: Autoscaler;
  context?: string;
}

/** The groups of the cluster that the pods are in. Its nodes show which that is, or else its autoscaler does. */
export function groupsOfCluster(all: readonly Located[], question: Question): { groups: Located[]; notes: string[] } {
  const { inquiry, cluster, autoscaler, context = '' } = question;
  const nodes = [...cluster.nodes.values()];
  const instances = new Set(nodes.map(({ instance }) => instance));
  const holding = all.filter(({ asg }) => asg.instances.some(({ id }) => instances.has(id)));
  const isFound = ({ asg }: Located): boolean => !asg.deleting && isDiscovered(asg, autoscaler) === true;
  const workers = all.filter(({ asg }) => !asg.deleting && isWorker(asg.tags));
  const reported = autoscaler.status?.groups ? all.filter(isFound) : [];
  const shown = holding.length > 0 ? holding : reported;
  const source = context ? `The context ${context}` : cluster.isLive ? "kubectl's current context" : 'The --kube input';
  const where = inquiry.isDump ? 'the --from input' : `the account ${inquiry.accountId ?? ''}`.trim();

  const byContext = EKS_CONTEXT.exec(context)?.[1];
  const candidates =
    shown.length > 0 ? [...new Set(shown.flatMap((it) => clusterOf(it) ?? []))] : [byContext ?? []].flat();
  if (inquiry.cluster && candidates.length > 0 && !candidates.includes(inquiry.cluster))
    throw new InputError(
      `${source} is of the cluster ${listed(candidates)}, not ${inquiry.cluster}. Give the --context of ${inquiry.cluster}.`,
    );
  const strangers = nodes.filter(isMeantForAGroup).length;
  const isElsewhere =
    shown.length === 0 && inquiry.errors.length === 0 && (strangers > 0 || Boolean(autoscaler.status?.groups?.size));
  const noneHere = `${strangers > 0 ? `none of its ${count(strangers, 'node')} is` : "none of its autoscaler's groups is"} in ${where}`;
  if (isElsewhere && cluster.isLive)
    throw new InputError(`${source} is of another cluster: ${noneHere}. Check --context, --profile and --region.`);
  if (inquiry.errors.length === 0 && !autoscaler.other)
    assertFiltersMatch(
      inquiry,
      all.map(({ asg }) => asg),
    );

  const names = inquiry.cluster ? [inquiry.cluster] : candidates;
  let members = workers.filter((it) => names.length === 0 || names.includes(clusterOf(it) ?? ''));
  if (shown.length > 0) members = members.filter((it) => shown.some(({ region }) => region === it.region));
  if (shown.length > 0 && names.length === 0) members = members.filter((it) => !clusterOf(it));
  const byFlags = discoveryClusters(autoscaler.flags.discovery ?? new Map());
  const flagged = members.filter((it) => byFlags.includes(clusterOf(it) ?? ''));
  if (shown.length === 0 && placesOf(members).length > 1) {
    if (placesOf(flagged).length === 1) members = flagged;
    else if (autoscaler.other && names.length === 0) members = [];
    else
      throw new InputError(
        `There are groups of several clusters: ${listed(placesOf(members))}. Give --cluster or --region.`,
      );
  }

  // The autoscaler may also scale a group that no tag ties to the cluster.
  const regions = new Set([...members, ...shown].map(({ region }) => region));
  const isOurs = (it: Located): boolean =>
    members.includes(it) ||
    (isFound(it) && (regions.has(it.region) || regions.size === 0)) ||
    (holding.includes(it) && workers.includes(it));
  const isGuess = shown.length === 0 && names.length === 0 && nodes.length > 0 && members.length > 0;
  return {
    groups: all.filter(isOurs).sort((a, b) => (a.asg.name < b.asg.name ? -1 : 1)),
    notes: isGuess
      ? [
          `No instance of these groups is among the cluster's nodes. They are taken to be its groups, as ${where} has no others.`,
        ]
      : [],
  };
}
