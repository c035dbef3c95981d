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

export const appCalls = {
  'app/info': call(z.object({})).returns<AppInfo>(),
};

export interface AppEvents {
  'app/notice': AppNotice;
}
