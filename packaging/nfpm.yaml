name: reefnode
arch: ${ARCH}
version: ${VERSION}
section: science
maintainer: The reefnode project
description: |
  onboard autonomy node for underwater vehicles
  It maps the seabed's cover from spectra and photos, and steers ArduSub to
  where the map will learn most.
depends: [passwd]
suggests: [gdal-bin]
umask: 0o022
contents:
  - {src: "dist/reefnode-linux-${ARCH}", dst: /usr/bin/reefnode, expand: true}
  - {src: packaging/reefnode.service, dst: /lib/systemd/system/reefnode.service}
  - {src: packaging/reefnode.toml, dst: /etc/reefnode/reefnode.toml, type: config|noreplace}
  - {src: dist/completions/reefnode.bash, dst: /usr/share/bash-completion/completions/reefnode}
  - {src: dist/completions/reefnode.zsh, dst: /usr/share/zsh/vendor-completions/_reefnode}
  - {src: dist/completions/reefnode.fish, dst: /usr/share/fish/vendor_completions.d/reefnode.fish}
  - {src: README.md, dst: /usr/share/doc/reefnode/README.md}
  - {src: CHANGELOG.md, dst: /usr/share/doc/reefnode/CHANGELOG.md}
  - {src: docs, dst: /usr/share/doc/reefnode/docs, type: tree}
scripts:
  postinstall: packaging/postinstall.sh
  preremove: packaging/preremove.sh
