appId: dev.lathe.app
productName: Lathe
artifactName: lathe-${version}-${arch}.${ext}
directories:
  output: release
  buildResources: resources
files:
  - dist
  - resources
  - LICENSE
  # For those who install the package from npm, and for the build.
  - '!dist/api.js'
  - '!resources/icon.svg'
  # Electron loads better-sqlite3 itself.
  - '!node_modules/better-sqlite3-node20'
  # What was needed only to compile or install.
  - '!node_modules/{better-sqlite3,keytar,node-pty,piscina,@parcel/watcher}/{deps,src,third_party,scripts}'
  - '!**/node-addon-api/**'
  - '!node_modules/{bindings,file-uri-to-path,prebuild-install,napi-build-utils,node-abi,semver}/**'
  - '!node_modules/{tar-fs,tar-stream,bl,buffer,base64-js,ieee754,chownr,fs-constants,mkdirp-classic,pump}/**'
  - '!node_modules/{rc,ini,minimist,deep-extend,strip-json-comments,expand-template,github-from-package}/**'
  - '!node_modules/{simple-get,simple-concat,decompress-response,mimic-response,tunnel-agent,safe-buffer}/**'
  - '!node_modules/{readable-stream,string_decoder,util-deprecate,inherits,end-of-stream,once,wrappy}/**'
  - '!node_modules/**/build/Release/{obj,obj.target,.deps}'
  - '!**/*.{map,pdb}'
  # Other packages' types, tests and manuals. Their licences stay.
  - '!node_modules/**/*.{cts,flow,html,test.js}'
  - '!node_modules/**/{SECURITY,CONTRIBUTING,CODE_OF_CONDUCT,Porting-Buffer}.md'
  - '!node_modules/piscina/{benchmark,docs,test-jest}'
  # Second builds, for browsers and bundlers.
  - '!node_modules/{async-mutex/es6,@silvia-odwyer/photon-node/photon_rs_bg.js}'
  # Binaries for other systems, a debugging build, and the grammars of languages that Lathe does not parse.
  - '!node_modules/{better-sqlite3,node-pty}/prebuilds/!(${platform}-${arch}|${platform}-${arch}.node)'
  - '!node_modules/web-tree-sitter/{debug,lib,src}'
  - '!node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter{,-c-sharp,-cpp,-css,-ini,-php,-powershell,-regex,-ruby}.{wasm,js}'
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
  synopsis: A coding agent whose changes are quick to review
  maintainer: The Lathe maintainers
  mimeTypes: [inode/directory]
  desktop:
    entry:
      StartupWMClass: Lathe
  extraFiles: [{ from: scripts/launchers/lathe, to: bin/lathe }]
deb:
  recommends: [git, bubblewrap]
  fpm: ['scripts/launchers/lathe=/usr/bin/lathe']
mac:
  target: [dmg]
  category: public.app-category.developer-tools
  extraFiles: [{ from: scripts/launchers/lathe, to: bin/lathe }]
win:
  target: [nsis]
  extraFiles: [{ from: scripts/launchers/lathe.cmd, to: bin/lathe.cmd }]
