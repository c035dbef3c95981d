import { z } from 'zod';
import { call } from './define.ts';

export interface AppNotice {
  level: 'info' | 'warning' | 'error';
  text: string;
}

export interface AppInfo {
  version: string;
  platform: string;
  /** What went wrong while starting, such as a damaged store that was set aside. */
  notices: AppNotice[];
}

/** With a `warning` Lathe works, but lacks something. */
export interface Finding {
  name: string;
  state: 'ok' | 'warning' | 'fault';
  detail: string;
  remedy?: string;
}

export const appCalls = {
  'app/doctor': call(z.object({})).returns<Finding[]>(),
  'app/info': call(z.object({})).returns<AppInfo>(),
};

export interface AppEvents {
  'app/notice': AppNotice;
}
