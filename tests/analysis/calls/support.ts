import { buildCallGraph } from '../../../electron/analysis/calls/project-graph.ts';
import { jobContextOf } from '../../support/analysis.ts';

export async function graphOf(texts: Record<string, string>) {
  const job = await jobContextOf(texts);
  return buildCallGraph(job.project.files(), job);
}

/** `caller -> callee`, without the files, and with the confidence where it is not 1. */
export async function callsIn(texts: Record<string, string>) {
  const { edges } = await graphOf(texts);
  const shorten = (id: string) => id.slice(id.indexOf(':') + 1);
  return edges
    .map(
      ({ caller, callee, confidence }) =>
        `${shorten(caller)} -> ${shorten(callee)}${confidence < 1 ? ` ${confidence}` : ''}`,
    )
    .sort();
}
