import { gzipSync } from 'node:zlib';
import { Unread } from '../../../shared/model/unread.ts';
import { readUserData } from '../../support/readings.ts';

export const base64 = (data) => Buffer.from(data).toString('base64');
export const gzip = (data) => gzipSync(Buffer.from(data));
export const read = (data, ami) => readUserData(base64(data), ami);

export const bash = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
export const bootstrap = (flags) => `/etc/eks/bootstrap.sh shop --kubelet-extra-args ${flags}`;
export const write = (path, ...lines) => [`cat >${path} <<END`, ...lines, 'END'].join('\n');
export const powershell = (...lines) => ['<powershell>', ...lines, '</powershell>'].join('\n');
export const cloudConfig = (config) => `#cloud-config\n${JSON.stringify(config)}\n`;
export const nodeadm = (...kubelet) =>
  ['apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:', ...kubelet].join('\n    ');

export function mime(parts, boundary = 'EDGE') {
  const head = `MIME-Version: 1.0\nContent-Type: multipart/mixed;\n boundary="${boundary}"\n\n`;
  const pieces = [head, ...parts.flatMap((part) => [`--${boundary}\n`, part, '\n']), `--${boundary}--\n`];
  return Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
}
export const part = (type, body) => Buffer.concat([Buffer.from(`Content-Type: ${type}\n\n`), Buffer.from(body)]);
export const base64Part = (type, body) =>
  `Content-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${base64(body).replace(/.{76}/g, '$&\n')}`;

/** A reading in one line. `a=1` is a label, `a=1:NoSchedule` a taint, `a?` and `a:?` are doubts, `*` is any key. */
export function summary(config) {
  if (config instanceof Unread) return config.reason;
  const doubts = ({ keys, anyKey }) => [...keys, ...(anyKey ? ['*'] : [])];
  return [
    ...[...config.labels].map(([key, value]) => `${key}=${value}`),
    ...config.taints.map(({ key, value, effect }) => `${key}=${value}:${effect}`),
    ...doubts(config.doubtfulLabels).map((key) => `${key}?`),
    ...doubts(config.doubtfulTaints).map((key) => `${key}:?`),
  ].join(' ');
}
