appId: dev.lathe.app
productName: Lathe
directories:
  output: release
  buildResources: resources
files:
  - dist
  - resources
  # Electron loads better-sqlite3 itself.
  - '!node_modules/better-sqlite3-node20'
  # What was needed only to compile.
  - '!node_modules/{better-sqlite3,keytar,node-pty}/{deps,src,third_party}'
  - '!node_modules/**/build/Release/{obj,obj.target}'
  - '!**/*.{map,pdb}'
# Workers, ripgrep and the native modules all need real files, which leaves little for an archive to hold.
asar: false
# The native modules use N-API, so those built for Node load in Electron unchanged.
npmRebuild: false
electronLanguages: [en-US, en]
publish: null
linux:
  target: [AppImage, deb]
  executableName: lathe-desktop
  category: Development
  maintainer: The Lathe maintainers
  mimeTypes: [inode/directory]
mac:
  target: [dmg]
  category: public.app-category.developer-tools
win:
  target: [nsis]
