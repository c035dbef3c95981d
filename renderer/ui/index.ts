export { Button, Chip, IconButton, Segmented, StatusItem, type Tone } from './controls.tsx';
export { askText, confirm, Dialog, showDialog } from './dialog.tsx';
export { MenuButton, showMenu, type MenuItem } from './menu.tsx';
export { EmptyState, ErrorState, Loaded, LoadingState, Spinner } from './states.tsx';
export { attempt, toast } from './toasts.tsx';
