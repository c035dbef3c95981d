import { z } from 'zod';
import { MODES, type Mode } from '../modes.ts';
import { call } from './define.ts';

export interface PermissionRule {
  tool: string;
  pattern: string;
  behavior: 'allow' | 'deny';
}

export interface ListedRule extends PermissionRule {
  file: string;
  line: number;
  /** `saved` rules come from "Always allow": the user's own, for this project only. */
  source: 'user' | 'project' | 'saved';
  /** Why it has no effect, when it has none. */
  inactive?: string;
}

export const HOOK_EVENTS = ['PreToolUse', 'PostToolUse', 'SessionStart', 'SessionEnd'] as const;

export interface ListedHook {
  event: (typeof HOOK_EVENTS)[number];
  command: string;
  matcher?: string;
  /** Milliseconds. */
  timeout: number;
  file: string;
  /** The folder of the plugin that it belongs to. Such a hook speaks Claude Code's dialect. */
  pluginRoot?: string;
  /** False for a project's hook that the user has not trusted. */
  isActive: boolean;
}

/** `insist` asks in every mode, and no client can confirm it on the user's behalf. */
export type Verdict = 'allow' | 'ask' | 'insist' | 'plan' | 'deny';

export interface Explanation {
  verdict: Verdict;
  mode: Mode;
  reason: string;
  /** What was found of each part of the call, before the mode had its say. */
  findings: { verdict: Verdict; reason: string }[];
}

export interface SandboxStatus {
  /** Absent when commands run unconfined. */
  kind?: 'bubblewrap' | 'seatbelt';
  /** What it does, or why there is none and how to get one. */
  detail: string;
}

export interface TrustItem {
  kind: string;
  title: string;
  /** `changed` was trusted once, in another form. */
  state: 'trusted' | 'new' | 'changed';
  /** What it would do: each hook's command, each rule, each setting. */
  effects: string[];
  /** The files that differ from what was trusted; all of them, when none does. */
  files: string[];
  /** Why it cannot be trusted as it stands. */
  fault?: string;
}

export interface TrustReport {
  root: string;
  items: TrustItem[];
  /** Stands for the files as they were when this report was made. */
  digest: string;
}

export type AuditDecision =
  | 'allowed'
  | 'approved'
  | 'rejected'
  | 'denied'
  | 'planned'
  | 'unanswered'
  | 'failed';

export interface AuditEntry {
  id: number;
  createdAt: number;
  sessionId: string | null;
  /** `agent`, `user`, `mcp` and so on. */
  caller: string;
  tool: string;
  subject: string;
  decision: AuditDecision;
  reason: string;
  mode: string;
  /** How a command ran; null for anything else. */
  confinement: string | null;
  outcome: string;
}

const mode = z.enum(MODES);
const session = z.object({ sessionId: z.string() });

export const safetyCalls = {
  /** Without a session: the mode that a new one starts in. */
  'modes/get': call(session.partial()).returns<Mode>(),
  /** Takes effect at the session's next decision, even mid-turn. */
  'modes/set': call(session.extend({ mode })).returns(),
  /** Leaves plan mode and starts a turn that carries the plan out. */
  'modes/approve-plan': call(session.extend({ mode: mode.exclude(['plan']) })).returns(),
  'permissions/list': call(z.object({})).returns<ListedRule[]>(),
  /** Removes a rule that "Always allow" saved. */
  'permissions/forget': call(z.object({ tool: z.string(), pattern: z.string() })).returns(),
  /** Judges a call without making it. */
  'permissions/explain': call(
    z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) }),
  ).returns<Explanation>(),
  'hooks/list': call(z.object({})).returns<ListedHook[]>(),
  'sandbox/status': call(z.object({})).returns<SandboxStatus>(),
  'trust/status': call(z.object({})).returns<TrustReport>(),
  /** Refused if the files are no longer those of the report with this digest. */
  'trust/grant': call(z.object({ digest: z.string() })).returns<TrustReport>(),
  'trust/revoke': call(z.object({})).returns<TrustReport>(),
  /** Newest first. */
  'audit/list': call(
    z.object({
      query: z.string().default(''),
      /** Leaves out what went ahead without a question. */
      onlyNotable: z.boolean().default(false),
      beforeId: z.int().optional(),
      limit: z.int().min(1).max(10_000).default(200),
    }),
  ).returns<AuditEntry[]>(),
};

export interface SafetyEvents {
  'modes/changed': { sessionId: string; mode: Mode };
  'permissions/changed': Record<string, never>;
  'trust/changed': TrustReport;
  'audit/added': { entry: AuditEntry };
}
