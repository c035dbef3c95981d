import { create } from 'zustand';
import { openView } from '../shell/tabs.ts';

export const useSettingsPage = create<{ id?: string }>(() => ({}));

export function openSettings(page?: string): void {
  if (page) useSettingsPage.setState({ id: page });
  openView('settings');
}
