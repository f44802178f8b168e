import { expect, it } from 'vitest';
import { autoscalerOf } from '../../../../cli/why/autoscaler/autoscaler.ts';
import { fitsDespite, objections } from '../../../../cli/why/fit/fit.ts';
import { Cluster } from '../../../../cli/why/kube/cluster.ts';
import { collector } from '../../../../cli/why/kube/collect.ts';
import { nodeModels } from '../../../../cli/why/pod/node-models.ts';
import { asking, node, pod } from './objects.ts';

it.each([
  ["every namespace's pods", true, true],
  ["one namespace's pods", false, null],
])('with DaemonSets forbidden, a real node and %s', (_, hasAllPods, fits) => {
  const [cluster, now] = [new Cluster(), Date.now()];
  cluster.forbidden.add('daemonsets');
  if (hasAllPods) cluster.listed.add('pods');
  const add = collector(cluster);
  for (const object of [node(), pod(asking({ cpu: 1 }))]) add(object, 'kubectl', false);
  const template = { labels: new Map(), taints: [], allocatable: new Map(), residents: [] };
  const setting = { cluster, autoscaler: autoscalerOf(cluster, now), now };
  const [model] = nodeModels([...cluster.nodes.values()], template, setting);
  expect(fitsDespite(objections(cluster.pods.get('shop/app'), model, cluster))).toBe(fits);
});
